"""Decide a system of inequalities by exact pivoting, where its numbers are too close for floats."""

from collections.abc import Sequence

from flint import fmpq

from verify.kernel.limits import spend
from verify.search.elimination import solve_exactly

Form = dict[int, fmpq]


def solve_by_pivoting(rows: Sequence[tuple[Form, bool]], first: Sequence[int]) -> Form | list[int]:
    """A point with every strict row at 1 or more and no row below 0; or the rows of an absurd combination.

    Some independent rows are kept tight, beginning with `first`, and a violated row takes the place of one
    of them. Both choices take the earliest row, which is Bland's rule, so that this ends.
    """
    order = list(dict.fromkeys([*first, *range(len(rows))]))
    rank = {row: place for place, row in enumerate(order)}
    tight: list[int] = []
    for row in first:
        if _in_terms_of(rows, tight, row) is None:
            tight.append(row)
    while True:
        point = solve_exactly([(rows[i][0], fmpq(rows[i][1])) for i in tight]) or {}
        violated = next((i for i in order if _value(rows[i][0], point) < rows[i][1]), None)
        if violated is None:
            return point
        weights = _in_terms_of(rows, tight, violated)
        if weights is not None:
            leaving = min(
                (i for i, weight in weights.items() if weight > 0), key=rank.__getitem__, default=None
            )
            if leaving is None:
                return [violated, *weights]
            tight.remove(leaving)
        tight.append(violated)


def _value(form: Form, point: Form) -> fmpq:
    spend(len(form))
    return sum((c * point[j] for j, c in form.items() if j in point), fmpq(0))


def _in_terms_of(rows: Sequence[tuple[Form, bool]], others: list[int], row: int) -> Form | None:
    equations: dict[int, Form] = {j: {} for j in rows[row][0]}
    for i in others:
        for j, coefficient in rows[i][0].items():
            equations.setdefault(j, {})[i] = coefficient
    return solve_exactly([(form, rows[row][0].get(j, fmpq(0))) for j, form in equations.items()])
