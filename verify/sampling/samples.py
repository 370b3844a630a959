"""Many sets, and their exact values, held in flat arrays."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import lcm
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.kernel.errors import LimitError

Array: TypeAlias = NDArray[Any]

MAX_DENOMINATOR_DIGITS = 1000
_DENOMINATOR_LIMIT = 10**MAX_DENOMINATOR_DIGITS
# Up to 2**31 integers below this size add up within an int64.
_SUMMABLE = 2**32


def summable(integers: Array) -> Array:
    """The integers as int64 where no sum of them can overflow, and as Python integers otherwise."""
    small = integers.size == 0 or -_SUMMABLE < integers.min() <= integers.max() < _SUMMABLE
    return integers.astype(np.int64 if small else object, copy=False)


def over_common_denominator(values: Sequence[fmpq | int]) -> tuple[Array, int]:
    """Integer numerators, and the one denominator that they share."""
    denominators = [int(value.denominator) for value in values]
    common = 1
    for denominator in set(denominators):
        common = lcm(common, denominator)
        if common >= _DENOMINATOR_LIMIT:
            raise LimitError(
                f"the values' common denominator is past the limit of {MAX_DENOMINATOR_DIGITS:,} digits; "
                "write them as decimals"
            )
    numerators = [int(value.numerator) * (common // q) for value, q in zip(values, denominators, strict=True)]
    return summable(np.array(numerators, dtype=object)), common


def grouped_sums(groups: Array, terms: Array, count: int) -> Array:
    """For each group below `count`, the exact sum of its terms."""
    sums = np.zeros(count, dtype=terms.dtype)
    np.add.at(sums, groups, terms)
    return sums


@dataclass(frozen=True, eq=False)
class Sets:
    """A sequence of subsets of {0, …, n−1}: their sizes, and their elements end to end."""

    n: int
    sizes: Array
    elements: Array

    @classmethod
    def of(cls, n: int, sets: Iterable[Collection[int]]) -> "Sets":
        listed = list(sets)
        sizes = np.fromiter(map(len, listed), np.int64, len(listed))
        return cls(n, sizes, np.fromiter(chain.from_iterable(listed), np.int64))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> list[int]:
        end = self._ends[index]
        return sorted(self.elements[end - self.sizes[index] : end].tolist())

    @cached_property
    def _ends(self) -> Array:
        return np.cumsum(self.sizes)

    @cached_property
    def owners(self) -> Array:
        """For each entry of `elements`, the index of its set."""
        return np.repeat(np.arange(len(self)), self.sizes)

    def where(self, keep: Array) -> "Sets":
        return Sets(self.n, self.sizes[keep], self.elements[np.repeat(keep, self.sizes)])

    def occurrences(self) -> Array:
        """For each element, the number of sets that hold it."""
        return np.bincount(self.elements, minlength=self.n)

    def totals(self, weights: Array) -> Array:
        """For each set, the sum of its elements' weights."""
        return grouped_sums(self.owners, weights[self.elements], len(self))

    def overlaps(self, target: Collection[int]) -> Array:
        """For each set, the number of its elements in `target`."""
        inside = np.zeros(self.n, dtype=np.int64)
        inside[list(target)] = 1
        return self.totals(inside)


@dataclass(frozen=True, eq=False)
class Samples:
    """Sets with their values, which are `numerators / denominator`."""

    sets: Sets
    numerators: Array
    denominator: int = 1

    def value(self, index: int) -> fmpq:
        return fmpq(int(self.numerators[index]), self.denominator)

    def of_size(self, size: int) -> "Samples":
        keep = self.sets.sizes == size
        return Samples(self.sets.where(keep), self.numerators[keep], self.denominator)

    def element_totals(self) -> Array:
        """For each element, the sum of the numerators of the samples that hold it."""
        return grouped_sums(self.sets.elements, np.repeat(self.numerators, self.sets.sizes), self.sets.n)
