"""An analysis as a claim about its table, settled by evaluation."""

import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from flint import fmpq

from verify.kernel import limits
from verify.kernel.certificate import Certificate
from verify.kernel.errors import LimitError
from verify.routines.table import Table
from verify.routines.table_properties import negative_weight
from verify.setfunctions.results import Analysis
from verify.store.checking import check_certificate
from verify.store.writing import save

MAX_WITHOUT_ROUTINE = 8
_DIGITS = 4000  # Python's parser refuses much longer integers
_LONG = 10**_DIGITS
_IN_LIBRARY = ("monotone", "submodular", "supermodular", "subadditive", "coverage")


def write_certificate(table: Table, result: Analysis, title: str, folder: Path) -> Path:
    """Check the certificate, then write it as `folder/analysis_TITLE.json`."""
    name = re.sub(r"\W", "_", f"analysis_{title}", flags=re.ASCII).rstrip("_")[:100]
    certificate = Certificate(
        id=name,
        verdict="proved",
        source=claim_text(table, result, name),
        trusted_routines=["table"] if table.n > MAX_WITHOUT_ROUTINE else [],
        evidence={"statement": "evaluate", "instance": "evaluate"},
    )
    if len(certificate.source) > limits.FILE_BYTES - 2**12:
        raise LimitError(f"the certificate would be past the limit of {limits.FILE_BYTES // 2**20} MB")
    check_certificate(certificate)
    return save(certificate, folder)


def claim_text(table: Table, result: Analysis, name: str) -> str:
    index = {element: e for e, element in enumerate(result.elements)}
    summary = "The analysis of the function f, whose values are listed by bit mask."
    if result.elements != list(range(table.n)):
        summary += f" The elements 0, 1, ... stand for {', '.join(map(str, result.elements))}."
    scale = "" if table.scale == 1 else f"{_number(table.scale)} * "
    parts = ("numerator",) if table.whole else ("numerator", "denominator")
    columns = [
        f"[{', '.join(_number(int(getattr(value, part))) for value in table.exact)}]" for part in parts
    ]
    return "\n".join(
        [
            "def column(j: Int) -> Seq[Int]:",
            f"    return [{', '.join(columns)}][j]",
            "\n",
            "def bits(S: Set) -> Int:",
            f"    return sum({[1 << e for e in range(table.n)]}[e] for e in S)",
            "\n",
            "def f(S: Set) -> Real:",
            # The evaluator remembers sums, and each half of S has few values.
            f"    mask = bits(S & ground({table.n // 2})) + bits(S - ground({table.n // 2}))",
            f"    return {scale}column(0)[mask]{'' if table.whole else ' / column(1)[mask]'}",
            "\n",
            "def gain(e: Int, S: Set) -> Real:",
            "    return f(S | {e}) - f(S)",
            "\n",
            "@claim",
            f"def {name}():",
            f"    {summary!a}",
            f"    N = ground({table.n})",
            *(f"    {line}" for line in _lines(table, result, index)),
            "",
        ]
    )


def _number(value: int | fmpq) -> str:
    if value.denominator != 1:
        return f"{_number(int(value.numerator))}/{_number(int(value.denominator))}"
    whole = int(value.numerator)
    if abs(whole) < _LONG:
        return str(whole)
    return f"({_number(whole // _LONG)} * 10**{_DIGITS} + {whole % _LONG})"


def _coverage_is_checkable(table: Table, result: Analysis) -> bool:
    """The analysis may have known the function's form. The check has only the values."""
    if not table.whole and result.properties["submodular"] and table.value(0) == 0:
        try:
            negative_weight(Table(list(table.exact * table.scale)))
        except LimitError:
            return False
    return True


def _lines(table: Table, result: Analysis, index: dict[Hashable, int]) -> Iterator[str]:
    def set_(names: Iterable[Hashable]) -> str:
        return "{" + ", ".join(str(index[name]) for name in names) + "}" if names else "set()"

    for key in ("alpha", "gamma", "total_curvature", "optimum", "guarantee"):
        if (value := getattr(result, key)) is not None:
            yield f"{key} = {_number(value)}"
    for key in _IN_LIBRARY:
        if result.properties[key] is not None and (
            key != "coverage" or _coverage_is_checkable(table, result)
        ):
            yield f"show({'' if result.properties[key] else 'not '}{key}(f, N))"
        if (witness := result.witnesses.get(key)) and witness.right:
            left, right = (
                " + ".join(f"f({set_(s)})" for s in side) for side in (witness.left, witness.right)
            )
            yield f"show({left} == {right} + {_number(witness.amount)})"

    if result.properties["monotone"]:
        yield "show(generalized_curvature_at_most(f, N, alpha), curvature_at_most(f, N, total_curvature))"
        yield "show(submodularity_ratio_at_least(f, N, gamma))"
    for key in ("alpha", "total_curvature"):
        if at := result.attained_at.get(key):
            e, smaller, larger = index[at["element"]], set_(at["smaller"]), set_(at["larger"])
            yield f"show(gain({e}, {larger}) == (1 - {key}) * gain({e}, {smaller}), gain({e}, {smaller}) > 0)"
    if at := result.attained_at.get("gamma"):
        base, added = set_(at["base"]), set_(at["added"])
        joint = f"f({set_(at['base'] + at['added'])}) - f({base})"
        yield f"show(sum(gain(e, {base}) for e in {added}) == gamma * ({joint}), {joint} > 0)"

    if k := result.k:
        sizes = f"[{k}]" if result.properties["monotone"] else f"range({k + 1})"
        yield f"show(max(f(S) for size in {sizes} for S in subsets(N, size)) == optimum)"
        for key in ("greedy", "greedy_worst"):
            run = [index[name] for name in result.attained_at[key]["run"]]
            yield f"show(greedy(f, N, {run}), f(set({run})) == {_number(getattr(result, key))})"
        if result.guarantee is not None:
            yield f"show(guarantee == gamma / {k} * sum((1 - alpha * gamma / {k}) ** i for i in range({k})))"
