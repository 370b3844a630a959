"""Settle a claim that has no hints: by evaluation, or by grounding it and branching on a linear program."""

from collections.abc import Mapping
from contextlib import suppress

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.obligations import read_range
from verify.kernel.terms import Term
from verify.search.automatic import best, instances
from verify.search.automatic.cases import growing_sizes, size_parameters
from verify.search.automatic.deduce import deduce
from verify.search.automatic.tableau import OpenBranch
from verify.search.certify import Evidence, certify, evaluates_true

_LARGEST_SIZE = 6  # of a ground set in a counterexample, where no range is given


def find_instance(entry: Entry, domains: Mapping[str, str]) -> dict[str, str]:
    """Values, as text, that satisfy the assumptions and lie in the range."""
    found = instances.instance(entry, domains)
    if found is None:
        raise Undecided("found no values that satisfy the assumptions; give some with `example(...)`")
    return found


def ground_evidence(entry: Entry, obligation: Term) -> Evidence:
    """Evidence for an obligation that evaluation alone does not settle."""
    try:
        return deduce(entry, obligation)
    except OpenBranch as error:
        raise OpenBranch(
            str(error) or "grounding the claim leaves a case that may be a counterexample"
        ) from None


def _meet(entry: Entry, name: str, obligation: Term) -> Evidence:
    try:
        holds = evaluates_true(entry, obligation)
    except Undefined:
        raise
    except Undecided:
        return ground_evidence(entry, obligation)
    if holds:
        return "evaluate"
    if name == "instance":
        raise Undecided("the example breaks an assumption, or lies outside the range")
    raise OpenBranch(f"the {name} evaluates to False")


def _certified(entry: Entry, known: Mapping[str, Evidence], **header: object) -> Certificate:
    return certify(entry, lambda name, owed: known.get(name) or _meet(entry, name, owed), **header)


def decide(entry: Entry, domains: Mapping[str, str]) -> Certificate:
    """A certificate with whichever verdict the claim deserves. Raises Undecided."""
    values = instances.instance(entry, domains)
    if values is None:
        with suppress(OpenBranch):
            return _certified(entry, {}, verdict="vacuous", range=dict(domains))
        raise Undecided("found no values that satisfy the assumptions; give some with `example(...)`")
    header = {"verdict": "checked" if domains else "proved", "range": dict(domains), "values": values}
    if entry.claim.best is not None:
        return _with_best_constant(entry, domains, header)
    try:
        return _certified(entry, {}, **header)
    except OpenBranch as error:
        obstacle = str(error)
    ranged = read_range(entry.claim, domains)
    free = [parameter for parameter in size_parameters(entry.claim) if parameter not in ranged]
    for largest, sizes in growing_sizes(free):
        if largest > _LARGEST_SIZE:
            break
        if (found := instances.counterexample(entry, domains, sizes)) is not None:
            return _certified(entry, {}, verdict="refuted", values=found)
    raise Undecided(obstacle)


def _with_best_constant(entry: Entry, domains: Mapping[str, str], header: dict[str, object]) -> Certificate:
    claim, ranged = entry.claim, read_range(entry.claim, domains)
    found = best.extreme(claim, ranged)
    if found is None:
        raise Undecided("no constant is best: the side that it multiplies is never positive")
    header = header | {"best": str(best.constant(claim, found))}
    if (values := best.attaining(claim, ranged, found)) is not None:
        header |= {"values": values, "attained": True}

    def meet(name: str, obligation: Term) -> Evidence:
        if name == "optimal":
            return deduce(entry, obligation, lambda builder: best.approach(entry, domains, found, builder))
        if name == "statement" and found.promising:
            return deduce(entry, obligation, promising=found.promising)
        return _meet(entry, name, obligation)

    try:
        return certify(entry, meet, **header)
    except OpenBranch:
        raise Undecided(
            "no constant works: the claim fails where the side that it multiplies is not positive"
        ) from None
