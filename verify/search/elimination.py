"""Exact solution of sparse linear equations."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mat

from verify.kernel.limits import spend

_DENSE = 12  # once no equation is shorter, FLINT takes over
Equation = tuple[Mapping[int, fmpq], fmpq]  # coefficients by unknown, and the right side


def solve_exactly(equations: Sequence[Equation]) -> dict[int, fmpq] | None:
    """The non-zero entries of one solution, if there is any. Unknowns that are left free are zero.

    The shortest equation goes first, solved for its rarest unknown, so that the rest stay sparse.
    """
    forms = [{j: value for j, value in form.items() if value} for form, _ in equations]
    sides = [side for _, side in equations]
    users: dict[int, set[int]] = defaultdict(set)
    for i, form in enumerate(forms):
        for j in form:
            users[j].add(i)
    waiting = [(len(form), i) for i, form in enumerate(forms)]
    heapq.heapify(waiting)
    pivots: dict[int, int] = {}  # equation to unknown
    while waiting:
        length, i = heapq.heappop(waiting)
        form = forms[i]
        if i in pivots or length != len(form):
            continue
        if not form:
            if sides[i]:
                return None
            continue
        if length > _DENSE:
            remaining = [(forms[k], sides[k]) for k in range(len(forms)) if k not in pivots]
            return _substituted(solve_dense(remaining), pivots, forms, sides)
        pivot = pivots[i] = min(form, key=lambda j: (len(users[j]), j))
        for j in form:
            users[j].remove(i)
        spend(10 * len(form) * len(users[pivot]))
        for k in list(users[pivot]):
            other = forms[k]
            factor = other[pivot] / form[pivot]
            sides[k] -= factor * sides[i]
            for j, value in form.items():
                if rest := other.get(j, 0) - factor * value:
                    other[j] = rest
                    users[j].add(k)
                else:
                    del other[j]
                    users[j].remove(k)
            heapq.heappush(waiting, (len(other), k))
    return _substituted({}, pivots, forms, sides)


def solve_dense(equations: Sequence[Equation]) -> dict[int, fmpq] | None:
    """As `solve_exactly`, by FLINT's row reduction."""
    unknowns = sorted({j for form, _ in equations for j in form})
    spend(len(unknowns) * len(equations))
    places, matrix = (
        {j: place for place, j in enumerate(unknowns)},
        fmpq_mat(len(equations), len(unknowns) + 1),
    )
    for i, (form, side) in enumerate(equations):
        matrix[i, len(unknowns)] = side
        for j, value in form.items():
            matrix[i, places[j]] = value
    reduced, rank = matrix.rref()
    solution, column = {}, 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        if column == len(unknowns):
            return None
        if value := reduced[row, len(unknowns)]:
            solution[unknowns[column]] = value
    return solution


def _substituted(
    solution: dict[int, fmpq] | None, pivots: dict[int, int], forms: list[dict[int, fmpq]], sides: list[fmpq]
) -> dict[int, fmpq] | None:
    """Extend a solution of the remaining equations to the unknowns that were eliminated."""
    if solution is None:
        return None
    for i, pivot in reversed(pivots.items()):
        if rest := sides[i] - sum(value * solution[j] for j, value in forms[i].items() if j in solution):
            solution[pivot] = rest / forms[i][pivot]
    return solution
