"""The checker: it derives a certificate's obligations from the claim's text, and checks the evidence."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from verify.kernel import limits
from verify.kernel.certificate import Certificate
from verify.kernel.claims import Claim, axioms, read_module
from verify.kernel.deduction import Deduction, Statements
from verify.kernel.definedness import defined_and_true
from verify.kernel.errors import InputError, Rejected, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.notation import FALSE
from verify.kernel.obligations import closure, obligations, read_range
from verify.kernel.routines import stand_ins
from verify.kernel.terms import Term


@dataclass(frozen=True, eq=False)
class Checked:
    """An accepted certificate. The axioms and routines include those of its lemmas."""

    certificate: Certificate
    claim: Claim
    axioms: frozenset[str]
    trusted_routines: frozenset[str]


def claim_of(certificate: Certificate) -> Claim:
    """The one claim in a certificate's source."""
    return _only_claim(certificate.source, certificate.id.rpartition(".")[2])


@lru_cache(maxsize=1)
def _only_claim(source: str, name: str) -> Claim:
    module = read_module(source, "source")
    if list(module.claims) != [name]:
        raise Rejected("the source must hold one claim, named as the id ends")
    return module.claims[name]()


def goal_of(claim: Claim, obligation: Term) -> Term:
    """What a deduction must prove to meet an obligation."""
    return obligation if claim.kind == "lemma" else defined_and_true(obligation)


def check(certificate: Certificate, lemma: Callable[[str], Checked], claim: Claim | None = None) -> Checked:
    """Accept a certificate or raise Rejected. `lemma` gives the already accepted certificate of an id.

    A caller that has the claim from a text of its own passes it; the certificate's source is then not read.
    """
    lemmas = {name: lemma(name) for name in certificate.lemmas}
    used: dict[str, set[str]] = {"axiom": set(), "lemma": set()}

    def statements(kind: str, name: str) -> Term:
        used[kind].add(name)
        if kind == "axiom" and name in axioms():
            return axioms()[name]().statement
        if kind == "lemma" and name in lemmas:
            found = lemmas[name]
            if found.certificate.verdict in ("proved", "lemma") and found.claim.best is None:
                return found.claim.statement
        raise Rejected(f"{name!r:.80} is no {kind} that this proof may use")

    try:
        with budget(), budget(*_allowance(certificate)):
            claim = claim or claim_of(certificate)
            evaluate = Evaluator(stand_ins(certificate.trusted_routines))
            owed = obligations(claim, certificate)
            if set(certificate.evidence) != set(owed):
                raise Rejected(f"the evidence must be for exactly: {', '.join(owed)}")
            if certificate.verdict == "vacuous" and evaluate(_no_case(claim, certificate)):
                raise Rejected("the range is empty")
            for name, obligation in owed.items():
                try:
                    _meet(claim, obligation, certificate.evidence[name], evaluate, statements)
                except (Rejected, Undecided) as error:
                    raise Rejected(f"{name}: {error}") from None
    except (InputError, Undecided) as error:
        raise Rejected(str(error)) from None
    if (sorted(used["axiom"]), sorted(used["lemma"])) != (certificate.axioms, certificate.lemmas):
        raise Rejected("the axioms and lemmas that it lists are not those that it uses")
    return Checked(
        certificate,
        claim,
        frozenset(certificate.axioms).union(*(found.axioms for found in lemmas.values())),
        frozenset(certificate.trusted_routines).union(*(found.trusted_routines for found in lemmas.values())),
    )


def _allowance(certificate: Certificate) -> tuple[int, float]:
    """Its work and seconds. They grow with its size, so that a short file is soon refused."""
    parts = [certificate.source, certificate.range, certificate.values, certificate.evidence]
    work = limits.BASE_WORK + limits.BYTE_WORK * len(json.dumps(parts, separators=(",", ":")))
    work = limits.WORK if certificate.trusted_routines else min(work, limits.WORK)
    return work, work * limits.UNIT_SECONDS


def _no_case(claim: Claim, certificate: Certificate) -> Term:
    return closure(FALSE, read_range(claim, certificate.range), [])


def _meet(claim: Claim, obligation: Term, evidence: Any, evaluate: Evaluator, statements: Statements) -> None:
    match evidence:
        case "evaluate":
            if not evaluate(obligation):
                raise Rejected("it evaluates to False")
        case {"unroll": bool(unroll), "steps": list(steps), **others} if not others:
            Deduction(goal_of(claim, obligation), statements, unroll).check(steps)
        case _:
            raise Rejected("the evidence is malformed")
