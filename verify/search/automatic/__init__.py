"""Settle a claim that has no hints: by evaluation, or by grounding it and branching on a linear program.

The solvers load on first use, so that a claim with hints and a full example never waits for them.
"""

from collections.abc import Mapping

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import Undecided
from verify.kernel.terms import Term
from verify.search.certify import Evidence

NO_INSTANCE = "found no values that satisfy the assumptions; give some with `example(...)`"


def find_instance(entry: Entry, domains: Mapping[str, str]) -> dict[str, str]:
    """Values, as text, that satisfy the assumptions and lie in the range."""
    given = entry.settings("example") or {}
    if set(given) == set(entry.claim.parameters):
        return given
    from verify.search.automatic.instances import instance

    found = instance(entry, domains)
    if found is None:
        raise Undecided(NO_INSTANCE)
    return found


def ground_evidence(entry: Entry, obligation: Term) -> Evidence:
    """Evidence for an obligation that evaluation alone does not settle."""
    from verify.search.automatic.deduce import deduce

    return deduce(entry, obligation)


def decide(entry: Entry, domains: Mapping[str, str]) -> Certificate:
    """A certificate with whichever verdict the claim deserves. Raises Undecided."""
    from verify.search.automatic.verdicts import Decision

    return Decision(entry, dict(domains)).certificate()
