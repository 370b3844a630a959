"""Settle a claim that has no hints."""

from collections.abc import Mapping

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import Undecided
from verify.kernel.terms import Term
from verify.search.certify import Evidence, certify, evaluates_true


def find_instance(entry: Entry, domains: Mapping[str, str]) -> dict[str, str]:
    """Values, as text, that satisfy the assumptions and lie in the range."""
    given = entry.settings("example") or {}
    if set(given) != set(entry.claim.parameters):
        raise Undecided("give every parameter a value with `example(...)`")
    return given


def ground_evidence(entry: Entry, obligation: Term) -> Evidence:
    """Evidence for an obligation that evaluation alone does not settle."""
    raise Undecided("evaluation does not settle this claim")


def decide(entry: Entry, domains: Mapping[str, str]) -> Certificate:
    def meet(name: str, obligation: Term) -> Evidence:
        if not evaluates_true(entry, obligation):
            raise Undecided(f"the {name} evaluates to False")
        return "evaluate"

    verdict = "checked" if domains else "proved"
    return certify(entry, meet, verdict=verdict, range=dict(domains), values=find_instance(entry, domains))
