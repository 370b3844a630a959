"""Greedy under a size budget: its runs, its refined parameters and its guarantee."""

from functools import partial
from itertools import accumulate

import numpy as np
from flint import fmpq

from verify.progress import progress
from verify.routines.table import MAX_ELEMENTS, Array, Table, narrow, ranks, steps, subsets
from verify.routines.table_ratios import (
    Extreme,
    LeastRatio,
    extensions,
    gain_ratios,
    gain_sizes,
    joint_ratios,
)
from verify.setfunctions.objectives import Objective


def guarantee(alpha: fmpq, gamma: fmpq, k: int) -> fmpq:
    """The share of the optimum that greedy reaches: (1 − (1 − αγ/k)^k)/α, which is γ at α = 0."""
    return (1 - (1 - alpha * gamma / k) ** k) / alpha if alpha else gamma


def greedy_run(objective: Objective, k: int) -> list[int]:
    """The k elements that greedy takes, in order, when each tie goes to the first element."""
    run: list[int] = []
    for _ in progress(range(k), "greedy") if len(objective.names) > MAX_ELEMENTS else range(k):
        rest = (e for e in range(len(objective.names)) if e not in run)
        run.append(max(rest, key=lambda e: objective.value([*run, e])))
    return run


def worst_run(table: Table, k: int) -> list[int]:
    """A run of greedy that ends at the least value that any way of breaking ties gives."""
    bits = 1 << np.arange(table.n)
    last = np.zeros(table.full + 1, np.int8)
    reached = np.zeros(1, np.int64)
    for _ in range(k):
        grown = reached[:, None] | bits
        scores = np.where(grown == reached[:, None], -1, table.rough[grown])
        if table.error:
            near = scores == scores.max(axis=1, keepdims=True)  # rounding down keeps the order
            sets, back = np.unique(grown[near], return_inverse=True)
            scores = np.full_like(scores, -1)
            scores[near] = _value_ranks(table, sets)[back]
        rows, added = np.nonzero(scores == scores.max(axis=1, keepdims=True))
        last[grown[rows, added]] = added
        reached = np.flatnonzero(np.bincount(grown[rows, added]))
    mask, run = int(reached[table.at(reached).argmin()]), []
    while mask:
        run.append(int(last[mask]))
        mask ^= 1 << run[-1]
    return run[::-1]


def _value_ranks(table: Table, sets: Array) -> Array:
    return ranks(table.rough[sets], table.error, lambda index: table.at(sets[index]))


def _prefixes(run: list[int]) -> list[int]:
    return list(accumulate((1 << e for e in run[:-1]), initial=0))


def _within_budget(added: Array, base: int, k: int) -> Array:
    """Which of the sets are Ω − base for some Ω of k elements."""
    sizes = np.bitwise_count(added)
    return np.asarray((k - base.bit_count() <= sizes) & (sizes <= k))


def refined_ratio(table: Table, run: list[int]) -> Extreme:
    """γ^G: the submodularity ratio over the sets S that greedy passes and all Ω of k elements, at most 1."""
    least, sizes = LeastRatio(), gain_sizes(table)
    for base in _prefixes(run):
        bases = np.array([base])
        unions, total, excess = extensions(table, sizes, bases, table.full ^ bases)
        excess *= _within_budget(unions ^ base, base, len(run))
        least.offer(total, excess, partial(joint_ratios, table, bases, unions))
    return least.ratio()


def refined_curvature(table: Table, run: list[int]) -> Extreme:
    """α^G: the curvature of greedy's first k − 1 picks, each at its step, over all Ω of k others."""

    def exact(e: int, base: int, larger: Array, index: Array) -> tuple[Array, ...]:
        return gain_ratios(table, e, np.full_like(index, base), larger[index])

    least = LeastRatio()
    for base, e in zip(_prefixes(run), run[:-1], strict=False):
        added = subsets(table.full ^ base ^ 1 << e)
        larger = base | added[_within_budget(added, base, len(run))]
        gains, index = steps(table.curved.rough, e), narrow(larger, e)
        excess = gains[narrow(base, e)] - gains[index] + 2 * table.curved.error
        least.offer(gain_sizes(table)[e, index], excess, partial(exact, e, base, larger))
    return least.curvature()
