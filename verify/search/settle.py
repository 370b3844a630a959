"""Settle one claim, in the way that its author asked for."""

from collections.abc import Mapping

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.terms import Term
from verify.search.automatic import decide, find_instance, ground_evidence
from verify.search.certify import Evidence, certify, evaluates_true

_FAILURES = {
    "counterexample": "the counterexample breaks an assumption, or satisfies the conclusion",
    "instance": "the example breaks an assumption, or lies outside the range",
}


def settle(
    entry: Entry, ranges: Mapping[str, str] | None = None, seconds: float = float("inf")
) -> Certificate:
    """A certificate, not yet checked. `ranges` replaces the claim's own `check(...)`. Raises Undecided."""
    with budget(work=float("inf"), seconds=seconds):
        domains = dict(ranges if ranges is not None else entry.settings("check") or {})
        counterexample = entry.settings("counterexample")
        if entry.kind == "lemma":
            return certify(entry, lambda _, formula: _from_hints(entry, formula), verdict="lemma")
        if counterexample is not None:
            return certify(entry, lambda *owed: _meet(entry, *owed), verdict="refuted", values=counterexample)
        if not entry.hints:
            return decide(entry, domains)
        return certify(
            entry,
            lambda *owed: _meet(entry, *owed),
            verdict="checked" if domains else "proved",
            range=domains,
            values=find_instance(entry, domains),
        )


def _from_hints(entry: Entry, obligation: Term) -> Evidence:
    from verify.search.hints.proof import prove_from_hints

    return prove_from_hints(entry, obligation)


def _meet(entry: Entry, name: str, obligation: Term) -> Evidence:
    if entry.hints and name != "instance":
        return _from_hints(entry, obligation)
    try:
        if evaluates_true(entry, obligation):
            return "evaluate"
    except Undefined:
        raise
    except Undecided:
        return ground_evidence(entry, obligation)
    raise Undecided(_FAILURES[name])
