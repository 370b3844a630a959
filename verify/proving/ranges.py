"""The cases that `--set n=2..6 --set k=1..n` asks for."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice

from verify.claimfiles.loading import Entry
from verify.claimfiles.printing import to_text
from verify.kernel.errors import InputError, LimitError, Undecided
from verify.kernel.obligations import read_range
from verify.kernel.types import spell
from verify.search.automatic.cases import each_case

MOST_CASES = 2000


def read_settings(texts: Iterable[str]) -> dict[str, str]:
    """From `n=2..6` to its name and its values."""
    settings: dict[str, str] = {}
    for text in texts:
        name, _, values = (part.strip() for part in text.partition("="))
        if not name.isidentifier() or not values:
            raise InputError(f"--set takes NAME=VALUES, such as n=6, k=1..n or a=0,1/2; got {text!r:.60}")
        if name in settings:
            raise InputError(f"`{name}` is set twice; list its values together, as in {name}=2,3")
        if span := re.fullmatch(r"(\d+)\s*(?:[-–:]|\.\.\.)\s*(\d+)", values):  # 2-4 would be read as -2
            raise InputError(f"write a range with two dots, as in {name}={span[1]}..{span[2]}")
        settings[name] = values
    return settings


def as_domain(values: object) -> str:
    """The claim language's text for `2..6`, `0,1/2`, a number, or a Python range, list or tuple of values."""
    if isinstance(values, range | list | tuple):
        return f"[{', '.join(map(_as_value, values[: MOST_CASES + 1]))}]"
    first, dots, last = _as_value(values).partition("..")
    return f"range({first}, ({last}) + 1)" if dots else f"[{first}]"


def _as_value(value: object) -> str:
    return (
        str(sorted(value)).replace("[", "set([").replace("]", "])")
        if isinstance(value, set | frozenset)
        else str(value)
    )


def require_parameters(entries: list[Entry], names: Iterable[str]) -> None:
    known = [name for entry in entries for name in entry.claim.parameters]
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, n=1)
            if any(name in entry.claim.scope.names for entry in entries):
                raise InputError(f"`{name}` is fixed inside the claim; to set it, make it a parameter")
            raise InputError(
                f"no claim has a parameter `{name}`" + (f"; did you mean `{close[0]}`?" if close else "")
            )


def cases_of(entry: Entry, settings: Mapping[str, object]) -> list[dict[str, str]]:
    """Each choice of values for those of the settings that name the claim's parameters."""
    claim = entry.claim
    names = [name for name in settings if name in claim.parameters]
    for name in names:
        if claim.parameters[name] is claim.best:
            raise InputError(f"cannot set `{name}`, which is `Best`; declare it `Real` to try a value")
    texts = {name: as_domain(settings[name]) for name in names}
    # A range may depend on another, whichever was given first.
    ordered = dict(sorted(texts.items(), key=lambda item: any(n in _words(item[1]) for n in names)))
    try:
        cases = list(islice(each_case(read_range(claim, ordered), {}), MOST_CASES + 1))
    except (InputError, Undecided) as error:
        wanted = ", ".join(f"{name}: {spell(claim.parameters[name].type)}" for name in names)
        raise InputError(f"cannot set the parameters of {claim.name} ({wanted}): {error}") from None
    if len(cases) > MOST_CASES:
        raise LimitError(f"past the limit of {MOST_CASES} cases")
    if not cases:
        raise InputError(f"the ranges leave no case of {claim.name}")
    return [{name: to_text(case[claim.parameters[name]]) for name in ordered} for case in cases]


def _words(text: str) -> list[str]:
    return "".join(c if c.isalnum() or c == "_" else " " for c in text).split()


def for_case(entry: Entry, case: Mapping[str, str]) -> tuple[Entry, dict[str, str] | None]:
    """The claim and its ranges. Set values take the place of its hints, example and counterexample."""
    if not case:
        return entry, None
    others = {name: text for name, text in (entry.settings("check") or {}).items() if name not in case}
    kept: list[ast.stmt] = [ast.Expr(call) for call in entry.directives("routine")]
    return replace(entry, proof=kept), {name: f"[{value}]" for name, value in case.items()} | others
