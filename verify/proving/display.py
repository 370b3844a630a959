"""Results as text, for the terminal and for notebooks."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from verify.proving.derivation import CONCLUSION, Derivation, WeightedSum
from verify.proving.wording import readable

if TYPE_CHECKING:
    from verify.proving.results import Result

COLOURS = {0: "#2e7d32", 1: "#c62828", 3: "#b26a00"}  # by exit code
_MOST_ROWS = 30
_MOST_ENTRIES = 64
_WIDTH = 100
_NAME_WIDTH = 40


def group(results: "Sequence[Result]", guess: str | None, full: bool) -> list[str]:
    """The lines for one claim: its result, or a table of its cases and the first that does not hold."""
    if len(results) == 1:
        return lines(results[0], full)
    counts = Counter(result.verdict for result in results)
    shares = [f"{verdict} in {count} of {len(results)} cases" for verdict, count in counts.items()]
    found = [f"{results[0].claim}: {', '.join(shares)}"]
    rows = [[*results[0].values, "verdict", "best constant" * any(r.best is not None for r in results)]]
    rows += [[*r.values.values(), r.verdict, "" if r.best is None else _best(r, "")] for r in results]
    found += _indented(_aligned(rows))
    if guess is not None:
        found.append(f"  a guess that fits this table, not proved: {guess}")
    first = {result.verdict: result for result in reversed(results) if not result.holds}
    for result in results if full else reversed(first.values()):
        found += ["", *_indented(lines(result, full))]
    warnings = dict.fromkeys(w for result in results if result.holds and not full for w in result.warnings)
    found += [f"  warning: {warning}" for warning in warnings]
    if written := [result.certificate for result in results if result.certificate]:
        found.append(f"  certificates: {len(written)} in {written[0].parent}")
    return found


def lines(result: "Result", full: bool = False) -> list[str]:
    case = ", ".join(f"{name} = {value}" for name, value in result.values.items())
    title = f"{result.claim}{f' ({case})' if case else ''}: {result.verdict}"
    if result.best is not None:
        title += f", with best constant {_best(result, ' (attained)')}"
    return [title, *_indented(list(_details(result, full)))]


def _best(result: "Result", attained: str) -> str:
    return f"{result.best}{attained if result.attained else ' (approached, not attained)'}"


def _details(result: "Result", full: bool) -> Iterator[str]:
    if result.checked is None:
        yield from (result.reason or "").splitlines()
        return
    ranges = {
        name: text for name, text in result.checked.certificate.range.items() if name not in result.values
    }
    if ranges:
        yield f"only for {', '.join(f'{name} in {text}' for name, text in ranges.items())}"
    if result.counterexample is not None:
        yield from _refutation(result, full)
    elif (proof := result.derivation) is None:
        yield "by exact evaluation"
    elif result.verdict == "vacuous":
        yield f"these assumptions cannot hold together: {'; '.join(proof.used or proof.unused)}"
        yield from _proof(proof, full)
    else:
        yield from _proof(proof, full)
        if proof.unused:
            yield f"not needed: {'; '.join(proof.unused)}"
    if result.instance and (result.attained or full):
        yield "attained at:" if result.attained else "the assumptions hold at:"
        yield from _indented(list(_values(result.instance, full)))
    if result.checked.axioms:
        yield f"axioms: {', '.join(sorted(result.checked.axioms))}"
    if result.checked.trusted_routines:
        yield f"trusted routines: {', '.join(sorted(result.checked.trusted_routines))}"
    yield from (f"warning: {warning}" for warning in result.warnings)
    if result.certificate:
        yield f"certificate: {result.certificate}"


def _refutation(result: "Result", full: bool) -> Iterator[str]:
    if result.counterexample:
        yield "counterexample:"
        yield from _indented(list(_values(result.counterexample, full)))
    if (found := result.violation) is not None:
        at = ", ".join(f"{name} = {value}" for name, value in found.at.items())
        yield f"violated{f' at {at}' if at else ''}: {found.formula}"
        yield from (f"  {side} = {value}" for side, value in found.sides)


def _values(values: dict[str, str], full: bool) -> Iterator[str]:
    for name, text in values.items():
        match ast.parse(text, mode="eval").body if text.startswith("table({") else None:
            case ast.Call(args=[ast.Dict(keys=keys, values=entries), default]):
                if len(keys) > _MOST_ENTRIES and not full:
                    yield f"{name} = a table of {len(keys)} values (--full prints it)"
                    continue
                cells = [
                    f"{name}({ast.unparse(k)}) = {_tight(v)}" for k, v in zip(keys, entries, strict=True) if k
                ]
                across = max(1, _WIDTH // (3 + max(map(len, cells), default=0)))
                rows = [cells[i : i + across] for i in range(0, len(cells), across)]
                yield from _aligned([row + [""] * (across - len(row)) for row in rows], "   ")
                if _tight(default) != "0":
                    yield f"{name} is {_tight(default)} elsewhere"
            case _:
                yield f"{name} = {text}"


def _tight(number: ast.expr) -> str:
    return ast.unparse(number).replace(" / ", "/")


def _proof(proof: Derivation, full: bool) -> Iterator[str]:
    sums = proof.sums
    if not sums:
        yield "by logic alone"
        return
    if len(sums) == 1:
        yield "this weighted sum is absurd:"
    elif full:
        yield f"the proof has {len(sums)} parts, each an absurd weighted sum of inequalities:"
    else:
        yield f"the proof has {len(sums)} parts (--full prints all); in one, this weighted sum is absurd:"
        sums = [
            max(
                sums,
                key=lambda s: (
                    any(x.name == CONCLUSION for x in s.summands),
                    min(len(s.summands), _MOST_ROWS),
                ),
            )
        ]
    for index, case in enumerate(sums):
        yield from [""] * (index > 0)
        yield from _indented(_sum(case, proof, full))


def _sum(case: WeightedSum, proof: Derivation, full: bool) -> list[str]:
    if len(case.summands) > _MOST_ROWS and not full:
        counts = Counter(summand.name for summand in case.summands)
        return [
            *_aligned([[f"{count} of", name] for name, count in counts.items()], " "),
            "(--full prints them)",
        ]
    rows = []
    for summand in case.summands:
        weight, inequality = (readable(term, proof.words) for term in (summand.weight, summand.inequality))
        name = summand.name if len(summand.name) <= _NAME_WIDTH else summand.name[: _NAME_WIDTH - 1] + "…"
        rows.append([f"({weight})" if summand.weight.op == "add" else weight, f"× [{name}]", inequality])
    return _aligned(rows, " ")


def _aligned(rows: Sequence[Sequence[str]], gap: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        gap.join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    ]


def _indented(texts: Sequence[str]) -> list[str]:
    return [f"  {text}".rstrip() for text in texts]
