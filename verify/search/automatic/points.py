"""Exact solutions of the inequalities on a branch, recovered from what HiGHS proposes."""

from collections.abc import Iterable, Iterator

import highspy
import numpy as np
from flint import fmpq

from verify.kernel.polynomials import Monomial, Polynomial, content
from verify.search.automatic.blocks import Floats, Matrix, from_entries
from verify.search.automatic.programs import INFINITY, Status, add_rows, new_solver, run
from verify.search.automatic.relaxation import Relaxation, Rows
from verify.search.elimination import solve_exactly

Point = dict[Monomial, fmpq]  # its entry at () scales the others
_FEW_COLUMNS = 140  # for an integer program
_SMALL_ENTRY = 1000
_NODES = 200
_BASIC = highspy.HighsBasisStatus.kBasic


def value_at(point: Point, polynomial: Polynomial) -> fmpq:
    return sum((point[m] * coefficient for m, coefficient in polynomial.items() if m in point), fmpq(0))


class _System:
    """The rows in force, reduced by symmetry where they are many."""

    def __init__(self, relaxation: Relaxation) -> None:
        self.relaxation, self.reduced = relaxation, relaxation.reduced()
        self.columns = dict(zip(relaxation.columns, self.reduced.columns.tolist(), strict=True))
        self.method = "ipm" if relaxation.is_large else "choose"

    def form(self, polynomial: Polynomial) -> dict[int, fmpq]:
        form: dict[int, fmpq] = {}
        for monomial, coefficient in polynomial.items():
            form[self.columns[monomial]] = form.get(self.columns[monomial], fmpq(0)) + coefficient
        return form

    def vertex(
        self, basis: highspy.HighsBasis, margins: bool, *more: tuple[dict[int, fmpq], fmpq]
    ) -> Point | None:
        """The exact solution of a basis. With `margins`, a tight strict row is 1 as the matrix scales it."""
        width, height = self.reduced.width, len(self.reduced.matrix)
        free = {j % width for j, status in enumerate(basis.col_status) if status == _BASIC}
        tight = np.flatnonzero([status != _BASIC for status in basis.row_status[:height]])
        equations = list(more)
        for rows, i in self.relaxation.locate(self.reduced.rows[tight]):
            margin = margins and rows.block.matrix.strict[i]
            equations.append(
                (self.form(rows.block.polynomial(i)), 1 / rows.block.scale if margin else fmpq(0))
            )
        solution = solve_exactly(
            [({j: c for j, c in form.items() if j in free}, side) for form, side in equations]
        )
        return None if solution is None else {m: solution.get(j, fmpq(0)) for m, j in self.columns.items()}


def _smallest(matrix: Matrix, width: int, method: str) -> highspy.Highs | None:
    """Minimise the sum of absolute values, each column being the difference of two."""
    solver = new_solver(solver=method) if method else new_solver(mip_max_nodes=_NODES)
    solver.addVars(2 * width, np.zeros(2 * width), np.full(2 * width, INFINITY))
    everything, costs = np.arange(2 * width), np.ones(2 * width)
    costs[0] = width
    solver.changeColsCost(2 * width, everything, costs)
    if not method:
        solver.changeColsIntegrality(2 * width, everything, np.ones(2 * width, np.uint8))
    columns, values = (
        np.append(matrix.columns, matrix.columns + width),
        np.append(matrix.values, -matrix.values),
    )
    add_rows(
        solver,
        from_entries(np.tile(matrix.owners, 2), columns, values, matrix.strict),
        matrix.strict.astype(np.float64),
    )
    run(solver)
    return solver if solver.getInfo().primal_solution_status == highspy.kSolutionStatusFeasible else None


def _integers(solver: highspy.Highs | None) -> Floats | None:
    """Its solution, if that is in integers."""
    if solver is None:
        return None
    positive, negative = np.split(np.array(solver.getSolution().col_value), 2)
    values = positive - negative
    return values.round() if np.abs(values - values.round()).max() < 1e-6 and values[0] > 0.5 else None


def small_points(relaxation: Relaxation, integers: bool = True) -> Iterator[Point]:
    """Solutions, the first in small numbers if HiGHS finds such."""
    if not relaxation.is_delicate:
        yield from _proposals(relaxation, integers)
        return
    proposals = [*_proposals(relaxation, integers=False), *filter(None, [relaxation.exact])]
    places = relaxation.locate(np.arange(len(relaxation.whole())))
    rows = [(r.block.polynomial(i), r.block.matrix.strict[i]) for r, i in places]
    for point in proposals:
        if all(
            value > 0 or (value == 0 and not strict) for p, strict in rows for value in [value_at(point, p)]
        ):
            yield point
    if isinstance(found := relaxation.solve_exactly(), dict):
        yield found


def _proposals(relaxation: Relaxation, integers: bool) -> Iterator[Point]:
    system = _System(relaxation)
    matrix, width = system.reduced.matrix, system.reduced.width
    if (solver := _smallest(matrix, width, system.method)) is None:
        return
    whole = _integers(solver)
    if whole is None and integers and width <= _FEW_COLUMNS and np.abs(matrix.values).max() <= _SMALL_ENTRY:
        whole = _integers(_smallest(matrix, width, method=""))
    if whole is not None:
        yield {monomial: fmpq(int(whole[j])) for monomial, j in system.columns.items()}
    if (point := system.vertex(solver.getBasis(), True)) is not None and point[()] > 0:
        yield point


def least_ratio(relaxation: Relaxation, top: Polynomial, bottom: Polynomial) -> Point | None:
    """A point of the closure that has `bottom` at 1 and `top` at its least; None if there is none."""
    system = _System(relaxation)
    matrix, width = system.reduced.matrix, system.reduced.width
    solver, cost, unit = new_solver(solver=system.method), system.form(top), system.form(bottom)
    solver.addVars(width, np.full(width, -INFINITY), np.full(width, INFINITY))
    solver.changeColsCost(len(cost), list(cost), list(map(float, cost.values())))
    add_rows(solver, matrix, np.zeros(len(matrix)))
    solver.addRow(1.0, 1.0, len(unit), list(unit), list(map(float, unit.values())))
    if run(solver) != Status.kOptimal:
        return None
    if relaxation.is_large:
        binding = np.flatnonzero(np.abs(solver.getSolution().row_dual[:-1]) > 1e-12)
        relaxation.remember(np.concatenate([[0], *map(system.reduced.orbit, binding.tolist())]))
    return system.vertex(solver.getBasis(), False, (unit, fmpq(1)))


def whole_multiple(point: Point) -> Point:
    """The same point with the constant at 1 and the rest scaled to coprime integers."""
    divisor = content(point) or 1
    return {monomial: value / divisor for monomial, value in point.items()} | {(): fmpq(1)}


def is_homogeneous(stack: Iterable[Rows]) -> bool:
    """Whether every positive multiple of a solution is one."""
    return not any(() in rows.block.monomials for rows in stack if rows.source is not None)
