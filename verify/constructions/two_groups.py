"""Exact α, γ, greedy and optimum of a function on two groups of k elements, without listing its 4^k sets.

The first group's elements have non-negative masses, the heaviest first. The second group's are all alike. A
set with m elements of the second group and mass x is worth `base[m] + slope[m]·x`. Each defining inequality
of α and γ is then affine in the masses of its two sets, so it holds for all sets if it holds where each of
them has none or all of the mass. Those corners are sets themselves, so the values found are attained.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from flint import fmpq


@dataclass(frozen=True, repr=False)
class TwoGroups:
    """A monotone set function on 0, …, 2k−1: the first k elements have `masses`, the last k are alike."""

    masses: tuple[fmpq, ...]
    base: tuple[fmpq, ...]
    slope: tuple[fmpq, ...]

    def __call__(self, elements: Iterable[int]) -> fmpq:
        k, chosen = len(self.masses), set(elements)
        mass = sum((self.masses[e] for e in chosen if e < k), fmpq(0))
        return self._value(sum(k <= e < 2 * k for e in chosen), mass)

    def is_monotone(self) -> bool:
        return min(self.slope) >= 0 and all(min(_gains(values)) >= 0 for values in self._corners)

    def curvature(self) -> fmpq:
        """One minus the least ratio of an element's gain to its largest gain on a subset."""
        light, heavy = map(_gains, self._corners)
        cases = [(light, light), (heavy, list(map(max, light, heavy)))]
        if any(self.masses):
            cases.append((list(self.slope), list(self.slope)))
        return 1 - _least_ratio(
            pair for later, earlier in cases for pair in zip(later, accumulate(earlier, max), strict=True)
        )

    def submodularity_ratio(self) -> fmpq:
        """The least ratio of the sum of single gains to the joint gain."""
        light, heavy = self._corners
        return _least_ratio(
            pair
            for start, end in ((light, light), (light, heavy), (heavy, heavy))
            for pair in _single_and_joint_gains(start, end)
        )

    def greedy(self, prefer_first: bool = True) -> fmpq:
        """The value after k greedy steps, with ties going to the first group or to the second."""
        taken, alike, mass = 0, 0, fmpq(0)
        for _ in self.masses:
            heavier = mass + self.masses[taken]
            first, second = self._value(alike, heavier), self._value(alike + 1, mass)
            if first > second or (first == second and prefer_first):
                taken, mass = taken + 1, heavier
            else:
                alike += 1
        return self._value(alike, mass)

    def optimum(self) -> fmpq:
        """The largest value of k elements: for each split between the groups, the heaviest are best."""
        heaviest = accumulate(self.masses, initial=fmpq(0))
        return max(self._value(len(self.masses) - taken, mass) for taken, mass in enumerate(heaviest))

    def _value(self, alike: int, mass: fmpq) -> fmpq:
        return self.base[alike] + self.slope[alike] * mass

    @cached_property
    def _corners(self) -> tuple[list[fmpq], list[fmpq]]:
        """The values, by m, with none of the first group and with all of it."""
        total = sum(self.masses, fmpq(0))
        return list(self.base), [self._value(m, total) for m in range(len(self.base))]


def _gains(values: Sequence[fmpq]) -> list[fmpq]:
    return [after - before for before, after in pairwise(values)]


def _single_and_joint_gains(start: Sequence[fmpq], end: Sequence[fmpq]) -> Iterator[tuple[fmpq, fmpq]]:
    """Both sides of γ's inequality, on the way from each start[m] to each end[n] that can be extreme."""
    k = len(start) - 1
    # Where `end` is convex, the inequality is concave in n, and so the two ends of its range decide it.
    convex = all(before <= after for before, after in pairwise(_gains(end)))
    for m, gain in enumerate(_gains(start)):
        for n in (m, k) if convex else range(m, k + 1):
            yield end[m] - start[m] + (n - m) * gain, end[n] - start[m]


def _least_ratio(pairs: Iterable[tuple[fmpq, fmpq]]) -> fmpq:
    """The largest c ≤ 1 with top ≥ c·bottom throughout."""
    least = fmpq(1)
    for top, bottom in pairs:
        if top < least * bottom:
            least = top / bottom
    return least
