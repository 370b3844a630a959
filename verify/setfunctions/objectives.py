"""The kinds of set function. Each gives single values at any size, and its whole table up to 20 elements."""

import numbers
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import gcd, isfinite, lcm
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from verify.kernel.errors import InputError
from verify.progress import progress
from verify.rationals import rational
from verify.routines.table import Table, elements, halves, subset_sums, subsets, sweep
from verify.setfunctions.minors import eliminate, semidefinite, whole_multiple
from verify.setfunctions.simplex import Tableau

Matrix = Sequence[Sequence[fmpq]]


@dataclass(frozen=True)
class KnownBounds:
    """Bounds that hold for a whole kind of function, and why."""

    alpha_at_most: fmpq
    gamma_at_least: fmpq
    source: str


def exact_number(value: Any, name: str) -> fmpq:
    """Like `rational`, but a float stands for its exact binary value, and a truth value for 0 or 1."""
    if isinstance(value, float | np.floating):
        if not isfinite(value):
            raise InputError(f"{name} must be finite, not {value}")
        return fmpq(*value.as_integer_ratio())
    return fmpq(int(value)) if isinstance(value, numbers.Integral | np.bool_) else rational(value, name)


class Objective(ABC):
    """A set function on the elements 0, …, n−1, which a user knows by `names`."""

    names: Sequence[Hashable]
    may_be_rounded = False
    """Whether the values come from a user, who may have computed them in floating point."""

    @abstractmethod
    def value(self, chosen: Sequence[int]) -> fmpq: ...

    @abstractmethod
    def table(self) -> Table: ...

    def known_bounds(self) -> KnownBounds | None:
        return None

    def named(self, mask: int) -> list[Hashable]:
        return [self.names[e] for e in elements(mask)]


class Tabulated(Objective):
    may_be_rounded = True

    def __init__(self, table: Table, names: Sequence[Hashable] | None = None) -> None:
        self._table, self.names = table, names or range(table.n)

    def value(self, chosen: Sequence[int]) -> fmpq:
        return self._table.value(sum(1 << e for e in chosen))

    def table(self) -> Table:
        return self._table


class Called(Objective):
    """A Python function of a frozenset of names."""

    may_be_rounded = True

    def __init__(self, function: Callable[[frozenset[Any]], Any], names: Sequence[Hashable]) -> None:
        self.function, self.names = function, names

    def value(self, chosen: Sequence[int]) -> fmpq:
        return fmpq(self._at(frozenset(self.names[e] for e in chosen)))

    def table(self) -> Table:
        n = len(self.names)
        low = [frozenset(self.named(mask)) for mask in range(1 << n // 2)]
        high = [frozenset(self.named(mask)) for mask in range(0, 1 << n, len(low))]
        return Table([self._at(top | bottom) for top in progress(high, "values") for bottom in low])

    def _at(self, chosen: frozenset[Hashable]) -> Any:
        value = self.function(chosen)
        if type(value) is int:
            return value
        try:
            return exact_number(value, "the value")
        except InputError as error:
            raise InputError(f"at the set {reprlib.repr(set(chosen))}, {error}") from None


class AOptimal(Objective):
    """F(S) = d/β² − tr (β²I + σ⁻²X_S X_Sᵀ)⁻¹, the posterior variance that the experiments S remove.

    With s = 1/(βσ)² and the Gram matrix G, β²F(S) = |S| − tr (I + sG_S)⁻¹. For integer matrices W (diagonal)
    and H, sG is similar to W⁻¹H, so scaling rows to unit length takes no square roots.
    """

    def __init__(
        self, rows: Matrix, names: Sequence[Hashable], beta: fmpq, sigma: fmpq, normalize: bool
    ) -> None:
        if beta <= 0 or sigma <= 0:
            raise InputError("beta and sigma must be positive")
        self.names, self.prior, self.s = names, 1 / beta**2, 1 / (beta * sigma) ** 2
        self.rows, commons = zip(*map(whole_multiple, rows), strict=True)
        lengths = [sum((x * x for x in row), fmpz(0)) for row in self.rows]
        if normalize and 0 in lengths:
            raise InputError(
                f"experiment {names[lengths.index(fmpz(0))]} is zero and cannot have unit length"
            )
        self.squares = lengths if normalize else [fmpz(common) ** 2 for common in commons]
        self.unit_rows = self.squares == lengths

    def value(self, chosen: Sequence[int]) -> fmpq:
        if not chosen:
            return fmpq(0)
        inner = self._gram(chosen) * self.s
        size = inner.nrows()
        inverse = (inner + _diagonal([1] * size)).inv()
        return self.prior * (size - sum((inverse[i, i] for i in range(size)), fmpq(0)))

    def table(self) -> Table:
        n, rows = len(self.names), fmpz_mat(self.rows)
        weights = [square * self.s.q for square in self.squares]
        (minors,) = eliminate(rows * rows.transpose() * self.s.p + _diagonal(weights), n)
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
        return Table(list(map(fmpq, removed * int(self.prior.p), minors)), int(self.prior.q))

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


class Determinantal(Objective):
    """F(S) = det(I + σ⁻²Σ_S), for a symmetric matrix Σ."""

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
        self.matrix = self.kernel + _diagonal([self.common] * n)
        if not semidefinite(self.matrix) or self.matrix.det() == 0:
            raise InputError("the matrix is no covariance: I + Σ/σ² is not positive definite")

    def value(self, chosen: Sequence[int]) -> fmpq:
        entries = [self.matrix[i, j] for i in chosen for j in chosen]
        return fmpq(fmpz_mat(len(chosen), len(chosen), entries).det(), self.common ** len(chosen))

    def table(self) -> Table:
        n = len(self.names)
        (minors,) = eliminate(self.matrix, n)
        powers = np.array([self.common ** (n - size) for size in range(n + 1)], object)
        return Table(list(map(int, minors * powers[subset_sums([1] * n)])), int(powers[0]))

    def known_bounds(self) -> KnownBounds | None:
        if not semidefinite(self.kernel):
            return None
        everything = range(len(self.names))
        trace = sum((fmpq(self.kernel[i, i], self.common) for i in everything), fmpq(0))
        gamma = trace / (self.value(everything) - 1) if trace else fmpq(1)
        return KnownBounds(fmpq(0), gamma, "greedy.determinantal")


class FacilityLocation(Objective):
    """F(S) = Σ over the rows of the row's largest entry in the columns S. No entry is negative."""

    def __init__(self, rows: Matrix, names: Sequence[Hashable]) -> None:
        self.names = names
        self.common = lcm(*{int(entry.q) for row in rows for entry in row})
        self.rows = np.array([[int((entry * self.common).p) for entry in row] for row in rows], object)
        if self.rows.max() * len(rows) < 2**63:
            self.rows = self.rows.astype(np.int64)

    def value(self, chosen: Sequence[int]) -> fmpq:
        return fmpq(int(self.rows[:, list(chosen)].max(axis=1, initial=0).sum()), self.common)

    def table(self) -> Table:
        # Each step down a row's sorted entries is an item, covered by the columns above the step.
        order = np.argsort(-self.rows, axis=1)
        drops = -np.diff(np.take_along_axis(self.rows, order, axis=1), axis=1, append=0)
        weights = np.zeros(1 << len(self.names), self.rows.dtype)
        np.add.at(weights, np.cumsum(1 << order, axis=1), drops)
        within = sweep(weights, np.add)
        return Table((within[-1] - within[::-1]).tolist(), self.common)

    def known_bounds(self) -> KnownBounds:
        # Without e, a row loses the lead of e over the runner-up.
        ranked = np.sort(np.column_stack([self.rows, np.zeros_like(self.rows[:, 0])]), axis=1)
        last = np.maximum(self.rows - ranked[:, [-2]], 0).sum(axis=0)
        ratios = (fmpq(int(x), int(y)) for x, y in zip(last, self.rows.sum(axis=0), strict=True) if y)
        return KnownBounds(
            1 - min(ratios, default=fmpq(1)), fmpq(1), "submodularity, with α the total curvature"
        )


class Regression(Objective):
    """F(S) = R² of the least-squares fit, with an intercept, of the last column on the columns S."""

    def __init__(self, rows: Matrix, names: Sequence[Hashable]) -> None:
        columns = [whole_multiple(column)[0] for column in zip(*rows, strict=True)]
        data, sums = fmpz_mat(columns), fmpz_mat([[sum(column)] for column in columns])
        self.names, self.gram = names, data * data.transpose() * len(rows) - sums * sums.transpose()
        self.total = self.gram[len(names), len(names)]
        if self.total == 0:
            raise InputError("the target is constant, so R² is undefined")

    def value(self, chosen: Sequence[int]) -> fmpq:
        if not chosen:
            return fmpq(0)
        target = len(self.names)
        reduced, rank = fmpq_mat([[self.gram[i, j] for j in (*chosen, target)] for i in chosen]).rref()
        explained = fmpq(0)
        for row in reduced.tolist()[:rank]:
            explained += row[-1] * self.gram[chosen[row.index(fmpq(1))], target]
        return explained / self.total

    def table(self) -> Table:
        minors, bordered = eliminate(self.gram, len(self.names))
        return Table(list(map(fmpq, minors * self.total - bordered, minors)), int(self.total))


class LinearProgram(Objective):
    """F(S) = max c·x subject to Ax ≤ b, x ≥ 0, and x = 0 outside S. The rows are (c, 0), then each (a, b)."""

    def __init__(self, rows: Matrix, names: Sequence[Hashable]) -> None:
        if rows[0][-1] != 0:
            raise InputError("the first row is the objective, and must end in 0")
        for number in (number for number, row in enumerate(rows) if row[-1] < 0):
            raise InputError(
                f"constraint {number} has a negative right-hand side, so the empty set has no value"
            )
        self.names, self.origin = names, Tableau.at_origin(rows[0][:-1], rows[1:])
        self.full = (1 << len(names)) - 1
        self.origin.solved()  # refuses an unbounded program

    def value(self, chosen: Sequence[int]) -> fmpq:
        return self.origin.solved(self.full ^ sum(1 << e for e in chosen)).value

    def table(self) -> Table:
        values = np.empty(self.full + 1, object)

        def fill(tableau: Tableau, taken: int, open_: int) -> None:
            """`tableau` is optimal for `taken`, and stays so with open elements that do not improve it."""
            for e in (e for e in tableau.improving() if open_ >> e & 1):
                open_ ^= 1 << e
                fill(tableau.solved(self.full ^ taken ^ 1 << e), taken | 1 << e, open_)
            values[taken | subsets(open_)] = tableau.value

        n = len(self.names)
        low = (1 << max(n - 6, n // 2)) - 1
        for high in progress(range(0, self.full + 1, low + 1), "linear programs"):
            fill(self.origin.solved(self.full ^ high), high, low)
        return Table(values.tolist())


def _diagonal(entries: Sequence[fmpz | int]) -> fmpz_mat:
    matrix = fmpz_mat(len(entries), len(entries))
    for i, entry in enumerate(entries):
        matrix[i, i] = entry
    return matrix
