"""Check certificate files and folders, with no search. Each lemma is checked once."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from verify.claimfiles.loading import ClaimFile, load
from verify.garbage import young_objects_only
from verify.kernel.certificate import Certificate
from verify.kernel.checker import Checked, claim_of
from verify.kernel.claims import Claim
from verify.kernel.errors import InputError, Rejected, VerifyError
from verify.kernel.limits import budget
from verify.progress import progress
from verify.store.acceptance import (
    Outcome,
    check_steps,
    in_catalogue,
    inherit,
    packaged_claim,
    require_settles,
)
from verify.store.linking import Linker, files_in
from verify.store.workers import completed, processors

AnyPath = str | os.PathLike[str]
DEFAULT_FOLDER = Path("certificates")
_WORTH_PROCESSES = 40  # certificates; fewer are checked before a pool has started


@dataclass(frozen=True)
class CheckResult:
    """One outcome for each file, and for each claim or folder that lacks a certificate."""

    outcomes: list[Outcome]

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.error]

    @property
    def exit_code(self) -> int:
        return exit_code(self.outcomes)

    @property
    def ok(self) -> bool:
        return self.exit_code == 0


def exit_code(outcomes: Iterable[Outcome]) -> int:
    """0 only if something was accepted and nothing failed. A rejection outranks a limit."""
    codes = {outcome.error.exit_code if outcome.error else 0 for outcome in outcomes}
    return min(codes - {0}, default=0) if codes else Rejected.exit_code


def check(*paths: AnyPath, against: AnyPath | None = None, jobs: int | None = 1) -> CheckResult:
    """Check certificate files, and the `*.json` files of folders (by default, of `certificates`).

    A lemma is looked for in the certificate's bundle, then as `ID.json` beside it. A certificate with a
    catalogue id must settle the packaged claim of that id. With `against`, a claim file, the certificates
    must settle exactly that file's claims. `jobs=None` uses every processor where that pays.

    A bad certificate raises nothing: see `CheckResult.ok` and each outcome's `error`.
    """
    claims = None if against is None else load(Path(against))
    linker, outcomes = Linker(), []
    for path in map(Path, paths or [DEFAULT_FOLDER]):
        found = [linker.file(file) for file in files_in(path)]
        outcomes += found or [Outcome(path.name, path, error=Rejected("this folder holds no certificate"))]
    outcomes = list(dict.fromkeys(outcomes))
    check_linked(linker.in_order(outcomes), jobs)
    return CheckResult(outcomes if claims is None else _against(claims, outcomes))


def check_file(path: AnyPath) -> Checked:
    """The accepted certificate of one file, or Rejected."""
    linker = Linker()
    outcome = linker.file(Path(path))
    check_linked(linker.in_order([outcome]))
    return outcome.checked


def check_certificate(certificate: Certificate, folder: Path | None = None) -> Checked:
    """Accept a certificate in memory, or raise Rejected. Its lemmas are in its bundle or in `folder`."""
    linker = Linker()
    outcome = linker.given(certificate, folder and folder / f"{certificate.id}.json")
    check_linked(linker.in_order([outcome]))
    return outcome.checked


@young_objects_only()
def check_linked(ordered: list[Outcome], jobs: int | None = 1) -> None:
    """Check what `Linker.in_order` returned, and complete each outcome."""
    readable = [outcome for outcome in ordered if not outcome.error]
    tasks = [
        _Task(
            number,
            replace(outcome.accepted, bundle=[]),
            {name: lemma.accepted.source for name, lemma in outcome.lemmas.items()},
        )
        for number, outcome in enumerate(readable)
        if not any(lemma.error for lemma in outcome.lemmas.values())
    ]
    many = len(tasks) >= _WORTH_PROCESSES
    jobs = (processors() if many else 1) if jobs is None else jobs
    with completed(_check_batch, list(_batches(tasks, jobs)), jobs) as results:
        each = (pair for batch, errors in results for pair in zip(batch, errors, strict=True))
        for task, error in progress(each, "checking", len(tasks)) if many else each:
            readable[task.number].error = error
    for outcome in ordered:
        inherit(outcome, outcome.lemmas)


@dataclass(frozen=True)
class _Task:
    number: int
    certificate: Certificate
    lemma_sources: dict[str, str]


def _batches(tasks: list[_Task], jobs: int) -> Iterator[list[_Task]]:
    """Neighbours share terms, so they go to one worker. The batches shrink, so that all end together."""
    tasks, start = sorted(tasks, key=lambda task: task.certificate.id), 0
    while start < len(tasks):
        size = max(1, (len(tasks) - start) // (2 * jobs)) if jobs > 1 else 1
        yield tasks[start : start + size]
        start += size


def _check_batch(batch: list[_Task]) -> list[VerifyError | None]:
    return list(map(_check_task, batch))


def _check_task(task: _Task) -> VerifyError | None:
    try:
        check_steps(task.certificate, lambda name: _claim_of_lemma(name, task.lemma_sources[name]))
    except VerifyError as error:
        return error
    return None


def _claim_of_lemma(lemma_id: str, source: str) -> Claim:
    """A catalogue lemma is accepted only with its packaged statement, which is elaborated just once."""
    return packaged_claim(lemma_id) if in_catalogue(lemma_id) else _own_lemma(lemma_id, source)


@lru_cache(maxsize=1024)
def _own_lemma(lemma_id: str, source: str) -> Claim:
    with budget():
        return claim_of(Certificate(id=lemma_id, verdict="lemma", source=source))


def _against(claims: ClaimFile, outcomes: list[Outcome]) -> list[Outcome]:
    """Reject the certificates that the file has no claim for, and add the claims that have none."""
    with budget():
        wanted = [name for name, entry in claims.entries.items() if entry.claim.kind == "claim"]
    if not wanted:
        raise InputError(f"{claims.label} holds no `@claim`")
    names = {outcome: outcome.id.rpartition(".")[2] for outcome in outcomes}
    for outcome, name in names.items():
        if outcome.error or outcome.accepted.verdict == "lemma":
            continue
        try:
            if name not in wanted:
                raise Rejected(f"{claims.label} has no claim `{name}`")
            require_settles(outcome.accepted, claims.entries[name])
        except VerifyError as error:
            outcome.error = Rejected(str(error))
    seen = {name for outcome, name in names.items() if outcome.error or outcome.accepted.verdict != "lemma"}
    missing = Rejected(f"no certificate settles this claim of {claims.label}")
    return outcomes + [Outcome(name, error=missing) for name in wanted if name not in seen]
