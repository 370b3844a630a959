"""Tables whose rough copy comes from floats with a bounded error, and whose exact values come on demand.

The rough copy is the very one that rounding the exact values down would give: wherever the error leaves the
rounding in doubt, the exact value is computed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import frexp
from typing import Any, Protocol

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from verify.routines.table import ROUGH_BITS, Array, Table
from verify.setfunctions.doubled import Doubled
from verify.setfunctions.minors import principal

_LEAST_BITS = 40  # a coarser rough copy would leave too much to the exact values
_DOUBT_BITS = 13  # at most about one value in 2^12 is in doubt
_SINGLY_BITS = 5  # a value alone costs up to about 30 times its share of the whole table
_ENTRY_BITS = 120
_COLUMNS = 32


@dataclass(frozen=True)
class Enclosure:
    """Some numbers: each is `factor` > 0 times one within `radius` of its entry in `centres`."""

    centres: Doubled
    radius: float
    factor: fmpq

    def exponent(self) -> int | None:
        """The power of two that a rough copy takes as its unit; None if the radius leaves it too coarse."""
        top = frexp(abs(self.centres.high).max() + self.radius)[1]
        exponent = max(top - ROUGH_BITS + 1, frexp(self.radius)[1] + _DOUBT_BITS)
        return exponent if top - exponent >= _LEAST_BITS else None


@np.errstate(all="ignore")
def near_minors(
    matrix: fmpz_mat, weights: Sequence[fmpz], within: Sequence[Sequence[int]] = ()
) -> tuple[Doubled, float] | None:
    """The principal minors of A = (matrix[i, j] / √(weights[i]·weights[j])), and their relative error.

    `matrix` is positive semidefinite, of at most 21 rows. None if it is too ill-conditioned, or badly scaled.
    Given `within`, the minors are good only on the subsets of those sets, each of which counts as A below.

    Each rounding in a Schur complement can be charged to the entry of A in its place, so the computed pivots
    on S are the true ones of A_S + E. While that is positive definite, both terms of an update are about
    √(A_ii·A_jj) at most, so |E_ij| ≤ 21·2^-98·√(A_ii·A_jj). With A scaled to a unit diagonal, ‖E‖ < 2^-89,
    and the eigenvalues of A_S⁻¹E sum, in absolute value, to at most ‖E‖·tr A_S⁻¹ ≤ 2^-89·κ, where κ = tr A⁻¹.
    So A_S + E stays positive definite, and the product of its pivots is within 2^-88·κ of the minor.

    As A_ii ≥ 1, the slack in E also covers cutting the entries to 120 binary places, and any underflow.
    """
    n = matrix.nrows()
    condition = fmpq(0)
    for chosen in within or [range(n)]:
        block = principal(matrix, chosen)
        if block.det() == 0 or not all(weights[i] <= matrix[i, i] <= weights[i] << 40 for i in chosen):
            return None
        inverse = block.inv()
        condition = max(condition, sum((inverse[i, i] * block[i, i] for i in range(len(chosen))), fmpq(0)))
        if condition > 2**36:  # with the bounds on the diagonal, every minor lies between 2^-760 and 2^840
            return None

    def entry(i: int, j: int) -> int:
        size = ((matrix[i, j] ** 2 << 2 * _ENTRY_BITS) // (weights[i] * weights[j])).isqrt()
        return int(size if matrix[i, j] > 0 else -size)

    # A row for each entry of the upper triangle that is left, and a column for each set of earlier indices.
    upper = [[entry(i, j)] for i in range(n) for j in range(i, n)]
    entries = Doubled.of(np.array(upper, object)).each(lambda part: np.ldexp(part, -_ENTRY_BITS))
    minors = Doubled(np.ones(1), np.zeros(1))
    for left in reversed(range(n)):
        pivot, column, rest = entries[0], entries[1 : left + 1], entries[left + 1 :]
        rows, columns = np.triu_indices(left)
        entries = rest.beside(rest - (column / pivot)[rows] * column[columns]) if left else rest
        minors = minors.beside(minors * pivot)
    return minors, int(condition.ceil()) * 2.0**-88


def one_smaller(values: Doubled) -> Doubled:
    """For each set S, the sum of the values at S − e over e in S."""
    n = len(values.high).bit_length() - 1
    square = values.each(lambda part: part.reshape(-1, 1 << n // 2))
    total = square.each(np.zeros_like)
    for _ in range(2):
        # The elements that index the rows, on a few columns at a time, which stay in the cache.
        for start in range(0, square.high.shape[1], _COLUMNS):
            slab = np.s_[:, start : start + _COLUMNS]
            source, target = (array[slab].each(np.ascontiguousarray) for array in (square, total))
            for e in range(len(source.high).bit_length() - 1):
                _halved(target, e)[:, 1] += _halved(source, e)[:, 0]
            total[slab] = target
        square, total = square.each(np.transpose), total.each(np.transpose)
    return total.each(np.ravel)


def _halved(values: Doubled, e: int) -> Doubled:
    return values.each(lambda part: part.reshape(-1, 2, part.shape[1] << e))


class Source(Protocol):
    """The exact side of a set function. Its scaled values are the values times `denominator`."""

    denominator: int

    def scaled_value(self, mask: int) -> Any: ...

    def all_scaled(self) -> tuple[list[Any], int]:
        """All of them, and a number to divide them by."""

    def twins(self, i: int, j: int) -> bool:
        """True only of interchangeable elements."""

    def context(self, sets: Array, e: int) -> Array:
        """For each set, one at which e gains the same. Where e gains nothing, that may be {e}."""


class Enclosed(Table):
    """The table of a function whose scaled values are enclosed."""

    def __init__(self, enclosure: Enclosure, exponent: int, source: Source) -> None:
        self.source, self.scale = source, fmpq(1, source.denominator)
        self.known: dict[int, Any] = {}
        self.full = len(enclosure.centres.high) - 1
        self.n, self.whole, self.error = self.full.bit_length(), isinstance(self._remembered(0), int), 1
        self.unit = enclosure.factor * fmpq(2) ** exponent
        if self.unit.q == 1:
            self.unit = int(self.unit.p)  # which divides an int much faster
        scaled = enclosure.centres.each(lambda part: np.ldexp(part, -exponent))
        leading = np.floor(scaled.high)
        rest = scaled.high - leading + scaled.low  # below 2^5 in size, so off by less than 2^-46
        floors = leading.astype(np.int64) + np.floor(rest).astype(np.int64)
        doubtful = np.flatnonzero(
            abs(rest - np.rint(rest)) <= np.ldexp(enclosure.radius, -exponent) + 2.0**-40
        )
        floors[doubtful] = [int((fmpq(value) / self.unit).floor()) for value in self.at(doubtful)]
        self.rough = floors - floors.min()

    @cached_property
    def exact(self) -> Array:  # type: ignore[override]
        values, common = self.source.all_scaled()
        return np.fromiter(values if common == 1 else (fmpq(value, common) for value in values), object)

    def at(self, sets: Any) -> Any:
        if "exact" not in vars(self) and len(self.known) + np.size(sets) <= self.full >> _SINGLY_BITS:
            return np.frompyfunc(self._remembered, 1, 1)(sets)
        return self.exact[sets]

    def gains(self, sets: Array, e: int) -> Array:
        contexts, back = np.unique(self.source.context(sets, e), return_inverse=True)
        return np.asarray(super().gains(contexts, e)[back])

    def _interchangeable(self, i: int, j: int) -> bool:
        return self.source.twins(i, j) or super()._interchangeable(i, j)

    def _remembered(self, mask: int) -> Any:
        if mask not in self.known:
            self.known[mask] = self.source.scaled_value(int(mask))
        return self.known[mask]
