"""How good is greedy on this function? `analyze` answers exactly."""

from collections.abc import Callable, Hashable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from flint import fmpq

from verify.kernel.errors import InputError, LimitError
from verify.rationals import Number, integer
from verify.routines import table_ratios
from verify.routines.table import MAX_ELEMENTS, Array, Table
from verify.routines.table_properties import optimum
from verify.routines.table_ratios import Extreme
from verify.setfunctions import greedy, parts
from verify.setfunctions.estimates import estimate
from verify.setfunctions.kinds import Options, load
from verify.setfunctions.objectives import Objective, Tabulated
from verify.setfunctions.properties import classify
from verify.setfunctions.results import Analysis

Source: TypeAlias = str | PathLike[str] | Callable[[frozenset[Any]], Any] | Sequence[Any] | Array


def analyze(
    source: Source,
    kind: str = "table",
    *,
    k: int | None = None,
    n: int | None = None,
    names: Sequence[Hashable] | None = None,
    columns: Sequence[str | int] | None = None,
    header: bool | None = None,
    beta: Number | float | None = None,
    sigma: Number | float | None = None,
    normalize: bool = False,
    target: str | int | None = None,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
) -> Analysis:
    """The exact properties of a set function and, with a budget `k`, greedy against the optimum.

    `source` is a file of this `kind`, the same data as a list or an array, or a function that takes a
    frozenset of elements: 0, …, `n` − 1, or those in `names`. A float counts as its exact binary value. In a
    file, `columns` and `target` pick columns by name or by position from 1, and `header` says whether the
    first row is one. `beta`, `sigma` and `normalize` are the parameters of the kinds that have them. `out` is
    a folder for a certificate.

    Past 20 elements the result has greedy's run, bounds known for the kind, and estimates drawn from `seed`.
    Raises InputError for bad input and LimitError past a limit.

    >>> analyze(lambda chosen: len(chosen) ** 2, n=4, k=2).gamma
    1/4
    """
    options = Options(n, names, columns, header, beta, sigma, normalize or None, target)
    objective, notes = load(source, kind, options)
    size = len(objective.names)
    if k is not None and (k := integer(k, "k", least=1)) > size:
        raise InputError(f"k must be at most the number of elements, {size}, not {k}")
    result = Analysis(list(objective.names), k, notes=notes)
    if size > MAX_ELEMENTS:
        if out is not None:
            raise LimitError(
                f"a certificate lists the whole table, so it takes at most {MAX_ELEMENTS} elements"
            )
        _survey(objective, result, seed)
        return result
    table = objective.table()
    _measure(table, objective, result)
    if out is not None:
        from verify.setfunctions.certify import write_certificate

        title = Path(source).stem if isinstance(source, str | PathLike) else getattr(source, "__name__", "")
        result.certificate = write_certificate(table, result, title, Path(out))
    return result


def _measure(table: Table, objective: Objective, result: Analysis) -> None:
    split = objective.parts(table)
    found = classify(table, objective, split)
    result.properties, result.witnesses, result.coverage_weights = found.holds, found.witnesses, found.weights
    result.notes += found.notes
    run = []
    if result.k:
        run = greedy.greedy_run(Tabulated(table), result.k)
        result.greedy = _note_run(result, "greedy", run, table.value(sum(1 << e for e in run)))
        worst = greedy.worst_run(table, result.k)
        result.greedy_worst = _note_run(
            result, "greedy_worst", worst, table.value(sum(1 << e for e in worst))
        )
        best = optimum(table, result.k)
        result.optimum, result.attained_at["optimum"] = table.value(best), {"set": objective.named(best)}
    if not found.holds["monotone"]:
        result.notes.append(
            "α, γ, the total curvature and the guarantee are undefined: the function is not monotone."
        )
        return

    def note(name: str, extreme: Extreme) -> fmpq:
        if len(extreme.at) == 3:
            e, smaller, larger = extreme.at
            sets = {"smaller": objective.named(smaller), "larger": objective.named(larger)}
            result.attained_at[name] = {"element": objective.names[e], **sets}
        elif extreme.at:
            result.attained_at[name] = dict(
                zip(("base", "added"), map(objective.named, extreme.at), strict=True)
            )
        return extreme.value

    total, flat, sharp = table_ratios.total_curvature(table), Extreme(fmpq(0), ()), Extreme(fmpq(1), ())
    submodular, supermodular = found.holds["submodular"], found.holds["supermodular"]
    result.total_curvature = note("total_curvature", total)
    alpha = flat if supermodular else total if submodular else parts.generalized_curvature(split)
    result.alpha = note("alpha", alpha)
    result.gamma = note("gamma", sharp if submodular else parts.submodularity_ratio(split))
    if result.k:
        result.alpha_greedy = note(
            "alpha_greedy", flat if supermodular else greedy.refined_curvature(table, run)
        )
        result.gamma_greedy = note("gamma_greedy", sharp if submodular else greedy.refined_ratio(table, run))
        result.guarantee = greedy.guarantee(result.alpha, result.gamma, result.k)
        result.guarantee_greedy = greedy.guarantee(result.alpha_greedy, result.gamma_greedy, result.k)
        if table.value(0) < 0:
            result.notes.append(
                "As f(∅) < 0, the guarantees bound only f(greedy) − f(∅) against optimum − f(∅)."
            )


def _note_run(result: Analysis, name: str, run: list[int], value: fmpq) -> fmpq:
    result.attained_at[name] = {"run": [result.elements[e] for e in run]}
    return value


def _survey(objective: Objective, result: Analysis, seed: int) -> None:
    result.notes.append(
        f"Past {MAX_ELEMENTS} elements, the properties, α, γ and the optimum are not computed."
    )
    if result.k:
        run = greedy.greedy_run(objective, result.k)
        result.greedy = _note_run(result, "greedy", run, objective.value(run))
    result.bounds, result.estimates = objective.known_bounds(), estimate(objective, seed)
    if result.estimates is None:
        result.properties["monotone"] = False
        result.notes.append("α and γ are undefined: a sample shows that the function is not monotone.")
    elif result.bounds is None:
        result.notes.append("No bound on α and γ is known for this function, so there is no guarantee.")
    elif result.k:
        result.guarantee = greedy.guarantee(
            result.bounds.alpha_at_most, result.bounds.gamma_at_least, result.k
        )
