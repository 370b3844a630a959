"""docs/findings.md against the catalogue. The verdicts are those that the proof blocks ask the kernel for."""

import re
from pathlib import Path

import pytest

from verify.catalogue.statements import select
from verify.catalogue.status import Verdict, status_of

PAGE = (Path(__file__).parents[2] / "docs/findings.md").read_text(encoding="utf-8")
SECTIONS = {part.partition("\n")[0]: part for part in PAGE.split("\n## ")}


def ids_in(text):
    return set(re.findall(r"`((?:ops|greedy|library)\.[^`]*)`", text))


def statements_in(text):
    return {".".join(name.split(".")[:2]) for name in ids_in(text)}


def verdict(entry):
    if "open" in entry.options:
        return "undecided"
    return (
        "refuted"
        if entry.directives("counterexample")
        else "checked"
        if entry.directives("check")
        else "proved"
    )


def status(statement):
    claims = [Verdict(c.options["role"], verdict(c), c.options.get("reading", "")) for c in statement.claims]
    return status_of(claims, statement.kind, bool(statement.misprint))


@pytest.fixture(scope="module")
def statements():
    return {statement.id: statement for statement in select().statements}


@pytest.fixture(scope="module")
def claims(statements):
    return {claim.id: claim for statement in statements.values() for claim in statement.claims}


def test_it_names_only_ids_that_exist(statements, claims):
    assert not ids_in(PAGE) - statements.keys() - claims.keys()


@pytest.mark.parametrize("heading", ["False", "Corrected"])
def test_a_section_names_exactly_the_statements_of_its_status(statements, heading):
    named = {name for name in statements_in(SECTIONS[heading]) if status(statements[name]) != "definition"}
    assert named == {name for name, statement in statements.items() if status(statement) == heading.lower()}


def test_it_names_every_refuted_claim(claims):
    assert not {name for name, claim in claims.items() if verdict(claim) == "refuted"} - ids_in(PAGE)


def test_it_says_where_a_good_status_rests_on_a_reading(statements):
    ambiguous = {
        name
        for name, statement in statements.items()
        if status(statement) == "holds" and any("reading" in claim.options for claim in statement.claims)
    }
    assert ambiguous <= statements_in(SECTIONS["Statuses that rest on a reading"])


def test_what_it_calls_sharper_or_a_repair_is_proved(claims):
    assert {claims[name].options["role"] for name in ids_in(SECTIONS["Sharper"])} == {"sharper"}
    named = [claims[name] for name in ids_in(PAGE) & claims.keys()]
    assert {verdict(claim) for claim in named if claim.options["role"] in ("repair", "sharper")} == {"proved"}
