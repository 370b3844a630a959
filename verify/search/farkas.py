"""Find a combination of linear rows that is absurd: HiGHS proposes it, exact elimination recovers it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from flint import fmpq, fmpq_mat

_STRICTNESS = object()


@dataclass(frozen=True)
class Row:
    """A linear form compared with zero. Its constant has the key ()."""

    form: Mapping[Hashable, fmpq]
    relation: Literal[">", ">=", "=="]


def absurd_combination(rows: Sequence[Row]) -> dict[int, fmpq] | None:
    """Weights by row, positive except on equations, under which the rows sum to 0 > 0 or to -1 >= 0."""
    columns = [{**row.form, _STRICTNESS: fmpq(1)} if row.relation == ">" else row.form for row in rows]
    columns.append({(): fmpq(1), _STRICTNESS: fmpq(1)})  # 1 > 0
    free = [row.relation == "==" for row in rows] + [False]
    support = _float_support(columns, free)
    weights = None if support is None else _solve([columns[j] for j in support])
    if support is None or weights is None:
        return None
    found = {j: weight for j, weight in zip(support, weights, strict=True) if weight}
    if any(weight < 0 and not free[j] for j, weight in found.items()):
        return None
    return {j: weight for j, weight in found.items() if j < len(rows)}


def _float_support(columns: Sequence[Mapping[Hashable, fmpq]], free: Sequence[bool]) -> list[int] | None:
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
    solver.passModel(lp)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    return [j for j, value in enumerate(solver.getSolution().col_value) if abs(value) > 1e-12]


def _solve(columns: Sequence[Mapping[Hashable, fmpq]]) -> list[fmpq] | None:
    """Weights under which the columns sum to one unit of strictness and nothing else."""
    keys = list(dict.fromkeys([_STRICTNESS, *(key for column in columns for key in column)]))
    entries = [[column.get(key, 0) for column in columns] + [int(key is _STRICTNESS)] for key in keys]
    reduced, rank = fmpq_mat(entries).rref()
    weights = [fmpq(0)] * len(columns)
    for row in reduced.tolist()[:rank]:
        pivot = next(j for j, value in enumerate(row) if value)
        if pivot == len(columns):
            return None
        weights[pivot] = row[-1]
    return weights
