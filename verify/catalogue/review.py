"""Statements together with what their certificates establish: the result of `all` and of `show`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from verify.catalogue.statements import Selection, Statement, is_open
from verify.catalogue.status import Verdict, status_of
from verify.claimfiles.loading import Entry
from verify.kernel.errors import Undecided
from verify.store.acceptance import Outcome
from verify.store.checking import exit_code


@dataclass(frozen=True)
class ClaimReview:
    """A claim of a statement, or a shared lemma. Unless its outcome is accepted, it is `undecided`."""

    entry: Entry = field(repr=False)
    outcome: Outcome

    @property
    def role(self) -> str:
        return str(self.entry.options.get("role", self.entry.kind))

    @property
    def reading(self) -> str:
        return str(self.entry.options.get("reading", ""))

    @property
    def verdict(self) -> str:
        return "undecided" if self.outcome.error else self.outcome.accepted.verdict

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.entry.name,
            "role": self.role,
            "reading": self.reading or None,
            "summary": self.entry.summary,
            "parameters": [parameter.arg for parameter in self.entry.node.args.args],
        } | self.outcome.as_json()


@dataclass(frozen=True)
class StatementReview:
    statement: Statement
    claims: list[ClaimReview]

    @property
    def id(self) -> str:
        return self.statement.id

    @property
    def status(self) -> str | None:
        """None where only some of its claims were asked for."""
        if len(self.claims) < len(self.statement.claims):
            return None
        verdicts = [Verdict(claim.role, claim.verdict, claim.reading) for claim in self.claims]
        return status_of(verdicts, self.statement.kind, bool(self.statement.misprint))

    def as_json(self) -> dict[str, Any]:
        words = ("title", "section", "summary", "misprint", "finding", "left_out")
        return (
            {"id": self.id, "status": self.status}
            | {name: getattr(self.statement, name) or None for name in words}
            | {"printed_route": self.statement.printed_route, "claims": [c.as_json() for c in self.claims]}
        )


@dataclass(frozen=True)
class Review:
    """`checked` says whether the kernel accepted these verdicts in this run, or they were only read."""

    selection: Selection = field(repr=False)
    outcomes: Mapping[str, Outcome] = field(repr=False)  # by id, with the lemmas; none for an open claim
    checked: bool
    searched: list[str] = field(default_factory=list)  # ids whose certificates were written
    removed: list[str] = field(default_factory=list)

    @property
    def statements(self) -> list[StatementReview]:
        asked = self.selection.entries
        return [
            StatementReview(statement, [self._of(entry) for entry in statement.claims if entry.id in asked])
            for statement in self.selection.statements
        ]

    @property
    def lemmas(self) -> list[ClaimReview]:
        """What was asked for and is no claim of a statement."""
        owned = {entry.id for statement in self.selection.statements for entry in statement.claims}
        return [self._of(entry) for entry in self.selection.entries.values() if entry.id not in owned]

    @property
    def failures(self) -> list[Outcome]:
        unreadable = [Outcome(name, error=error) for name, error in self.selection.unreadable.items()]
        return unreadable + [outcome for outcome in self.outcomes.values() if outcome.error]

    @property
    def exit_code(self) -> int:
        return exit_code(self.failures) if self.failures else 0 if self.outcomes else Undecided.exit_code

    @property
    def ok(self) -> bool:
        """Something was checked, and nothing is rejected or missing."""
        return self.checked and self.exit_code == 0

    def as_json(self) -> dict[str, Any]:
        return {
            "checked": self.checked,
            "statements": [statement.as_json() for statement in self.statements],
            "failures": [{"id": outcome.id, "reason": str(outcome.error)} for outcome in self.failures],
        }

    def _of(self, entry: Entry) -> ClaimReview:
        if is_open(entry):
            return ClaimReview(entry, Outcome(entry.id, error=Undecided(entry.options["open"])))
        return ClaimReview(entry, self.outcomes[entry.id])
