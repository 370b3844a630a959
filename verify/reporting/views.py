"""What a page says of one claim or lemma, beyond its typeset statement."""

import re
import shlex
from dataclasses import dataclass
from textwrap import dedent

from verify.claimfiles.loading import Entry
from verify.export.argument import Argument, argument
from verify.export.typesetting import Definition, Typeset, typeset, typeset_entry
from verify.proving.violation import Violation, violation
from verify.reporting.contents import Result

_LONGEST_SOURCE = 20_000  # characters


@dataclass(frozen=True)
class View:
    result: Result
    claim: Typeset
    source: str
    hints: list[tuple[str, Result | None]]  # the text in pieces, each with the lemma that it names
    evidence: str
    argument: Argument | None
    violation: Violation | None
    command: str


def view_of(result: Result) -> View:
    outcome, entry = result.outcome, result.entry
    declared = entry.file.declaration(entry.node) if entry else outcome.source
    rest = len(declared) - _LONGEST_SOURCE
    source = declared if rest <= 0 else f"{declared[:_LONGEST_SOURCE]}\n… and {rest:,} more characters"
    if outcome.error:
        assert entry
        return View(result, typeset_entry(entry), source, [], "", None, None, f"verify show {result.id}")
    hints = _hints(entry) if entry else ""
    lemmas = {lemma.name: lemma for lemma in result.uses}
    return View(
        result,
        typeset(outcome),
        source,
        [(piece, lemmas.get(piece)) for piece in re.split(r"(\w+)(?=\()", hints) if piece],
        _evidence(result),
        None if hints or result.verdict in ("refuted", "lemma") else argument(outcome),
        violation(outcome.checked) if result.verdict == "refuted" else None,
        shlex.join(["verify", "check", str(outcome.path)]),
    )


def definitions_of(views: list[View]) -> list[Definition]:
    """The claims of one page are of one file, where a name has one meaning."""
    return list({d.name: d for view in views for d in view.claim.definitions}.values())


def _hints(entry: Entry) -> str:
    texts = []
    for line in entry.hints:
        text = entry.file.text_of(line)  # type: ignore[arg-type]
        texts.append(dedent(" " * line.col_offset + (text if line.lineno == line.end_lineno else text[1:-1])))
    return "\n".join(texts)


def _evidence(result: Result) -> str:
    certificate = result.outcome.accepted
    main = [evidence for name, evidence in certificate.evidence.items() if name != "instance"]
    steps = sum(len(evidence["steps"]) for evidence in main if evidence != "evaluate")
    if all(evidence == "evaluate" for evidence in main):
        return "by a trusted routine" if certificate.trusted_routines else "by exact evaluation"
    return f"by a deduction of {steps:,} step{'s' * (steps != 1)}" if steps else "by normal form alone"
