"""Keep Python's garbage collector from scanning terms again and again: they are many, and they never die."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG_ONLY = 2000, 10**9  # thresholds at which each object is scanned once, while it is still in the cache


@contextmanager
def young_objects_only() -> Iterator[None]:
    """Also a decorator. The caller's thresholds come back afterwards."""
    before = gc.get_threshold()
    gc.set_threshold(*YOUNG_ONLY)
    try:
        yield
    finally:
        gc.set_threshold(*before)
