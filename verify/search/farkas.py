"""Find a combination of linear rows that is absurd: HiGHS proposes it, exact elimination recovers it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from flint import fmpq

from verify.search.elimination import solve_dense, solve_exactly

_STRICTNESS = object()
_FEW_ROWS = 40  # for which FLINT is faster than sparse elimination


@dataclass(frozen=True)
class Row:
    """A linear form compared with zero. Its constant has the key ()."""

    form: Mapping[Hashable, fmpq]
    relation: Literal[">", ">=", "=="]


def absurd_combination(rows: Sequence[Row], seconds: float = float("inf")) -> dict[int, fmpq] | None:
    """Weights by row, positive except on equations, under which the rows sum to 0 > 0 or to -1 >= 0."""
    free = [row.relation == "==" for row in rows] + [False]
    support = _float_support(_columns(rows), free, seconds)
    if support is None:
        return None
    support = [j for j in support if j < len(rows)]
    weights = exact_weights([rows[j] for j in support])
    return None if weights is None else {support[j]: weight for j, weight in weights.items()}


def exact_weights(rows: Sequence[Row]) -> dict[int, fmpq] | None:
    """The absurd combination of rows that have only one, up to scale."""
    equations: dict[Hashable, dict[int, fmpq]] = {}
    for j, column in enumerate(_columns(rows)):
        for key, value in column.items():
            equations.setdefault(key, {})[j] = value
    if len(rows) <= _FEW_ROWS and len(equations) <= 2 * _FEW_ROWS:
        weights = solve_dense([(form, fmpq(key is _STRICTNESS)) for key, form in equations.items()])
    else:
        distinct = {(*form.items(), key is _STRICTNESS): form for key, form in equations.items()}
        weights = solve_exactly([(form, fmpq(key[-1] is True)) for key, form in distinct.items()])
    if weights is None or any(
        w < 0 and (j == len(rows) or rows[j].relation != "==") for j, w in weights.items()
    ):
        return None
    return {j: weights[j] for j in sorted(weights) if j < len(rows)}


def _columns(rows: Sequence[Row]) -> list[Mapping[Hashable, fmpq]]:
    """The rows and 1 > 0, each with its share of strictness."""
    columns = [{**row.form, _STRICTNESS: fmpq(1)} if row.relation == ">" else row.form for row in rows]
    return [*columns, {(): fmpq(1), _STRICTNESS: fmpq(1)}]


def _float_support(
    columns: Sequence[Mapping[Hashable, fmpq]], free: Sequence[bool], seconds: float
) -> list[int] | None:
    import highspy

    keys: dict[Hashable, int] = {_STRICTNESS: 0}
    starts, indices, values = [0], [], []
    for column in columns:
        largest = max(map(abs, column.values()), default=1)
        indices += [keys.setdefault(key, len(keys)) for key in column]
        values += [float(value / largest) for value in column.values()]
        starts.append(len(indices))
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(columns), len(keys)
    lp.col_cost_ = [0.0 if is_free else 1.0 for is_free in free]
    lp.col_lower_ = [-highspy.kHighsInf if is_free else 0.0 for is_free in free]
    lp.col_upper_ = [highspy.kHighsInf] * len(columns)
    lp.row_lower_ = lp.row_upper_ = [1.0] + [0.0] * (len(keys) - 1)
    lp.a_matrix_.start_, lp.a_matrix_.index_, lp.a_matrix_.value_ = starts, indices, values
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("time_limit", seconds)
    solver.passModel(lp)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, value in enumerate(solver.getSolution().col_value) if abs(value) > 1e-12]
