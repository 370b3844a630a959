"""Exact solutions of the inequalities on a branch, recovered from what HiGHS proposes."""

from collections.abc import Iterator
from functools import reduce

import highspy
import numpy as np
from flint import fmpq, fmpz

from verify.kernel.polynomials import Monomial, Polynomial
from verify.search.automatic.blocks import Floats, Matrix, from_entries
from verify.search.automatic.programs import INFINITY, Status, add_rows, new_solver, run
from verify.search.automatic.relaxation import Relaxation
from verify.search.elimination import solve_exactly

Point = dict[Monomial, fmpq]  # its entry at () scales the others
_FEW_COLUMNS = 140
_NODES = 200


def value_at(point: Point, polynomial: Polynomial) -> fmpq:
    return sum((point[m] * coefficient for m, coefficient in polynomial.items() if m in point), fmpq(0))


def _smallest(matrix: Matrix, width: int, integral: bool) -> highspy.Highs | None:
    """Minimise the sum of absolute values, each column being the difference of two."""
    solver = new_solver(mip_max_nodes=_NODES, mip_heuristic_run_feasibility_jump=False)
    solver.addVars(2 * width, np.zeros(2 * width), np.full(2 * width, INFINITY))
    everything, costs = np.arange(2 * width), np.ones(2 * width)
    costs[0] = width
    solver.changeColsCost(2 * width, everything, costs)
    if integral:
        solver.changeColsIntegrality(2 * width, everything, np.ones(2 * width, np.uint8))
    columns, values = (
        np.append(matrix.columns, matrix.columns + width),
        np.append(matrix.values, -matrix.values),
    )
    add_rows(
        solver, from_entries(np.tile(matrix.owners, 2), columns, values, matrix.strict), matrix.strict * 1.0
    )
    run(solver)
    return solver if solver.getInfo().primal_solution_status == 2 else None


def _difference(solver: highspy.Highs, width: int) -> Floats:
    values = np.array(solver.getSolution().col_value)
    return np.asarray(values[:width] - values[width:])


def small_points(relaxation: Relaxation) -> Iterator[Point]:
    """Proposals for a solution in small numbers. The caller must test them."""
    matrix, monomials = relaxation.whole(), list(relaxation.columns)
    width = len(monomials)
    solver = _smallest(matrix, width, integral=False)
    if solver is None:
        return
    floats = _difference(solver, width)
    if np.abs(floats - floats.round()).max() > 1e-9 and width <= _FEW_COLUMNS:
        whole = _smallest(matrix, width, integral=True)
        floats = floats if whole is None else _difference(whole, width)
    if np.abs(floats - floats.round()).max() < 1e-6 and floats[0] > 0.5:
        yield {monomial: fmpq(round(x)) for monomial, x in zip(monomials, floats.tolist(), strict=True)}
    basis = solver.getBasis()
    basic = np.array([status == highspy.HighsBasisStatus.kBasic for status in basis.col_status])
    free = dict.fromkeys(m for m, kept in zip(monomials, basic[:width] | basic[width:], strict=True) if kept)
    tight = np.flatnonzero([status != highspy.HighsBasisStatus.kBasic for status in basis.row_status])
    equations = []
    for rows, i in relaxation.locate(tight):
        form, span = rows.block.polynomial(i), rows.block.matrix
        scale = max(map(abs, form.values())) / fmpq(
            *float(np.abs(span.values[span.starts[i] : span.starts[i + 1]]).max()).as_integer_ratio()
        )
        equations.append((form, scale * int(span.strict[i])))
    if (point := solve_for(equations, free)) is not None and point.get((), 0) > 0:
        yield point


def solve_for(equations: list[tuple[Polynomial, fmpq]], unknowns: dict[Monomial, None]) -> Point | None:
    """A solution in which every other monomial is zero."""
    numbers = {monomial: j for j, monomial in enumerate(unknowns)}
    solution = solve_exactly(
        [({numbers[m]: c for m, c in p.items() if m in numbers}, side) for p, side in equations]
    )
    return None if solution is None else {m: solution.get(j, fmpq(0)) for m, j in numbers.items()}


def least_ratio(relaxation: Relaxation, top: Polynomial, bottom: Polynomial) -> Point | None:
    """A point of the closure that has `bottom` at 1 and `top` at its least; None if there is no least."""
    matrix, columns = relaxation.whole(), relaxation.columns
    solver, width = new_solver(), len(columns)
    solver.addVars(width, np.full(width, -INFINITY), np.full(width, INFINITY))
    solver.changeColsCost(len(top), [columns[m] for m in top], list(map(float, top.values())))
    add_rows(solver, matrix, np.zeros(len(matrix)))
    solver.addRow(1.0, 1.0, len(bottom), [columns[m] for m in bottom], list(map(float, bottom.values())))
    if run(solver) != Status.kOptimal:
        return None
    basis, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    tight = np.flatnonzero([status != basic for status in basis.row_status[:-1]])
    equations = [(rows.block.polynomial(i), fmpq(0)) for rows, i in relaxation.locate(tight)]
    free = dict.fromkeys(m for m, status in zip(columns, basis.col_status, strict=True) if status == basic)
    return solve_for([*equations, (bottom, fmpq(1))], free)


def whole_multiple(point: Point) -> Point:
    """The same point with the constant at 1 and the rest scaled to coprime integers."""
    values = [value for monomial, value in point.items() if monomial]
    common = fmpq(
        reduce(fmpz.lcm, [v.q for v in values], fmpz(1)),
        reduce(fmpz.gcd, [v.p for v in values], fmpz(0)) or 1,
    )
    return {monomial: value * common for monomial, value in point.items()} | {(): fmpq(1)}


def is_homogeneous(relaxation: Relaxation) -> bool:
    """Whether every positive multiple of a solution is one."""
    return not any(() in rows.block.monomials for rows in relaxation.stack[1:])
