"""The statements of the papers, as their files declare them. Nothing here is elaborated or checked."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from verify.claimfiles.loading import FOLDERS, ClaimFile, Entry, Reader, packaged, packaged_names
from verify.kernel.errors import InputError, VerifyError
from verify.kernel.limits import budget

ROLES = ("printed", "repair", "sharper", "step", "instance")
KINDS = ("definition", "cited")
_STATEMENT_KEYWORDS = (
    "title",
    "section",
    "place",
    "kind",
    "misprint",
    "finding",
    "left_out",
    "printed_route",
)
_CLAIM_KEYWORDS = ("role", "reading", "open")


@dataclass(frozen=True, kw_only=True)
class Statement:
    """An item of a paper. docs/adding-a-paper.md describes the fields."""

    file: ClaimFile = field(repr=False)
    title: str
    section: str
    place: int = 1
    kind: str = ""
    misprint: str = ""
    finding: str = ""
    left_out: str = ""
    printed_route: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.file.name

    @property
    def paper(self) -> str:
        return self.id.partition(".")[0]

    @property
    def summary(self) -> str:
        return " ".join(self.file.summary.split())

    @property
    def claims(self) -> list[Entry]:
        return [entry for entry in self.file.entries.values() if entry.kind == "claim"]


@dataclass(frozen=True)
class Selection:
    """What some ids stand for."""

    statements: list[Statement]  # in the papers' order
    entries: dict[str, Entry]  # claims and lemmas, by id
    unreadable: dict[str, VerifyError]  # by the name of the file


def is_open(entry: Entry) -> bool:
    return "open" in entry.options


def statement_of(file: ClaimFile) -> Statement | None:
    """None for a file of shared definitions and lemmas. Raises InputError where a keyword is wrong."""
    if not file.statement:
        return None
    if fault := _statement_fault(file.statement):
        raise InputError(f"{file.label}: in `statement(...)`, {fault}")
    statement = Statement(file=file, **file.statement)
    for entry in statement.claims:
        if fault := _claim_fault(entry.options):
            raise file.error(entry.node, f"in `@claim(...)`, {fault}")
    return statement


def _keyword_fault(given: Mapping[str, Any], known: Iterable[str]) -> str:
    for keyword, value in given.items():
        if keyword not in known:
            return f"`{keyword}` is not one of {', '.join(known)}"
        if keyword == "printed_route":
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                return "`printed_route` must be a list of ids"
        elif keyword == "place":
            if type(value) is not int or value < 1:
                return "`place` must be a whole number from 1 on"
        elif not isinstance(value, str) or not value:
            return f"`{keyword}` must be a text"
    return ""


def _statement_fault(given: Mapping[str, Any]) -> str:
    if "kind" in given and given["kind"] not in KINDS:
        return f"`kind` must be {' or '.join(KINDS)}"
    missing = "" if {"title", "section"} <= set(given) else "`title` and `section` are needed"
    return _keyword_fault(given, _STATEMENT_KEYWORDS) or missing


def _claim_fault(given: Mapping[str, Any]) -> str:
    if given.get("role") not in ROLES:
        return f"`role` must be one of {', '.join(ROLES)}"
    if "reading" in given and given["role"] != "printed":
        return "only a printed claim has a `reading`"
    return _keyword_fault(given, _CLAIM_KEYWORDS)


def file_names() -> list[str]:
    return [name for folder in FOLDERS for name in packaged_names(folder)]


def _paper_order(statement: Statement) -> tuple[int, str, int]:
    section = re.sub(r"\d+", lambda digits: digits[0].zfill(4), statement.section)
    return list(FOLDERS).index(statement.paper), section, statement.place


def _unknown(given: str, known: list[str]) -> InputError:
    close = get_close_matches(given.lower(), known, n=1)
    advice = f"did you mean `{close[0]}`?" if close else "`verify show` lists them"
    return InputError(f"the catalogue has no {given!r:.80}; {advice}")


def _targets(given: str, names: list[str]) -> list[tuple[str, str]]:
    """Each file that an id touches, with the name of the one claim that it means there, or ""."""
    folder, _, rest = given.partition(".")
    stem, _, claim = rest.partition(".")
    file = f"{folder}.{stem}".lower()
    found = [(name, claim) for name in names if name.lower() == file or (not rest and name.startswith(file))]
    if not found:
        raise _unknown(given, names)
    return found


def select(ids: Iterable[str] = (), read: Reader = packaged) -> Selection:
    """An id names a paper (`ops`), a file or a claim. No ids mean everything. Only those files are read."""
    names = file_names()
    targets = [target for given in ids for target in _targets(given, names)] or [(name, "") for name in names]
    statements: dict[str, Statement] = {}
    entries: dict[str, Entry] = {}
    unreadable: dict[str, VerifyError] = {}
    for name, claim in targets:
        try:
            with budget():
                file = read(name)
            if statement := statement_of(file):
                statements[name] = statement
        except VerifyError as error:
            unreadable[name] = error
            continue
        if claim and claim not in file.entries:
            raise _unknown(f"{name}.{claim}", [entry.id for entry in file.entries.values()])
        entries |= {entry.id: entry for entry in file.entries.values() if claim in ("", entry.name)}
    return Selection(sorted(statements.values(), key=_paper_order), entries, unreadable)
