"""A statement's status, from the verdicts of its claims. docs/commands.md gives the rules in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

STATUSES = ("holds", "corrected", "false", "checked", "open", "definition", "cited")


class Verdict(NamedTuple):
    role: str
    verdict: str
    reading: str = ""


def status_of(claims: Sequence[Verdict], kind: str = "", misprint: bool = False) -> str:
    if kind == "definition":
        return kind
    earned = _mended(claims) if misprint else _as_printed(claims)
    return kind if kind == "cited" and earned not in ("holds", "corrected") else earned


def _strength(verdicts: Iterable[str], if_proved: str) -> str:
    found = set(verdicts)
    return (
        if_proved
        if found == {"proved"}
        else "checked"
        if found and found <= {"proved", "checked"}
        else "open"
    )


def _mended(claims: Sequence[Verdict]) -> str:
    repairs = [claim.verdict for claim in claims if claim.role == "repair"]
    standing = [claim.verdict for claim in claims if claim.role == "printed" and claim.verdict != "refuted"]
    return _strength(repairs + standing, "corrected") if repairs else "open"


def _as_printed(claims: Sequence[Verdict]) -> str:
    printed = [claim for claim in claims if claim.role == "printed"]
    names = {claim.reading for claim in printed} - {""} or {""}
    readings = [[claim.verdict for claim in printed if claim.reading in ("", name)] for name in names]
    unrefuted = [_strength(verdicts, "holds") for verdicts in readings if "refuted" not in verdicts]
    return min(unrefuted, key=STATUSES.index, default="false")
