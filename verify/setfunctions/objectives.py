"""The kinds of set function. Each gives single values at any size, and its whole table up to 20 elements."""

import numbers
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import isfinite, lcm
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError
from verify.progress import progress
from verify.rationals import rational
from verify.routines.table import (
    Table,
    cleared,
    elements,
    subsets,
    sweep,
)
from verify.setfunctions.parts import Part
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
    monotone = supermodular = False
    """Set where the definition itself gives the property, which spares a search for violations."""

    @abstractmethod
    def value(self, chosen: Sequence[int]) -> fmpq: ...

    @abstractmethod
    def table(self) -> Table: ...

    def parts(self, table: Table) -> list[Part]:
        """The parts of which the function, whose table this is, is known to be the sum."""
        return [Part(table, table.full)]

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


class LinearProgram(Objective):
    """F(S) = max c·x subject to Ax ≤ b, x ≥ 0, and x = 0 outside S. The rows are (c, 0), then each (a, b)."""

    monotone = True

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
        optima: list[fmpq] = []
        which = np.empty(self.full + 1, np.int64)

        def fill(tableau: Tableau, taken: int, open_: int) -> None:
            """`tableau` is optimal for `taken`, and stays so with open elements that do not improve it."""
            for e in (e for e in tableau.improving() if open_ >> e & 1):
                open_ ^= 1 << e
                fill(tableau.solved(self.full ^ taken ^ 1 << e), taken | 1 << e, open_)
            which[taken | subsets(open_)] = len(optima)
            optima.append(tableau.value)

        n = len(self.names)
        low = (1 << max(n - 6, n // 2)) - 1
        for high in progress(range(0, self.full + 1, low + 1), "linear programs"):
            fill(self.origin.solved(self.full ^ high), high, low)
        scaled, common = cleared(optima)
        return Table(np.array(scaled, object)[which].tolist(), common)
