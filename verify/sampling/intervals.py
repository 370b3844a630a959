"""Exact (Clopper–Pearson) confidence intervals, from the binomial law itself."""

from bisect import bisect_left
from math import isqrt

import numpy as np
from flint import fmpq

from verify.sampling.precision import REALS, rounded_up

_GRID = 10**6


def tail_at_most(successes: int, trials: int, p: fmpq, level: fmpq) -> bool:
    """Whether Pr(Binomial(trials, p) ≥ successes) ≤ level, for a level below 1/2."""
    if p * trials >= successes:
        return False
    # Past the mean each term is a shrinking multiple of the last, so a geometric series bounds what is
    # left after a few standard deviations.
    last = min(trials, successes + 30 + 4 * isqrt(successes * (trials - successes) // trials))
    counts = np.arange(successes, last + 1)
    chance, other = REALS.array([p, 1 - p])
    ratios = REALS.array(trials - counts) / (counts + 1) * (chance / other)
    terms = np.cumprod(ratios)
    first = REALS.binomial(trials, successes) * chance**successes * other ** (trials - successes)
    tail = first * (1 + terms[:-1].sum() + terms[-1] / (1 - ratios[-1]))
    return bool(rounded_up(tail / REALS.array(level)) <= 1)


def _lower_end(successes: int, trials: int, level: fmpq) -> fmpq:
    plausible = bisect_left(
        range(_GRID + 1), True, key=lambda i: not tail_at_most(successes, trials, fmpq(i, _GRID), level)
    )
    return fmpq(max(plausible - 1, 0), _GRID)


def confidence_interval(successes: int, trials: int, miss: fmpq) -> tuple[fmpq, fmpq]:
    """An interval that misses the true probability with chance at most `miss`, widened to six places."""
    return _lower_end(successes, trials, miss / 2), 1 - _lower_end(trials - successes, trials, miss / 2)
