"""When a certificate is accepted: its own steps check, and so does every lemma that it cites.

The two halves are apart, so that certificates can be checked in any order and on any process.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from verify.claimfiles.loading import Entry, packaged_entry
from verify.kernel.certificate import Certificate
from verify.kernel.checker import Checked, check, claim_of
from verify.kernel.claims import Claim
from verify.kernel.errors import InputError, Rejected, VerifyError
from verify.kernel.limits import budget
from verify.kernel.obligations import obligations


@dataclass(eq=False)
class Outcome:
    """What became of one certificate. It is accepted if there is no `error`."""

    id: str
    path: Path | None = None  # the file that holds it, perhaps in a bundle
    certificate: Certificate | None = None
    error: VerifyError | None = None
    lemmas: dict[str, "Outcome"] = field(default_factory=dict, repr=False)
    axioms: frozenset[str] = frozenset()  # with those of its lemmas
    trusted_routines: frozenset[str] = frozenset()  # likewise

    @property
    def accepted(self) -> Certificate:
        """The certificate, if it is accepted; otherwise this raises the error."""
        if self.error or not self.certificate:
            raise self.error or Rejected("no such certificate")
        return self.certificate

    @property
    def source(self) -> str:
        """The text of the accepted claim. For a catalogue id it is the package's, not the file's."""
        certificate = self.accepted
        return (
            source_for(packaged_entry(self.id), certificate) if in_catalogue(self.id) else certificate.source
        )

    @cached_property
    def checked(self) -> Checked:
        """The kernel's view, with `source` as its text. It raises the error, if there is one."""
        certificate = replace(self.accepted, source=self.source)
        with budget():
            return Checked(certificate, claim_of(certificate), self.axioms, self.trusted_routines)

    def as_json(self) -> dict[str, Any]:
        found = Certificate(id=self.id, verdict="undecided", source="") if self.error else self.accepted
        refuted = found.verdict == "refuted"
        return {
            "id": self.id,
            "verdict": found.verdict,
            "reason": self.error and str(self.error),
            "range": found.range or None,
            "counterexample": found.values if refuted else None,
            "instance": found.values if found.verdict in ("proved", "checked") else None,
            "best": found.best or None,
            "attained": found.attained if found.best else None,
            "axioms": sorted(self.axioms),
            "lemmas": found.lemmas,
            "trusted_routines": sorted(self.trusted_routines),
            "certificate": str(self.path) if self.path and self.path.exists() else None,
        }


def in_catalogue(claim_id: str) -> bool:
    return "." in claim_id


def source_for(entry: Entry, certificate: Certificate) -> str:
    """The text of `entry`, with the definitions that the certificate's range and values use."""
    return entry.source(*certificate.range.values(), *certificate.values.values())


def require_settles(certificate: Certificate, entry: Entry) -> None:
    """Raise Rejected unless a certificate is about the claim of `entry`."""
    try:
        with budget():
            claim = claim_of(certificate)
            if claim.kind != entry.kind or claim.statement is not entry.claim.statement:
                raise Rejected(f"its statement is not that of `{entry.name}` in {entry.file.label}")
            # The range and the values may call definitions that the statement does not.
            if obligations(claim, certificate) != obligations(entry.claim, certificate):
                raise Rejected(f"its range or values mean something else in {entry.file.label}")
    except InputError as error:
        raise Rejected(str(error)) from None


def require_current(certificate: Certificate, entry: Entry) -> None:
    """`require_settles`, but quick for a certificate that holds the very text of the entry."""
    if certificate.source != source_for(entry, certificate):
        require_settles(certificate, entry)


def check_steps(certificate: Certificate, claim_of_lemma: Callable[[str], Claim]) -> None:
    """Check a certificate on the supposition that its lemmas hold. `inherit` discharges that."""

    def supposed(lemma_id: str) -> Checked:
        stand_in = Certificate(id=lemma_id, verdict="lemma", source="")
        return Checked(stand_in, claim_of_lemma(lemma_id), frozenset(), frozenset())

    try:
        with budget(work=float("inf")):
            if not in_catalogue(certificate.id):
                check(certificate, supposed)
                return
            require_current(certificate, entry := packaged_entry(certificate.id))
            check(certificate, supposed, entry.claim)
    except InputError as error:
        raise Rejected(str(error)) from None


def packaged_claim(claim_id: str) -> Claim:
    return packaged_entry(claim_id).claim


def inherit(outcome: Outcome, lemmas: Mapping[str, Outcome]) -> None:
    """Complete an outcome from those of its lemmas, which must be complete."""
    if outcome.error or not outcome.certificate:
        return
    for name in outcome.certificate.lemmas:
        lemma = lemmas[name]
        if lemma.error:
            cause = "" if str(lemma.error).startswith("it rests on") else f"it rests on {name}: "
            kind = Rejected if isinstance(lemma.error, InputError) else type(lemma.error)
            outcome.error = kind(f"{cause}{lemma.error}")
            return
        if lemma.accepted.verdict not in ("proved", "lemma"):
            outcome.error = Rejected(f"it rests on {name}, which is {lemma.accepted.verdict}, not proved")
            return
    cited = [lemmas[name] for name in outcome.certificate.lemmas]
    outcome.axioms = frozenset(outcome.certificate.axioms).union(*(lemma.axioms for lemma in cited))
    outcome.trusted_routines = frozenset(outcome.certificate.trusted_routines).union(
        *(lemma.trusted_routines for lemma in cited)
    )
    if in_catalogue(outcome.id) and outcome.certificate.verdict == "proved" and outcome.trusted_routines:
        outcome.error = Rejected("a trusted routine cannot support `proved` in the catalogue")


def cycle_error(ids: list[str]) -> Rejected:
    return Rejected(f"a cycle of lemmas: {' → '.join(ids)}")
