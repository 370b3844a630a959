"""Limits on size and work, so that a stranger's file gets a refusal and not a hang."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from verify.kernel.errors import LimitError

FILE_BYTES = 64 * 2**20
DEPTH = 500  # of a term
NUMBER_BITS = 2**20
MEMBERS = 2**20  # of a set or sequence that is listed
WORK = 10**9  # units for one obligation; a unit is about one operation of the evaluator
TERM_WORK = 200  # units for building one term

_CLOCK_INTERVAL = 10**5


class _Meter:
    __slots__ = ("deadline", "next_look", "spent", "stop")

    def __init__(self) -> None:
        self.spent, self.next_look = 0, 0
        self.stop = self.deadline = float("inf")


_meter = _Meter()


def spend(units: int) -> None:
    """Count work against the innermost `budget`."""
    _meter.spent += units
    if _meter.spent > _meter.next_look:
        if _meter.spent > _meter.stop:
            raise LimitError("past the limit on work")
        if time.monotonic() > _meter.deadline:
            raise LimitError("out of time")
        _meter.next_look = _meter.spent + _CLOCK_INTERVAL


@contextmanager
def budget(work: float = WORK, seconds: float = float("inf")) -> Iterator[None]:
    """Bound the work and time of a block. An enclosing budget stays in force."""
    outer = _meter.stop, _meter.deadline, sys.getrecursionlimit()
    _meter.stop = min(_meter.stop, _meter.spent + work)
    _meter.deadline = min(_meter.deadline, time.monotonic() + seconds)
    _meter.next_look = 0
    sys.setrecursionlimit(max(outer[2], 10 * DEPTH))
    try:
        yield
    except RecursionError:
        raise LimitError("past the limit on nesting") from None
    finally:
        _meter.stop, _meter.deadline, _meter.next_look = outer[0], outer[1], 0
        sys.setrecursionlimit(outer[2])


def check_members(count: int) -> None:
    if count > MEMBERS:
        raise LimitError(f"past the limit of {MEMBERS} members in a listed set or sequence")
    spend(max(count, 0))


def check_bits(bits: int) -> None:
    if bits > NUMBER_BITS:
        raise LimitError(f"past the limit of {NUMBER_BITS} bits in a number")
    spend(bits // 64)
