"""Export certificate files, and have z3 answer their queries."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any

from verify.export.smtlib.script import PRELUDE, Export, Query, export
from verify.kernel.certificate import Certificate
from verify.kernel.checker import claim_of
from verify.kernel.claims import Claim
from verify.kernel.errors import InputError, VerifyError
from verify.kernel.limits import budget
from verify.progress import progress
from verify.store.acceptance import Outcome, inherit
from verify.store.checking import AnyPath, check
from verify.store.linking import Linker, files_in
from verify.store.workers import completed

# Milliseconds for one query, and no limit to multiplying polynomials out: z3 is slow at those that it leaves.
_OPTIONS = "(set-option :timeout 20000)(set-option :rewriter.som_blowup 1000000)"


@lru_cache(maxsize=2048)
def _claim(claim_id: str, source: str) -> Claim:
    with budget():
        return claim_of(Certificate(id=claim_id, verdict="", source=source))


@dataclass(frozen=True)
class _Task:
    number: int
    certificate: Certificate
    lemma_sources: dict[str, str]

    @classmethod
    def of(cls, number: int, outcome: Outcome) -> "_Task":
        return cls(number, outcome.accepted, {name: x.accepted.source for name, x in outcome.lemmas.items()})

    def export(self) -> Export:
        lemmas = {name: _claim(name, source) for name, source in self.lemma_sources.items()}
        return export(self.certificate, _claim(self.certificate.id, self.certificate.source), lemmas)


def smtlib(certificate: AnyPath) -> str:
    """Check a certificate file, and write its own inferences as an SMT-LIB 2 script.

    Every answer of the solver must be `unsat`. The script's first lines count what that confirms.
    """
    if Path(certificate).is_dir():
        raise InputError(f"{certificate} is a folder; name one certificate")
    return _Task.of(0, check(certificate).outcomes[0]).export().text


def _z3() -> Any:
    try:
        return import_module("z3")
    except ImportError:
        raise InputError("the second opinion needs the package z3-solver, of the extra `smt`") from None


class _Solver:
    """A fresh z3 that reads SMT-LIB text, and is told nothing else."""

    def __init__(self, prelude: str = PRELUDE) -> None:
        self._context = _z3().Context()
        self.answer(_OPTIONS + prelude)

    def answer(self, commands: str) -> str:
        z3 = _z3()
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands)).strip()
        except z3.Z3Exception as error:
            return f"error: {str(error).strip()!r:.200}"


_known_unsat: set[bytes] = set()  # digests of the standalone queries that this process has had answered


def _failures(queries: list[Query]) -> list[str]:
    solver, failures = _Solver(), []
    for query in queries:
        digest = sha256(query.text.encode()).digest() if query.standalone else b""
        if digest in _known_unsat:
            answer = (query.definitions and solver.answer(query.definitions)) or "unsat"
        else:
            answer = solver.answer(query.definitions + query.commands)
        if answer != "unsat":
            failures.append(f"{query.label}: {answer}")
        elif digest:
            _known_unsat.add(digest)
    return failures


def confirm_script(text: str) -> list[str]:
    """What is wrong with the answers to an exported script; nothing if each query it announces is unsat."""
    announced = re.search(r"^; queries: (\d{1,9})$", text, re.MULTILINE)
    if announced is None:
        return ["it is not an exported script"]
    answers = _Solver(prelude="").answer(text).splitlines()
    failures = [f"answer {number}: {answer}" for number, answer in enumerate(answers, 1) if answer != "unsat"]
    if not failures and len(answers) != int(announced[1]):
        return [f"{len(answers)} answers to {announced[1]} queries"]
    return failures


@dataclass
class Opinion:
    """On one certificate. If there is a failure, nothing counts as confirmed."""

    id: str
    queries: int = 0
    confirmed: Counter[str] = field(default_factory=Counter)
    outside: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    sha256: str | None = None  # of its file


@dataclass(frozen=True)
class SecondOpinion:
    solver: str
    opinions: list[Opinion]

    @property
    def ok(self) -> bool:
        """No failure, and at least one query answered."""
        return any(x.queries for x in self.opinions) and not any(x.failures for x in self.opinions)

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "solver": self.solver,
            "queries": sum(x.queries for x in self.opinions),
            "confirmed": dict(sorted(sum((x.confirmed for x in self.opinions), Counter[str]()).items())),
            "outside": dict(sorted(sum((x.outside for x in self.opinions), Counter[str]()).items())),
            "certificates": {
                x.id: {
                    "sha256": x.sha256,
                    "queries": x.queries,
                    "confirmed": x.confirmed.total(),
                    "outside": dict(sorted(x.outside.items())),
                    "failures": x.failures,
                }
                for x in self.opinions
            },
        }


def _opinion(task: _Task) -> Opinion:
    try:
        found = task.export()
    except VerifyError as error:
        return Opinion(task.certificate.id, failures=[str(error)])
    failures = _failures(found.queries) if found.queries else []
    return Opinion(
        found.id, len(found.queries), Counter() if failures else found.confirmed, found.outside, failures
    )


def second_opinion(*paths: AnyPath, jobs: int = 1) -> SecondOpinion:
    """Have z3 confirm certificate files and folders, with every lemma that they rest on.

    This does not replace `check`: it evaluates no obligation, and takes each certificate's text as it stands.
    """
    solver, linker = f"z3 {_z3().get_version_string()}", Linker()
    outcomes = linker.in_order(
        roots := [linker.file(file) for path in paths for file in files_in(Path(path))]
    )
    for outcome in outcomes:
        inherit(outcome, outcome.lemmas)
    outcomes = list(dict.fromkeys(outcomes + roots))  # those that a cycle blocks come last
    opinions = [Opinion(outcome.id, failures=[str(outcome.error)]) for outcome in outcomes]
    tasks = [_Task.of(number, outcome) for number, outcome in enumerate(outcomes) if not outcome.error]
    with completed(_opinion, tasks, jobs) as results:
        for task, opinion in progress(results, "confirming", len(tasks)):
            path = outcomes[task.number].path
            opinion.sha256 = sha256(path.read_bytes()).hexdigest() if path else None
            opinions[task.number] = opinion
    return SecondOpinion(solver, sorted(opinions, key=lambda opinion: opinion.id))
