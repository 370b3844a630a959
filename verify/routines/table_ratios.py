"""Curvatures and the submodularity ratio of a monotone table.

Each is the least of some ratios x/y with x ≥ 0, y > 0, and of 1. The filter works on the odds x/(y − x),
which grow with the ratio and stay sharp near both 0 and 1. In units of `table.curved.unit` it has
  a size:    a float, 0 exactly if x = 0, and at most x·(1 + 2^-40) + 2^-490;
  an excess: an integer, at least y − x.
A ratio below the best so far has odds below the best odds o, so size < (o·(1 + 2^-30) + 2^-400)·excess even
after rounding: the floats are sums of at most 20 non-negative terms, and nothing overflows or underflows.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from flint import fmpq

from verify.kernel.limits import spend
from verify.routines.table import Array, Table, Values, halves, narrow, ranks, steps, sweep, widen

_BATCH = 2**15
_SIZES: WeakKeyDictionary[Table, Array] = WeakKeyDictionary()


@dataclass(frozen=True)
class Extreme:
    """A parameter, and where it is attained. `at` is empty if no ratio lies below 1.

    For a curvature `at` is (e, A, B), with ρ(e, B) = (1 − value)·ρ(e, A). For a submodularity ratio it is
    (S, T), with Σ ρ(e, S) = value·(f(S ∪ T) − f(S)) over e in T.
    """

    value: fmpq
    at: tuple[int, ...]


class LeastRatio:
    """The least of the ratios offered, and of 1."""

    def __init__(self) -> None:
        self.x: Any = 1
        self.y: Any = 1
        self.at: tuple[int, ...] = ()
        self.limit = 2.0**600  # above every size

    def settle(self, xs: Array, ys: Array, *places: Array) -> None:
        spend(10 * len(xs))
        for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
            if x * self.y < self.x * y:
                self.x, self.y, self.at = x, y, tuple(int(place[index]) for place in places)
                odds = min(max(fmpq(x) / (y - x), fmpq(1, 2**600)), fmpq(2**600))
                self.limit = int(odds.p) / int(odds.q) * (1 + 2**-30) + 2.0**-400 if x else 0.0

    def offer(self, size: Array, excess: Array, exact: Callable[[Array], tuple[Array, ...]]) -> None:
        """`exact` gives, for some of the candidates, their x, their y and their places."""
        near = np.flatnonzero(size < self.limit * excess)
        if len(near):
            self.settle(*exact(near[[np.argmin(size[near] / excess[near])]]))
            self.settle(*exact(near[size[near] < self.limit * excess[near]]))

    def ratio(self) -> Extreme:
        return Extreme(fmpq(self.x) / self.y, self.at)

    def curvature(self) -> Extreme:
        return Extreme(1 - self.ratio().value, self.at)


def gain_sizes(table: Table) -> Array:
    """A row for each element: the sizes of its gains, laid out as by `steps`."""
    if table not in _SIZES:
        _SIZES[table] = np.fromiter(
            map(partial(_sizes, table), range(table.n)), (float, (2 ** (table.n - 1),)), table.n
        )
    return _SIZES[table]


def _sizes(table: Table, e: int) -> Array:
    rough, unit = steps(table.rough, e), table.curved.unit
    # The unit of `curved` is the finer one, unless it is constant, and then no excess is positive.
    sizes = (rough - table.error) * float(max(int(min(fmpq(table.unit) / unit, fmpq(2**400)).floor()), 1))
    if table.error:
        blurred = np.flatnonzero(rough < 2**10)
        gains = table.gains(widen(blurred, e), e)
        positive = gains.astype(bool)
        sizes[blurred] = 0
        floats = (np.minimum(gains[positive], unit * 2**400) / unit).astype(float)
        sizes[blurred[positive]] = np.maximum(floats, 2.0**-500)
    return np.asarray(sizes)


def gain_ratios(table: Table, e: int, smaller: Array, larger: Array) -> tuple[Array, ...]:
    return table.gains(larger, e), table.gains(smaller, e), np.full_like(larger, e), smaller, larger


def total_curvature(table: Table) -> Extreme:
    least = LeastRatio()
    for e in range(table.n):
        least.settle(*gain_ratios(table, e, np.array([0]), np.array([table.full ^ 1 << e])))
    return least.curvature()


def _against_largest_gain(table: Table, e: int, sizes: Array, of_subsets: bool) -> Array:
    """Size over excess, for the gain of e at each set against its largest at a subset or superset."""
    gains = steps(table.curved.rough, e)
    excess = sweep(gains, np.maximum, of_subsets) - gains + 2 * table.curved.error
    if table.curved.error and not sizes.all():
        excess *= sweep(sizes > 0, np.logical_or, of_subsets)
    return np.asarray(np.divide(sizes, excess, out=np.full(len(sizes), np.inf), where=excess > 0))


def generalized_curvature(table: Table) -> Extreme:
    """α: one minus the least ρ(e, B)/ρ(e, A) over A ⊆ B without e."""

    def odds(e: int) -> Array:
        return _against_largest_gain(table, e, gain_sizes(table)[e], of_subsets=True)

    least = LeastRatio()
    for lowest, e in sorted((odds(e).min(), e) for e in range(table.n)):
        if lowest >= least.limit:
            break
        keys = odds(e)
        for first in (True, False):
            near = keys.argmin(0, keepdims=True) if first else np.flatnonzero(keys < least.limit)
            least.settle(*gain_ratios(table, e, *_with_best_subsets(table.curved, e, near)))
    return least.curvature()


def _with_best_subsets(values: Values, e: int, near: Array) -> tuple[Array, Array]:
    """Pairs A ⊆ B, where B is from `near` and A its subset where e gains most. One for each pair of gains."""
    gains, margin = steps(values.rough, e), 2 * values.error
    # Only the sets in `near` are ranked, and those that `rough` leaves a chance to be the best of one.
    needed = np.full_like(gains, 2**62)
    needed[near] = sweep(gains, np.maximum)[near] - margin
    rivals = gains >= sweep(needed, np.minimum, upward=False)
    rivals[near] = True
    index, rank = np.flatnonzero(rivals), np.full_like(gains, -1)
    rank[index] = ranks(gains[index], margin, lambda close: values.gains(widen(index[close], e), e))
    best = sweep(rank << values.n | np.arange(len(rank)), np.maximum)[near] & values.full
    unlike = np.unique(rank[near] << values.n | rank[best], return_index=True)[1]
    return widen(best[unlike], e), widen(near[unlike], e)


def joint_ratios(table: Table, bases: Array, unions: Array, index: Array) -> tuple[Array, ...]:
    """The exact side of `extensions`."""
    base, union = bases[index % len(bases)], unions[index]
    start, total = table.at(base), np.zeros(len(index), object)
    for e in range(table.n):
        adds = np.flatnonzero((union ^ base) >> e & 1)
        total[adds] += table.at(base[adds] | 1 << e) - start[adds]
    return total, table.at(union) - start, base, union ^ base


def extensions(table: Table, sizes: Array, bases: Array, free: Array) -> tuple[Array, Array, Array]:
    """For each base S and each T ⊆ its free set: S ∪ T, and the size and excess of Σ ρ(e, S) against ρ(T, S).

    `sizes` are the `gain_sizes`. The free sets are equally large. The base varies fastest in the results.
    """
    rough, count = table.curved.rough, int(np.bitwise_count(free[0]))
    shape = (1 << count, len(bases))
    spend(len(bases) << count >> 4)
    unions, total, linear = np.empty(shape, np.int64), np.empty(shape), np.empty(shape, np.int64)
    unions[0], total[0], linear[0] = bases, 0, rough[bases]
    for half in (1 << j for j in range(count)):
        bit = free & -free
        free, e = free ^ bit, np.bitwise_count(bit - 1).astype(np.int64)
        np.add(unions[:half], bit, out=unions[half : 2 * half])
        np.add(total[:half], sizes[e, narrow(bases, e)], out=total[half : 2 * half])
        np.add(
            linear[:half], rough[bases | bit] - linear[0] - table.curved.error, out=linear[half : 2 * half]
        )
    excess = rough.take(unions) - linear
    excess[1 << np.arange(count)] = 0  # a single element has ratio 1
    return unions.ravel(), total.ravel(), excess.ravel()


def submodularity_ratio(table: Table) -> Extreme:
    """γ: the least Σ ρ(e, S) / (f(S ∪ T) − f(S)) over e in T, for disjoint S and T.

    In a smallest T whose ratio lies below r, each e has ρ(e, S) < r·ρ(e, S ∪ T − e), or T − e would do. So
    only the elements whose gain at S is below r times their largest gain at a superset are free to join T.
    """
    sizes = gain_sizes(table)
    if at := _gain_from_nothing(table, sizes):
        return Extreme(fmpq(0), at)
    odds = [_against_largest_gain(table, e, sizes[e], of_subsets=False) for e in range(table.n)]
    promise = np.full(table.full + 1, np.inf)
    for e in range(table.n):
        without = halves(promise, e)[0]
        np.minimum(without, odds[e].reshape(without.shape), out=without)
    least = LeastRatio()
    waiting, count = table.representatives(np.arange(table.full + 1)), 1
    while len(waiting := waiting[promise[waiting] < least.limit]):
        # ∅ goes first, then ever more of the most promising bases, so that the limit falls early.
        if 1 < count < len(waiting):
            waiting = waiting[np.argpartition(promise[waiting], count)]
        bases, waiting, count = np.sort(waiting[:count]), waiting[count:], count * 8
        free = np.zeros_like(bases)
        for e in range(table.n):
            free |= (odds[e][narrow(bases, e)] < least.limit) << e
        for batch, batch_free in _batches(bases, free & ~bases):
            unions, total, excess = extensions(table, sizes, batch, batch_free)
            excess[total == 0] = 0  # these gain nothing jointly, as γ > 0
            least.offer(total, excess, partial(joint_ratios, table, batch, unions))
    return least.ratio()


def _batches(bases: Array, free: Array) -> Iterator[tuple[Array, Array]]:
    counts = np.bitwise_count(free)
    for count in range(2, int(counts.max()) + 1):
        chosen, length = np.flatnonzero(counts == count), max(_BATCH >> count, 1)
        for start in range(0, len(chosen), length):
            yield bases[chosen[start : start + length]], free[chosen[start : start + length]]


def _gain_from_nothing(table: Table, sizes: Array) -> tuple[int, ...]:
    """Sets S and T, if any, such that T gains at S though none of its elements does.

    Adding the elements of such a T one by one, some step makes an element gain that did not before.
    """
    idle = np.zeros(table.full + 1, np.int64)
    for e in range(table.n):
        idle[widen(np.flatnonzero(sizes[e] == 0), e)] |= 1 << e
    for e in range(table.n):
        bases = widen(np.flatnonzero(sizes[e] == 0), e)
        added = idle[bases] & ~idle[bases | 1 << e]  # e, and the elements that it wakes
        for index in np.flatnonzero(added != 1 << e):
            return int(bases[index]), int(added[index])
    return ()
