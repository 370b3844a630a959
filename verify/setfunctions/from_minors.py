"""The kinds of set function whose values come from the principal minors of one matrix."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, combinations
from math import comb, gcd
from typing import Any, Self

import numpy as np
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from verify.kernel.errors import InputError
from verify.progress import progress
from verify.routines.table import (
    DENOMINATOR_BITS,
    MAX_ELEMENTS,
    ROUGH_BITS,
    Array,
    Table,
    elements,
    halves,
    subset_sums,
    sweep,
)
from verify.setfunctions.doubled import Doubled
from verify.setfunctions.enclosures import Enclosed, Enclosure, near_minors, one_smaller
from verify.setfunctions.minors import eliminate, principal, refuse_long_minors, semidefinite, whole_multiple
from verify.setfunctions.objectives import KnownBounds, Matrix, Objective
from verify.setfunctions.parts import MAX_WEIGHTS, Part, components, summed

_LEAST_ENCLOSED = 15  # with fewer elements, the whole exact table is quicker
_MOST_BASES = 1000  # each costs an exact inverse


class FromMinors(Objective):
    """A function whose values come from the principal minors of a positive semidefinite integer matrix."""

    matrix: fmpz_mat
    denominator: int
    whole = False
    """Whether the values times `denominator` are always integers."""

    @abstractmethod
    def scaled_values(self) -> list[Any]:
        """All the values, times `denominator`."""

    @abstractmethod
    def enclosure(self) -> Enclosure | None:
        """Of the `scaled_values`."""

    def table(self) -> Table:
        refuse_long_minors(self.matrix, len(self.names))
        enclosed = self.enclosed_table() if len(self.names) >= _LEAST_ENCLOSED else None
        if enclosed:
            return enclosed
        values, common = self.all_scaled()
        return Table(values, common * self.denominator)

    def enclosed_table(self) -> Table | None:
        """None where floats fall short, or where the exact table may be a cheap one of integers."""
        if not self._long() or (enclosure := self.enclosure()) is None:
            return None
        if (exponent := enclosure.exponent()) is None:
            return None
        return Enclosed(enclosure, exponent, self)

    def parts(self, table: Table) -> list[Part]:
        return self._parts or [Part(table, table.full, self._coverage_items())]

    def all_scaled(self) -> tuple[list[Any], int]:
        return summed(self._parts, self.denominator) if self._parts else (self.scaled_values(), 1)

    def context(self, sets: Array, e: int) -> Array:
        return sets & next(mask for mask in self._components if mask >> e & 1)

    @cached_property
    def _parts(self) -> list[Part]:
        masks = self._components if len(self._components) > 1 else []
        alone = {mask: self._restricted(elements(mask)) for mask in masks}
        return [Part(part.table(), mask, part._coverage_items()) for mask, part in alone.items()]

    @cached_property
    def _components(self) -> list[int]:
        return components(self._linked())

    def _coverage_items(self) -> int:
        """As `Part.items`."""
        return 0

    def _linked(self) -> Array:
        """A graph on the elements, over whose components the function is a sum."""
        return np.array(self.matrix.tolist(), bool)[: len(self.names), : len(self.names)]

    def _restricted(self, members: list[int]) -> Self:
        """The same function on fewer elements."""
        part = copy(self)
        part.names, part._components = [self.names[e] for e in members], [(1 << len(members)) - 1]
        part.matrix = principal(self.matrix, [*members, *range(len(self.names), self.matrix.nrows())])
        return part

    def _long(self) -> bool:
        """Whether the values are integers too long for the rough copy, or lack a short common denominator."""
        if self.whole:
            return self.denominator.bit_length() > ROUGH_BITS
        masks = (index * 0x9E3779B1 % 2 ** len(self.names) for index in range(2000))  # scattered
        commons = accumulate((self.scaled_value(mask).q for mask in masks), fmpz.lcm)
        # Long integers are worth having only for the coverage weights.
        items = self._coverage_items() + sum(part.items for part in self._parts)
        limit = ROUGH_BITS if items > MAX_WEIGHTS else DENOMINATOR_BITS
        return any(common.bit_length() > limit for common in commons)

    def twins(self, i: int, j: int) -> bool:
        """Whether swapping the two elements leaves the data as it is."""
        order = list(range(self.matrix.nrows()))
        order[i], order[j] = j, i
        return principal(self.matrix, order) == self.matrix

    def scaled_value(self, mask: int) -> Any:
        value = self.value(elements(mask)) * self.denominator
        return int(value.p) if self.whole else value


class AOptimal(FromMinors):
    """F(S) = d/β² − tr (β²I + σ⁻²X_S X_Sᵀ)⁻¹, the posterior variance that the experiments S remove.

    With s = 1/(βσ)² and the Gram matrix G, β²F(S) = |S| − tr (I + sG_S)⁻¹. For integer matrices W (diagonal)
    and H, sG is similar to W⁻¹H, so scaling rows to unit length takes no square roots.
    """

    monotone = True

    def __init__(
        self, rows: Matrix, names: Sequence[Hashable], beta: fmpq, sigma: fmpq, normalize: bool
    ) -> None:
        if beta <= 0 or sigma <= 0:
            raise InputError("beta and sigma must be positive")
        self.names, self.prior, self.s = names, 1 / beta**2, 1 / (beta * sigma) ** 2
        whole, commons = zip(*map(whole_multiple, rows), strict=True)
        self.rows = [max(row, [-x for x in row]) for row in whole]  # so that opposite rows are twins
        lengths = [sum((x * x for x in row), fmpz(0)) for row in self.rows]
        if normalize and 0 in lengths:
            raise InputError(
                f"experiment {names[lengths.index(fmpz(0))]} is zero and cannot have unit length"
            )
        self.squares = lengths if normalize else [fmpz(common) ** 2 for common in commons]
        self.unit_rows = self.squares == lengths
        self.weights, self.denominator = [square * self.s.q for square in self.squares], int(self.prior.q)

    @cached_property
    def matrix(self) -> fmpz_mat:  # type: ignore[override]
        rows = fmpz_mat(self.rows)
        return rows * rows.transpose() * self.s.p + _diagonal(self.weights)

    def value(self, chosen: Sequence[int]) -> fmpq:
        if not chosen:
            return fmpq(0)
        if len(self.names) <= min(len(self.rows[0]), MAX_ELEMENTS):  # long rows are multiplied only once
            inverse = principal(self.matrix, chosen).inv()
            return self.prior * sum(1 - self.weights[e] * inverse[i, i] for i, e in enumerate(chosen))
        inner = self._gram(chosen) * self.s
        size = inner.nrows()
        inverse = (inner + _diagonal([1] * size)).inv()
        return self.prior * (size - sum((inverse[i, i] for i in range(size)), fmpq(0)))

    def scaled_values(self) -> list[Any]:
        n, weights = len(self.names), self.weights
        (minors,) = eliminate(self.matrix, n)
        # Scale the minors to M(S) = constant · shared^|S| · det (I + sG_S). By Cramer's rule, the trace is
        # then shared · Σ M(S − e)/M(S) over e in S.
        factors = np.array([fmpz(1)], object)
        shared = fmpz(gcd(*map(int, weights)))
        for weight in weights:
            factors = np.concatenate([factors * (weight // shared), factors])
        minors = np.fromiter(map(int, minors * factors), object)
        smaller = np.zeros_like(minors)
        for e in progress(range(n), "traces"):
            halves(smaller, e)[1][...] += halves(minors, e)[0]
        removed = subset_sums([1] * n).astype(object) * minors - smaller * int(shared)
        return list(map(fmpq, removed * int(self.prior.p), minors))

    def enclosure(self) -> Enclosure | None:
        if (found := near_minors(self.matrix, self.weights)) is None:
            return None
        minors, error = found
        sizes = subset_sums([1] * len(self.names), float)
        removed = Doubled(sizes, np.zeros_like(sizes)) - one_smaller(minors) / minors
        return Enclosure(removed, 3 * error * len(self.names), fmpq(self.prior.p))  # the trace is at most n

    def _coverage_items(self) -> int:
        """If the rows lie on one line, every non-empty set of them has a positive weight.

        Then β²F(S) = t/(1 + t) = ∫ exp(−u)·(1 − exp(−ut)) du over u > 0, with t = s·Σ ‖x_e‖². The bracket is
        the chance that some e in S covers a point, if each does so independently.
        """
        on_a_line = len(self._components) == 1 == (self.matrix - _diagonal(self.weights)).rank()
        return (1 << len(self.names)) - 1 if on_a_line else 0

    def twins(self, i: int, j: int) -> bool:
        return self.weights[i] == self.weights[j] and super().twins(i, j)

    def _restricted(self, members: list[int]) -> Self:
        part = super()._restricted(members)
        part.rows, part.squares, part.weights = (
            [entries[e] for e in members] for entries in (self.rows, self.squares, self.weights)
        )
        return part

    def known_bounds(self) -> KnownBounds | None:
        if not self.unit_rows:
            return None
        norm = self.squared_norm()
        return KnownBounds(1 - 1 / (norm * (1 + self.s * norm)), 1 / (1 + self.s), "greedy.a_optimality")

    def squared_norm(self) -> fmpq:
        """An upper bound on ‖X‖², for rows of unit length."""
        # Rounding X to multiples of 2^-40 moves each entry by less than 2^-39, and ‖X‖ by less than `slack`.
        pairs = zip(self.rows, self.squares, strict=True)
        rounded = fmpz_mat(
            [[((x * x << 80) // square).isqrt() * (-1 if x < 0 else 1) for x in row] for row, square in pairs]
        )
        slack = fmpq(rounded.nrows() * rounded.ncols(), 2**39)
        guess = int(np.linalg.norm(np.array(rounded.tolist(), float), 2) * (1 + 2**-30)) + 1
        gram = rounded.transpose() * rounded
        while not semidefinite(_diagonal([guess**2] * gram.nrows()) - gram):
            guess *= 2
        return fmpq(((fmpq(guess, 2**40) + slack) ** 2 * 10**6).ceil(), 10**6)

    def _gram(self, chosen: Sequence[int]) -> fmpq_mat:
        """The smaller of two matrices that have the non-zero eigenvalues of G_S."""
        rows = fmpq_mat([self.rows[e] for e in chosen])
        scaled = fmpq_mat([[fmpq(x, self.squares[e]) for x in self.rows[e]] for e in chosen])
        return scaled * rows.transpose() if rows.nrows() <= rows.ncols() else rows.transpose() * scaled


class Determinantal(FromMinors):
    """F(S) = det(I + σ⁻²Σ_S), for a symmetric matrix Σ."""

    whole = True

    def __init__(self, rows: Matrix, names: Sequence[Hashable], sigma: fmpq) -> None:
        n = len(rows)
        if sigma <= 0:
            raise InputError("sigma must be positive")
        if len(rows[0]) != n:
            raise InputError(f"the matrix must be square, not {n} rows of {len(rows[0])}")
        for i, j in np.argwhere(np.array(rows, object) != np.array(rows, object).T):
            raise InputError(
                f"the matrix must be symmetric, but its entries ({i + 1}, {j + 1}) and ({j + 1}, {i + 1}) "
                "differ; if that is rounding, average it with its transpose"
            )
        self.names = names
        self.kernel, self.common = (fmpq_mat(rows) / sigma**2).numer_denom()
        self.matrix, self.denominator = self.kernel + _diagonal([self.common] * n), int(self.common**n)
        # F(S) is the sum of the minors of Σ/σ² on the subsets of S. Is none of them negative?
        self.monotone = self.supermodular = semidefinite(self.kernel)
        if not self.monotone and (not semidefinite(self.matrix) or self.matrix.det() == 0):
            raise InputError("the matrix is no covariance: I + Σ/σ² is not positive definite")

    def value(self, chosen: Sequence[int]) -> fmpq:
        return fmpq(principal(self.matrix, chosen).det(), self.common ** len(chosen))

    def scaled_values(self) -> list[Any]:
        n = len(self.names)
        (minors,) = eliminate(self.matrix, n)
        powers = np.array([self.denominator // self.common**size for size in range(n + 1)], object)
        return list(map(int, minors * powers[subset_sums([1] * n)]))

    def enclosure(self) -> Enclosure | None:
        if (found := near_minors(self.matrix, [self.common] * len(self.names))) is None:
            return None
        minors, error = found
        return Enclosure(minors, 2 * error * minors.high.max(), fmpq(self.denominator))

    def _linked(self) -> Array:
        """F is a product over the blocks of Σ, not a sum. Only zero rows stand apart."""
        used = np.array(self.kernel.tolist(), bool).any(axis=0)
        return np.outer(used, used)

    def known_bounds(self) -> KnownBounds | None:
        if not self.supermodular:
            return None
        everything = range(len(self.names))
        trace = sum((fmpq(self.kernel[i, i], self.common) for i in everything), fmpq(0))
        gamma = trace / (self.value(everything) - 1) if trace else fmpq(1)
        return KnownBounds(fmpq(0), gamma, "greedy.determinantal")


class Regression(FromMinors):
    """F(S) = R² of the least-squares fit, with an intercept, of the last column on the columns S."""

    monotone = True
    ranks: Array
    """Of each set of centred columns, once there is an enclosure."""

    def __init__(self, rows: Matrix, names: Sequence[Hashable]) -> None:
        columns = [whole_multiple(column)[0] for column in zip(*rows, strict=True)]
        data, sums = fmpz_mat(columns), fmpz_mat([[sum(column)] for column in columns])
        self.names, self.matrix = names, data * data.transpose() * len(rows) - sums * sums.transpose()
        self.total = self.matrix[len(names), len(names)]
        if self.total == 0:
            raise InputError("the target is constant, so R² is undefined")
        self.denominator = int(self.total)

    def value(self, chosen: Sequence[int]) -> fmpq:
        if not chosen:
            return fmpq(0)
        target = len(self.names)
        reduced, rank = fmpq_mat([[self.matrix[i, j] for j in (*chosen, target)] for i in chosen]).rref()
        explained = fmpq(0)
        for row in reduced.tolist()[:rank]:
            explained += row[-1] * self.matrix[chosen[row.index(fmpq(1))], target]
        return explained / self.total

    def scaled_values(self) -> list[Any]:
        minors, bordered = eliminate(self.matrix, len(self.names))
        return list(map(fmpq, minors * self.total - bordered, minors))

    def enclosure(self) -> Enclosure | None:
        """A set is worth as much as any largest independent subset."""
        n, bases = len(self.names), self._bases()
        weights = [self.matrix[i, i] or fmpz(1) for i in range(n + 1)]
        if (
            not bases
            or (found := near_minors(self.matrix, weights, [[*basis, n] for basis in bases])) is None
        ):
            return None
        keys = np.zeros(1 << n, np.int64)
        keys[[sum(1 << e for e in basis) for basis in bases]] = 1
        keys = sweep(keys, np.maximum, upward=False) * subset_sums([1 << n | 1 << e for e in range(n)])
        self.ranks, spanning = np.divmod(sweep(keys, np.maximum), 1 << n)
        minors, error = found
        without, bordered = minors[spanning], minors[spanning | 1 << n]
        return Enclosure((without - bordered) / without, 3 * error, fmpq(self.total))

    def twins(self, i: int, j: int) -> bool:
        return 0 < self.matrix[i, j] ** 2 == self.matrix[i, i] * self.matrix[j, j] or super().twins(i, j)

    def context(self, sets: Array, e: int) -> Array:
        return np.where(self.ranks[sets] == self.ranks[sets | 1 << e], 1 << e, super().context(sets, e))

    def _bases(self) -> list[list[int]]:
        """The largest independent sets of centred columns, or none if they may be too many."""
        everything = range(len(self.names))
        kernel, nullity = principal(self.matrix, everything).nullspace()
        dependent = {e: row[:nullity] for e, row in enumerate(kernel.tolist()) if any(row)}
        if comb(len(dependent), nullity) > _MOST_BASES:
            return []
        return [
            [e for e in everything if e not in spare]
            for spare in combinations(dependent, nullity)
            if fmpz_mat([dependent[e] for e in spare]).det()
        ]


def _diagonal(entries: Sequence[fmpz | int]) -> fmpz_mat:
    matrix = fmpz_mat(len(entries), len(entries))
    for i, entry in enumerate(entries):
        matrix[i, i] = entry
    return matrix
