"""Proof regression: what a new folder of certificates establishes less than an old one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from verify.kernel.certificate import Certificate
from verify.kernel.checker import claim_of
from verify.kernel.claims import Claim
from verify.kernel.errors import InputError, VerifyError
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.notation import and_
from verify.kernel.obligations import closure, read_range
from verify.kernel.syntax import read_rational
from verify.kernel.terms import Term, make, replace
from verify.store.acceptance import Outcome, inherit
from verify.store.checking import AnyPath, check_linked
from verify.store.linking import Linker, files_in


@dataclass(frozen=True)
class Change:
    name: str  # of the file, without `.json`
    kind: str
    detail: str


@dataclass(frozen=True)
class Difference:
    """docs/commands.md lists the kinds of regression."""

    compared: int
    regressions: list[Change]
    improvements: list[Change]

    @property
    def ok(self) -> bool:
        return not self.regressions


def diff(old: AnyPath, new: AnyPath, jobs: int | None = 1) -> Difference:
    """Compare two folders of certificates, file by file. Statements are compared as terms.

    The new certificates are checked. The old ones are taken at their word, since they may settle claims
    that the catalogue has since reworded. A lemma counts only through the claims that rest on it.
    """
    (before, recorded), (after, unchecked) = _read(Path(old)), _read(Path(new))
    if not before:
        raise InputError(f"{old} holds no certificate to compare with")
    for outcome in recorded:
        inherit(outcome, outcome.lemmas)
    check_linked(unchecked, jobs)
    claims = {name: outcome for name, outcome in before.items() if not _is_lemma(outcome)}
    if not claims:
        raise InputError(f"{old} holds only lemmas, and no claim to compare with")
    changes = [
        Change(name, *found)
        for name, outcome in claims.items()
        for found in _changes(outcome, after.get(name))
    ]
    for name, outcome in after.items():
        if name not in claims and outcome.error:
            changes.append(Change(name, "rejected", str(outcome.error)))
        elif name not in claims and not _is_lemma(outcome):
            changes.append(Change(name, "claim added", outcome.accepted.verdict))
    better = ("claim added", "verdict strengthened")
    regressions = [change for change in changes if change.kind not in better]
    return Difference(len(claims), regressions, [change for change in changes if change.kind in better])


def _read(folder: Path) -> tuple[dict[str, Outcome], list[Outcome]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    linker = Linker()
    outcomes = {path.stem: linker.file(path) for path in files_in(folder)}
    return outcomes, linker.in_order(outcomes.values())


def _is_lemma(outcome: Outcome) -> bool:
    return outcome.certificate is not None and outcome.certificate.verdict == "lemma"


def _changes(old: Outcome, new: Outcome | None) -> Iterator[tuple[str, str]]:
    if old.error:
        yield "old unreadable", str(old.error)
    elif new is None or _is_lemma(new):
        yield "claim lost", f"it was {old.accepted.verdict}"
    elif new.error:
        yield "rejected", str(new.error)
    elif new.id != old.id:
        yield "claim lost", f"the file now holds {new.id}"
    else:
        try:
            with budget():
                yield from list(_verdict_changes(old.accepted, new.accepted))
        except VerifyError as error:
            yield "not comparable", str(error)
        for kind, added in (
            ("axiom added", new.axioms - old.axioms),
            ("routine added", new.trusted_routines - old.trusted_routines),
        ):
            if added:
                yield kind, ", ".join(sorted(added))


def _verdict_changes(old: Certificate, new: Certificate) -> Iterator[tuple[str, str]]:
    was, now = claim_of(old), claim_of(new)
    if _meaning(was) != _meaning(now):
        yield "statement changed", "the claim, or a definition that it uses, says something else"
    elif old.verdict != new.verdict and {old.verdict, new.verdict} != {"proved", "checked"}:
        yield "verdict changed", f"{old.verdict} → {new.verdict}"
    elif not _covers(now, new, was, old):
        yield "verdict weakened", f"{_extent(old)} → {_extent(new)}"
    elif old.best and read_rational(old.best) != read_rational(new.best):
        yield "constant changed", f"{old.best} → {new.best}"
    elif not _covers(was, old, now, new):
        yield "verdict strengthened", f"{_extent(old)} → {_extent(new)}"


def _extent(certificate: Certificate) -> str:
    within = ", ".join(f"{name} in {' '.join(text.split())}" for name, text in certificate.range.items())
    return f"{certificate.verdict} for {within}" if within else certificate.verdict


def _meaning(claim: Claim) -> tuple[Term, list[bool]]:
    return _anonymous(claim.statement), [parameter is claim.best for parameter in claim.parameters.values()]


@cache
def _anonymous(term: Term) -> Term:
    """The term without what the logic ignores: the names of variables and definitions, and places."""
    args = [_anonymous(arg) for arg in term.args]
    if term.op in ("named", "opaque"):
        return args[0]
    if term.op == "lam":
        return make("lam", *args, data=("", term.data[1]))
    return term if not args else make(term.op, *args, data=term.data if term.op in ("set", "seq") else None)


def _covers(claim: Claim, wide: Certificate, other: Claim, narrow: Certificate) -> bool:
    """Whether every case in the range of `narrow` lies in that of `wide`. The claims mean the same."""
    renamed = dict(zip(claim.parameters.values(), other.parameters.values(), strict=True))
    asked = {renamed[p]: replace(domain, renamed) for p, domain in read_range(claim, wide.range).items()}
    given = read_range(other, narrow.range)
    if asked.items() <= given.items():
        return True
    if not asked.keys() <= given.keys():
        return False
    inside = and_(*[make("in", parameter, domain) for parameter, domain in asked.items()])
    return bool(Evaluator({})(closure(inside, given, [])))
