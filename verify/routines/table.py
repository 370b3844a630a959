"""The table analyzer's numbers: 2^n exact values, indexed by bit mask, beside machine integers that filter.

Every answer is computed from `exact`. The integers in `rough` only discard candidates, by this bound: there
is one constant c with  exact[S] = c + unit·(rough[S] + θ)  and  0 ≤ θ ≤ error  for every S. So a sum of k
values minus k values differs from unit × (the same sum over `rough`) by at most k·error·unit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import gcd
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from verify.kernel.errors import InputError, LimitError
from verify.kernel.limits import spend

Array: TypeAlias = NDArray[Any]

MAX_ELEMENTS = 20
MAX_BITS = 2**32
"""The most bits that the values of a computed table may take together."""

ROUGH_BITS = 58  # so that a sum of 31 rough values fits an int64
DENOMINATOR_BITS = 4096


def halves(values: Array, e: int) -> tuple[Array, Array]:
    """Views of the entries whose masks lack e, and of the same masks with e."""
    blocks = values.reshape(-1, 2, 1 << e)
    return blocks[:, 0], blocks[:, 1]


def steps(values: Array, e: int) -> Array:
    """The gains of e, at all sets that lack it. Entry i belongs to the set `widen(i, e)`."""
    without, within = halves(values, e)
    return np.ravel(within - without)


def widen(index: Any, e: Any) -> Any:
    """Insert a zero at bit e."""
    return index + (index >> e << e)


def narrow(mask: Any, e: Any) -> Any:
    """Remove bit e."""
    return (mask >> (e + 1) << e) | (mask & ((1 << e) - 1))


def elements(mask: int) -> list[int]:
    return [e for e in range(mask.bit_length()) if mask >> e & 1]


def subset_sums(terms: Sequence[Any], dtype: Any = np.int64) -> Array:
    sums = np.zeros(1, dtype)
    for term in terms:
        sums = np.concatenate([sums, sums + term])
    return sums


def subsets(mask: int) -> Array:
    return subset_sums([1 << e for e in elements(mask)])


def sweep(values: Array, operation: np.ufunc, upward: bool = True) -> Array:
    """Combine into each set the entries of its subsets (or, not `upward`, of its supersets)."""
    n = len(values).bit_length() - 1
    for count in (n // 2, n - n // 2):
        # Rotate the low bits to the top, where the halves are long runs. The two rotations cancel.
        values = values.reshape(-1, 1 << count).T.flatten()
        for e in range(n - count, n):
            source, target = halves(values, e)[:: 1 if upward else -1]
            operation(target, source, out=target)
    return values


def ranks(rough: Array, margin: int, exact: Callable[[Array], Array]) -> Array:
    """Integers ordered exactly as some values are. `rough` orders those more than `margin` apart."""
    order = np.argsort(rough)
    rises = np.diff(rough[order]) > margin
    if margin and not rises.all():
        close = np.flatnonzero(~(np.r_[True, rises] & np.r_[rises, True]))
        values = exact(order[close])
        by_value = np.argsort(values, kind="stable")
        order[close], values = order[close[by_value]], values[by_value]
        rises[close[:-1]] |= values[1:] != values[:-1]
    result = np.zeros(len(order), np.int64)
    result[order[1:]] = np.cumsum(rises)
    return result


class Values:
    """An array of Python ints, or of fmpq, with its rough copy."""

    def __init__(self, exact: Array) -> None:
        self.exact = exact
        self.n = len(exact).bit_length() - 1
        self.full = len(exact) - 1
        self.whole = isinstance(exact[0], int)
        floors, self.error = exact, 0
        self.unit: Any = 1
        if not self.whole:
            # Any gap between two values gives a unit that is fine enough.
            gap = exact[-1] - exact[0] or exact.max() - exact.min()
            scale = fmpq(2) ** (ROUGH_BITS + gap.q.bit_length() - gap.p.bit_length())
            up, down = scale.p, scale.q
            if up.bit_length() << self.n > MAX_BITS:
                raise LimitError(f"past the limit of {MAX_BITS} bits in a table")
            floors = np.array([int(value.p * up // (value.q * down)) for value in exact], object)
            self.unit, self.error = 1 / scale, int(gap != 0)
        lowered = floors - least if (least := floors.min()) else floors
        if (shift := lowered.max().bit_length() - ROUGH_BITS) > 0:
            lowered, self.unit, self.error = lowered >> shift, self.unit * 2**shift, 1
        self.rough = lowered.astype(np.int64)

    @cached_property
    def last_bits(self) -> Array | None:
        """The values modulo 2^64, where that tells apart any two sums that `rough` cannot."""
        if self.whole and self.unit <= 2**58:
            return np.asarray(self.exact & (2**64 - 1)).astype(np.uint64)
        return None

    def at(self, sets: Any) -> Any:
        """The exact values at a mask, or at an array of masks."""
        return self.exact[sets]

    def gains(self, sets: Array, e: int) -> Array:
        return np.asarray(self.at(sets | 1 << e) - self.at(sets))

    def representatives(self, sets: Array) -> Array:
        """The distinct sets left when interchangeable elements are swapped for the first of their kind."""
        kinds: list[list[int]] = []
        for j in range(self.n):
            if kind := next((kind for kind in kinds if self._interchangeable(kind[0], j)), None):
                kind.append(j)
            else:
                kinds.append([j])
        for kind in (kind for kind in kinds if len(kind) > 1):
            firsts = np.cumsum([0] + [1 << e for e in kind])
            sets = sets & ~firsts[-1] | firsts[np.bitwise_count(sets & firsts[-1])]
        return np.flatnonzero(np.bincount(sets))

    def _interchangeable(self, i: int, j: int) -> bool:
        def unchanged(copy: Array) -> bool:
            blocks = copy.reshape(-1, 2, 1 << (j - i - 1), 2, 1 << i)
            return np.array_equal(blocks[:, 0, :, 1], blocks[:, 1, :, 0])

        alike = self.at(1 << i) == self.at(1 << j) and unchanged(self.rough)
        return alike and (not self.error or unchanged(self.exact))

    def additive_in(self, e: int) -> bool:
        """Whether e gains the same at every set."""
        if np.ptp(steps(self.rough, e)) > 2 * self.error:
            return False
        return not self.error or bool(np.all(steps(self.exact, e) == self.at(1 << e) - self.at(0)))


class Table(Values):
    """The function S ↦ values[S] / denominator. `exact` is that function divided by `scale` > 0."""

    def __init__(self, values: Sequence[int] | Sequence[fmpq], denominator: int = 1) -> None:
        if len(values) < 2 or len(values).bit_count() != 1:
            raise InputError(f"a table has 2, 4, 8, … values, one for each subset, not {len(values):,}")
        if len(values) > 2**MAX_ELEMENTS:
            raise LimitError(f"a table of {len(values):,} values is past the limit of 2^{MAX_ELEMENTS}")
        exact, common = (list(values), 1) if set(map(type, values)) == {int} else cleared(values)
        divisor = (isinstance(exact[0], int) and gcd(*exact)) or 1
        array = np.fromiter(exact, object, len(exact))
        super().__init__(array // divisor if divisor > 1 else array)
        self.scale = fmpq(divisor, common * denominator)

    def value(self, mask: int) -> fmpq:
        return self.scale * fmpq(self.at(mask))

    @cached_property
    def curved(self) -> Values:
        """The function minus an additive one, which is zero unless the rest is too small for `rough` to see.

        Differences of gains are the same for both.
        """
        singles = [1 << e for e in range(self.n)]
        if self.error and np.ptp(self.rough - subset_sums(list(self.rough[singles] - self.rough[0]))) < 2**30:
            return Values(self.exact - subset_sums(list(self.exact[singles] - self.exact[0]), object))
        return self


def cleared(values: Sequence[int] | Sequence[fmpq]) -> tuple[list[Any], int]:
    """Integers and their common denominator, if that is short; otherwise the rationals and 1."""
    common = fmpz(1)
    for value in values:
        if common % value.denominator:
            common = common.lcm(value.denominator)
            if common.bit_length() > DENOMINATOR_BITS:
                return [value if type(value) is fmpq else fmpq(value) for value in values], 1
    return [int(common // value.denominator * value.numerator) for value in values], int(common)


@dataclass(frozen=True)
class Violation:
    """The values at the sets `plus` exceed those at the sets `minus` by `amount` > 0."""

    plus: tuple[int, ...]
    minus: tuple[int, ...]
    amount: fmpq


class Largest:
    """The largest sum of `terms` values minus as many others, among those offered that exceed `amount`."""

    def __init__(self, values: Values, terms: int, amount: Any = 0) -> None:
        self.values, self.terms, self.amount = values, terms, amount
        self.sets: tuple[int, ...] = ()

    def offer(self, scores: Array, sets: Callable[[Array], Sequence[Array]]) -> None:
        """`scores` are the sums over `rough`; for some, `sets` gives the masks added, then the rest."""
        values, margin = self.values, self.terms * self.values.error
        top = int(scores.max())
        if (top + margin) * values.unit <= self.amount:
            return
        masks = np.array(
            sets(np.flatnonzero(scores >= top - 2 * margin) if margin else scores.argmax(0, keepdims=True))
        )
        if masks.shape[1] > 256 and values.last_bits is not None:
            # These sums lie within 4·margin·unit < 2^63 of each other, so their differences do not wrap.
            wrapped = self._sums(values.last_bits[masks])
            masks = masks[:, [(wrapped - wrapped[0]).view(np.int64).argmax()]]
        spend(masks.size)
        amounts = self._sums(values.at(masks))
        best = amounts.argmax()
        if amounts[best] > self.amount:
            self.amount, self.sets = amounts[best], tuple(masks[:, best].tolist())

    def violation(self, scale: fmpq) -> Violation | None:
        if not self.sets:
            return None
        return Violation(self.sets[: self.terms], self.sets[self.terms :], scale * self.amount)

    def _sums(self, values: Array) -> Array:
        return np.asarray(values[: self.terms].sum(0) - values[self.terms :].sum(0))
