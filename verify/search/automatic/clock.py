"""The time left for a solver, which does not count its work against the kernel's budget."""

import time

from verify.kernel import limits
from verify.kernel.errors import LimitError


def is_late() -> bool:
    return time.monotonic() >= limits.deadline()


def seconds_left() -> float:
    """Until the deadline of the innermost `budget`. Raises LimitError once it has passed."""
    left = limits.deadline() - time.monotonic()
    if left <= 0:
        raise LimitError("out of time")
    return left
