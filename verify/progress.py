"""A progress bar on stderr, shown on a terminal once work has lasted a second."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, disable=None, delay=1)
