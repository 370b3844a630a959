"""A proof as weighted sums of named inequalities, laid out."""

from collections import Counter
from dataclasses import dataclass, replace

from verify.claimfiles.printing import sides
from verify.export.boxes import Box, fenced, row, sign
from verify.export.layout import Layout, Level
from verify.kernel.limits import budget
from verify.kernel.notation import ZERO
from verify.kernel.terms import Term, make
from verify.proving.derivation import derivation
from verify.store.acceptance import Outcome

MOST_INEQUALITIES = 60
"""In all the cases of a proof together. Past this, they are only counted by name."""


@dataclass(frozen=True)
class Line:
    weight: Box
    inequality: Box
    name: str


@dataclass(frozen=True)
class Argument:
    """Each of the `sums` adds up to an absurdity. A long proof has only its `counts`, by name."""

    cases: int
    sums: list[list[Line]]
    counts: dict[str, int]
    unused: list[str]  # assumptions, as written


def argument(outcome: Outcome) -> Argument | None:
    """None for a refutation, a lemma, or a proof with no arithmetic step."""
    checked = outcome.checked
    lemmas = [lemma.accepted for lemma in outcome.lemmas.values()]
    proof = derivation(replace(checked, certificate=replace(checked.certificate, bundle=lemmas)))
    if proof is None or not proof.sums:
        return None
    summands = [summand for case in proof.sums for summand in case.summands]
    counts, sums = Counter(summand.name for summand in summands), []
    for case in proof.sums if len(summands) <= MOST_INEQUALITIES else ():
        layout = Layout()
        leaves = {leaf for summand in case.summands for leaf in summand.weight.free | summand.inequality.free}
        with budget():
            parameters = {name: layout.name(p, name) for name, p in checked.claim.parameters.items()}
            for leaf in sorted(
                leaves, key=Term.order
            ):  # a witness is written as the parameter that it stands for
                if leaf in proof.names:
                    layout.names[leaf] = parameters[proof.names[leaf]]
                else:
                    layout.name(leaf, leaf.data.args[0].data[0] or "w")
            sums.append(
                [
                    Line(
                        layout(s.weight, Level.SIGNED),
                        fenced(_inequality(s.inequality, layout), "[]"),
                        s.name,
                    )
                    for s in case.summands
                ]
            )
    return Argument(len(proof.sums), sums, dict(counts), proof.unused)


def _inequality(formula: Term, layout: Layout) -> Box:
    """All face one way, so that a reader can add them up."""
    denied = formula.op == "not"
    comparison = formula.args[0] if denied else formula
    if comparison.op == "eq" and not denied:
        comparison, relation = make("le", ZERO, comparison.args[0]), "="
    elif comparison.op == "le":
        relation = "<" if denied else "≤"
    else:
        return layout(formula)
    left, right = (layout(side, Level.MOD) for side in sides(comparison)[:: -1 if denied else 1])
    return Box("flow", (left, row(sign(relation), right)))
