"""Bring one certificate up to date. Only its lemmas' statements are needed, so any process can do it."""

from dataclasses import dataclass, replace
from pathlib import Path

from verify.catalogue.statements import is_open
from verify.claimfiles.loading import Entry, packaged_entry
from verify.kernel.certificate import Certificate, load, loads
from verify.kernel.claims import Claim
from verify.kernel.errors import LimitError, Rejected, Undecided, VerifyError
from verify.kernel.limits import FILE_BYTES
from verify.store.acceptance import Outcome, check_steps
from verify.store.writing import dumps, write_whole


@dataclass(frozen=True)
class Renewal:
    id: str
    folder: Path
    keep: bool  # a stored certificate will do, if it is current and checks
    search: bool
    seconds: float


def renew(task: Renewal) -> tuple[Outcome, bool]:
    """The outcome of its own steps, without the evidence, and whether the certificate is new."""
    path = task.folder / f"{task.id}.json"
    try:
        entry = packaged_entry(task.id)
        certificate = _stored(entry, path, task.search) if task.keep else None
        is_new = certificate is None
        certificate = certificate or _searched(entry, path, task.seconds)
    except VerifyError as error:
        return Outcome(task.id, path, error=error), False
    return Outcome(task.id, path, replace(certificate, evidence={})), is_new


def _stored(entry: Entry, path: Path, replaceable: bool) -> Certificate | None:
    try:
        certificate = load(path)
        if fault := _staleness(entry, certificate):
            raise Rejected(f"stale: {fault}")
        check_steps(certificate, _citable)
    except VerifyError:
        if replaceable:
            return None
        raise
    return certificate


def _staleness(entry: Entry, certificate: Certificate) -> str:
    """Why a certificate does not answer what the claim's proof block now asks, if it does not."""
    if certificate.id != entry.id:
        return f"the file holds {certificate.id}"
    if certificate.bundle:
        return "it bundles its lemmas"
    if certificate.trusted_routines and not entry.directives("routine"):
        return "it rests on a routine that the claim no longer names"
    if entry.kind == "lemma":
        return ""
    if (values := entry.settings("counterexample")) is not None:
        same = certificate.verdict == "refuted" and certificate.values == values
        return "" if same else "it does not hold the claim's `counterexample(...)`"
    evaluated = certificate.evidence.get("statement") == "evaluate"
    if entry.hints and (evaluated or certificate.verdict in ("refuted", "vacuous")):
        return "the claim now has a proof"
    if certificate.verdict != "refuted" and certificate.range != (entry.settings("check") or {}):
        return "its range is not that of the claim's `check(...)`"
    return ""


def _searched(entry: Entry, path: Path, seconds: float) -> Certificate:
    from verify.search.settle import settle

    try:
        text = dumps(settle(entry, seconds=seconds))
    except VerifyError:
        raise
    except Exception as error:  # search is untrusted: a fault in it costs one claim, not the run
        raise Undecided(f"the search failed with {error!r:.200}") from error
    if len(text) > FILE_BYTES:
        raise LimitError(f"its certificate is past the limit of {FILE_BYTES} bytes")
    certificate = loads(text)  # what is checked is what is stored
    try:
        check_steps(certificate, _citable)
    except Rejected as error:
        raise Rejected(f"the kernel rejects what the search found: {error}") from None
    write_whole(path, text)
    return certificate


def _citable(lemma_id: str) -> Claim:
    entry = packaged_entry(lemma_id)
    if is_open(entry):
        raise Rejected(f"it rests on {lemma_id}, which is open")
    return entry.claim
