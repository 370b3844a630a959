"""Homogeneous linear programs, solved by HiGHS in floats. Its answers are proposals only.

Column 0 stands for the constant 1 and is kept positive by a strict row, so that a system is feasible
exactly when some point has every strict row at 1 or more.
"""

from dataclasses import dataclass

import highspy
import numpy as np

from verify.kernel.errors import Undecided
from verify.kernel.limits import spend
from verify.search.automatic.blocks import Floats, Integers, Matrix, from_entries
from verify.search.automatic.clock import seconds_left

INFINITY = highspy.kHighsInf
Status = highspy.HighsModelStatus


class SolverFailure(Undecided):
    """HiGHS gave no answer."""


@dataclass(frozen=True)
class Outcome:
    """A point that satisfies the rows, or else the rows of an absurd combination."""

    point: Floats | None
    support: Integers


def new_solver(**options: bool | float | str) -> highspy.Highs:
    solver = highspy.Highs()
    for name, value in ({"output_flag": False, "threads": 1} | options).items():
        solver.setOptionValue(name, value)
    return solver


def add_rows(solver: highspy.Highs, matrix: Matrix, lower: Floats, upper: Floats | None = None) -> None:
    upper = np.full(len(matrix), INFINITY) if upper is None else upper
    solver.addRows(
        len(matrix), lower, upper, len(matrix.values), matrix.starts[:-1], matrix.columns, matrix.values
    )


def run(solver: highspy.Highs) -> highspy.HighsModelStatus:
    solver.setOptionValue("time_limit", solver.getRunTime() + seconds_left())
    solver.run()
    spend(solver.getNumNz() * (10 + solver.getInfo().simplex_iteration_count // 20))
    seconds_left()
    return solver.getModelStatus()


def lightest_support(matrix: Matrix, width: int, rounds: int = 1) -> Integers | None:
    """The rows of the absurd combination with the least total weight, which tends to be a short one.

    Over several rounds, early rows are preferred, and then those on columns that the last round used most.
    """
    program = Margin()
    program.add(matrix, width)
    program.solver.changeColBounds(0, -INFINITY, INFINITY)
    rows, supports = np.arange(len(matrix)), []
    costs = preference = 1 + np.sqrt(rows / len(matrix)) * (rounds > 1)
    for _ in range(rounds):
        program.bound(rows, -costs)
        if run(program.solver) != Status.kOptimal:
            break
        weights = np.abs(program.solver.getSolution().row_dual)
        supports.append(np.flatnonzero(weights > 1e-12))
        if len(supports) < rounds:
            use = np.bincount(matrix.columns, weights[matrix.owners] * np.abs(matrix.values), width)
            used = np.sort(use[use > 0])  # `np.median` would import the masked arrays
            rarity = 1 / (use / used[len(used) // 2] + 0.3)
            costs = preference * np.bincount(matrix.owners, rarity[matrix.columns], len(matrix))
    return min(supports, key=len, default=None)


class Margin:
    """Maximise the least strict row, up to 1. Rows come and go, and each solve starts from the last."""

    def __init__(self, **options: bool | float | str) -> None:
        self.solver = new_solver(**options)
        self.solver.addCol(-1.0, -INFINITY, 1.0, 0, [], [])  # the margin; the columns follow it
        self.height, self.width = 0, 0

    def add(self, matrix: Matrix, width: int) -> None:
        self.solver.addVars(new := width - self.width, np.full(new, -INFINITY), np.full(new, INFINITY))
        strict = np.flatnonzero(matrix.strict)
        columns = np.append(matrix.columns + 1, np.zeros_like(strict))
        values = np.append(matrix.values, np.full(len(strict), -1.0))
        add_rows(
            self.solver,
            from_entries(np.append(matrix.owners, strict), columns, values, matrix.strict),
            np.zeros(len(matrix)),
        )
        self.height, self.width = self.height + len(matrix), width

    def bound(self, rows: Integers, lower: float | Floats) -> None:
        """A lower bound of minus infinity switches rows off."""
        bounds = np.full(len(rows), lower), np.full(len(rows), INFINITY)
        self.solver.changeRowsBounds(len(rows), rows, *bounds)  # type: ignore[attr-defined]  # not in the stubs

    def solve(self) -> Outcome:
        if run(self.solver) != Status.kOptimal:
            self.solver.clearSolver()
            if run(self.solver) != Status.kOptimal:
                raise SolverFailure(
                    "the linear solver failed; the claim's numbers may differ too much in size"
                )
        solution = self.solver.getSolution()
        if self.solver.getObjectiveValue() < -0.5:
            return Outcome(np.array(solution.col_value[1:]), np.zeros(0, np.int64))
        return Outcome(None, np.flatnonzero(np.abs(solution.row_dual) > 1e-12))
