"""Statements come in the paper's order."""

import pytest

from verify.catalogue.statements import select, statement_of
from verify.claimfiles.loading import ClaimFile
from verify.kernel.errors import InputError


def test_within_a_section_they_go_by_place():
    titles = [statement.title for statement in select(["ops"]).statements if statement.section == "2.4"]
    assert titles == ["Lemma 7", "Definition 5", "Lemma 8", "Lemma 9"]


def test_no_order_is_left_to_the_file_names():
    places = [(statement.paper, statement.section, statement.place) for statement in select().statements]
    assert len(set(places)) == len(places)


@pytest.mark.parametrize("place", ['"2"', "0", "1.5", "True"])
def test_a_place_is_a_whole_number(place):
    with pytest.raises(InputError, match="`place` must be a whole number"):
        statement_of(ClaimFile(f'statement(title="Lemma 1", section="2", place={place})', "test.claim"))
