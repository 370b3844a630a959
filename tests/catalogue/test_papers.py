"""The shape of the packaged catalogue, with the verdicts that the committed certificates record."""

from pathlib import Path

import pytest

from verify.catalogue.showing import show
from verify.catalogue.statements import is_open
from verify.claimfiles.loading import FOLDERS


def numbered(**counts):
    return {f"ops.{kind}{number}" for kind, count in counts.items() for number in range(1, count + 1)}


POSTER = {
    "greedy.guarantee",
    "greedy.exponential_form",
    "greedy.supermodular_limit",
    "greedy.characterizations",
    "greedy.total_curvature",
    "greedy.refined_parameters",
    "greedy.tightness",
    "greedy.a_optimality",
    "greedy.determinantal",
    "greedy.linear_program",
    "greedy.timing",
}
DEFINITIONS = numbered(definition=7, algorithm=3)
CITED = {"ops.lemma17", "ops.lemma18", "ops.cramer", "ops.hadamard"}
RESULTS = numbered(theorem=10, lemma=18, claim=2, corollary=4) | {"ops.figure1", "ops.junta"}


@pytest.fixture(scope="module")
def review():
    return show(*FOLDERS, folder=Path(__file__).parents[2] / "certificates")


@pytest.fixture(scope="module")
def statements(review):
    return {found.id: found for found in review.statements}


def test_every_statement_is_there(statements):
    assert not (POSTER | DEFINITIONS | CITED | RESULTS) - set(statements)


def test_every_claim_has_its_certificate(review):
    assert review.outcomes
    assert not {outcome.id: str(outcome.error) for outcome in review.failures}


def test_no_two_certificates_share_a_file_where_case_is_ignored(review):
    assert len({name.lower() for name in review.outcomes}) == len(review.outcomes)


def test_definition_and_cited_only_where_allowed(statements):
    kinds = {name: found.statement.kind for name, found in statements.items()}
    appendix_d = {name for name, found in statements.items() if found.statement.section.startswith("D")}
    assert {name for name in kinds if kinds[name] == "definition"} - appendix_d == DEFINITIONS
    assert {name for name in kinds if kinds[name] == "cited"} <= CITED


def test_every_result_is_stated_and_summarised(statements):
    unstated = [
        name
        for name, found in statements.items()
        if found.statement.kind != "definition" and not {"printed", "repair"} & {c.role for c in found.claims}
    ]
    assert not unstated
    assert not [name for name, found in statements.items() if not found.statement.summary]


def test_what_is_false_or_corrected_has_a_repair(statements):
    unrepaired = [
        name
        for name, found in statements.items()
        if found.status in ("false", "corrected")
        and not any(
            c.role == "repair" and (c.verdict in ("proved", "checked") or is_open(c.entry))
            for c in found.claims
        )
    ]
    assert not unrepaired


def test_no_claim_is_vacuous_and_no_repair_is_refuted(statements):
    claims = [claim for found in statements.values() for claim in found.claims]
    assert not [
        c.entry.id for c in claims if c.verdict == "vacuous" or (c.role, c.verdict) == ("repair", "refuted")
    ]


def test_printed_routes_name_statements(statements):
    assert not {name for found in statements.values() for name in found.statement.printed_route} - set(
        statements
    )


def test_the_headline_findings(statements):
    assert statements["greedy.guarantee"].status == "holds"
    for name in "ops.lemma8", "ops.lemma9", "ops.lemma14":
        assert ("printed", "refuted") in {(claim.role, claim.verdict) for claim in statements[name].claims}
