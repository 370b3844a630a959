"""An exact simplex method for: maximize c·x subject to Ax ≤ b and x ≥ 0, where b ≥ 0."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError
from verify.routines.table import Array


@dataclass(frozen=True)
class Tableau:
    """A feasible dictionary. Row 0 is the objective, and the last column the right-hand side.

    The variables are numbered from 0, the slacks after them. `basic[i]` belongs to row i + 1.
    """

    cells: Array
    basic: tuple[int, ...]
    nonbasic: tuple[int, ...]

    @classmethod
    def at_origin(cls, objective: Sequence[fmpq], rows: Sequence[Sequence[fmpq]]) -> "Tableau":
        """Each row ends in its right-hand side."""
        n = len(objective)
        cells = np.array([[*(-c for c in objective), fmpq(0)], *rows], object)
        return cls(cells, tuple(range(n, n + len(rows))), tuple(range(n)))

    @property
    def value(self) -> fmpq:
        return fmpq(self.cells[0, -1])

    def improving(self) -> list[int]:
        """The variables that would raise the objective, the steepest first."""
        costs = zip(self.cells[0].tolist(), self.nonbasic, strict=False)
        return [variable for _, variable in sorted(pair for pair in costs if pair[0] < 0)]

    def solved(self, forbidden: int = 0) -> "Tableau":
        """An optimum at which the variables in the mask `forbidden`, now nonbasic, stay so."""
        tableau = self
        while entering := [variable for variable in tableau.improving() if not forbidden >> variable & 1]:
            tableau = tableau._pivot(tableau.nonbasic.index(min(entering)))  # Bland's rule never cycles
        return tableau

    def _pivot(self, column: int) -> "Tableau":
        entries = self.cells[:, column]
        bounds = [
            (self.cells[row, -1] / entries[row], variable, row)
            for row, variable in enumerate(self.basic, 1)
            if entries[row] > 0
        ]
        if not bounds:
            raise InputError("the linear program is unbounded")
        _, leaving, row = min(bounds)
        cells = self.cells.copy()
        cells[:, column], cells[row, column] = fmpq(0), fmpq(1)
        scaled = cells[row] / entries[row]
        touched = np.flatnonzero(entries != 0)
        cells[touched] -= np.outer(entries[touched], scaled)
        cells[row] = scaled
        basic, nonbasic = list(self.basic), list(self.nonbasic)
        basic[row - 1], nonbasic[column] = nonbasic[column], leaving
        return Tableau(cells, tuple(basic), tuple(nonbasic))
