"""Limits on size and work, so that a stranger's file gets a refusal and not a hang."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf, isqrt
from time import monotonic

from verify.kernel.errors import LimitError

FILE_BYTES = 64 * 2**20
TOKENS = 6 * 10**6  # words and signs in a claim's text
DEPTH = 500  # of a term
NUMBER_BITS = 2**20
MEMBERS = 2**20  # of a set or sequence that is listed

# A unit of work is about one operation of the evaluator.
WORK = 10**9  # the most for one certificate
BASE_WORK = 10**8  # what any certificate may spend,
BYTE_WORK = 500  # and how much more for each of its bytes
TERM_WORK = 100  # for building one term
MEMBER_WORK = 4  # for listing one member
UNIT_SECONDS = 2e-6  # many times a unit's usual time: this ends what the count underrates


class _Meter:
    def __init__(self) -> None:
        self.spent, self.stop, self.deadline = 0, inf, inf


_meter = _Meter()


def spend(units: int) -> None:
    """Count work against every `budget` in force."""
    spent = _meter.spent + units
    if spent > _meter.stop or units > WORK:
        raise LimitError("past the limit on work")
    if monotonic() > _meter.deadline:
        raise LimitError("out of time")
    _meter.spent = spent


@contextmanager
def budget(work: float = WORK, seconds: float = inf) -> Iterator[None]:
    """Bound the work and time of a block. An enclosing budget stays in force."""
    outer = _meter.stop, _meter.deadline, sys.getrecursionlimit()
    _meter.stop = min(_meter.stop, _meter.spent + work)
    _meter.deadline = min(_meter.deadline, monotonic() + seconds)
    sys.setrecursionlimit(max(outer[2], 10 * DEPTH))
    try:
        yield
    except RecursionError:
        raise LimitError("past the limit on nesting") from None
    except MemoryError:
        raise LimitError("out of memory") from None
    finally:
        _meter.stop, _meter.deadline = outer[:2]
        sys.setrecursionlimit(outer[2])


def deadline() -> float:
    """When the innermost `budget` runs out of time, by `time.monotonic`."""
    return _meter.deadline


def check_members(count: int) -> None:
    if count > MEMBERS:
        raise LimitError(f"past the limit of {MEMBERS} members in a listed set or sequence")
    spend(MEMBER_WORK * max(count, 0))


def check_bits(bits: int) -> None:
    if bits > NUMBER_BITS:
        raise LimitError(f"past the limit of {NUMBER_BITS} bits in a number")
    if bits > 256:
        spend(bits // 64 * (1 + isqrt(bits) // 64))  # products and divisions take more than linear time
