"""From a proposed verdict to a whole certificate: find evidence for each obligation that it entails."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from verify.claimfiles.loading import Entry, packaged_entry
from verify.kernel.certificate import Certificate
from verify.kernel.checker import goal_of
from verify.kernel.claims import axioms
from verify.kernel.evaluate import Evaluator
from verify.kernel.obligations import obligations
from verify.kernel.routines import stand_ins
from verify.kernel.terms import Term
from verify.search.builder import Builder

Evidence = str | dict[str, Any]


def lemma_entry(entry: Entry, lemma_id: str) -> Entry:
    """The lemma that a proof in the file of `entry` means by an id."""
    return packaged_entry(lemma_id) if "." in lemma_id else entry.file.entries[lemma_id]


def start_deduction(entry: Entry, obligation: Term, unroll: bool) -> Builder:
    def statements(kind: str, name: str) -> Term:
        return (axioms()[name]() if kind == "axiom" else lemma_entry(entry, name).claim).statement

    return Builder(goal_of(entry.claim, obligation), statements, unroll)


def routines_of(entry: Entry) -> list[str]:
    return sorted(
        entry.file.text_of(name).strip("\"'") for call in entry.directives("routine") for name in call.args
    )


def evaluates_true(entry: Entry, obligation: Term) -> bool:
    """Raises Undecided where evaluation cannot tell."""
    return bool(Evaluator(stand_ins(routines_of(entry)))(obligation))


def certify(entry: Entry, meet: Callable[[str, Term], Evidence], **header: Any) -> Certificate:
    """`header` holds the verdict, and the range, values and best constant that go with it."""
    texts = [*header.get("range", {}).values(), *header.get("values", {}).values()]
    draft = Certificate(
        id=entry.id, source=entry.source(*texts), trusted_routines=routines_of(entry), **header
    )
    evidence = {name: meet(name, formula) for name, formula in obligations(entry.claim, draft).items()}
    steps = [step for found in evidence.values() if isinstance(found, dict) for step in found["steps"]]
    used = {kind: sorted({step[1] for step in steps if step[0] == kind}) for kind in ("axiom", "lemma")}
    return replace(draft, evidence=evidence, axioms=used["axiom"], lemmas=used["lemma"])
