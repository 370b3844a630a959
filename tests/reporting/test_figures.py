from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.catalogue.statements import select
from verify.reporting.figures import FIGURES
from verify.reporting.findings import HEADLINE
from verify.reporting.layering import NODE_HEIGHT, NODE_WIDTH, place
from verify.reporting.pages import environment


@pytest.fixture(scope="module")
def data():
    return {figure.name: figure.data() for figure in FIGURES}


def test_each_figure_is_drawn_and_belongs_to_a_statement(data):
    charts = environment().get_template("charts.html").module
    for figure in FIGURES:
        assert "<svg" in charts.DRAWN[figure.name](data[figure.name])
        assert len(select([*figure.statements, HEADLINE]).statements) == len(figure.statements) + 1


def test_the_values(data):
    assert data["cover"]["curves"]["t = 2"][:4] == [0, 1, 1.5, 1.75]
    good, bad = data["good_and_bad"]["curves"].values()
    assert good[:4] == bad[:4] and good[4] != bad[4]
    seven = next(found for found in data["symmetry"]["maps"][3] if found.p == 7)
    assert [level.z for level in seven.results if not level.symmetric] == [4]
    rows = data["guarantee"]["rows"]
    assert rows[1.0][-1] == pytest.approx(1 - 0.9**10)
    assert rows[0.5][0] == 0.5


@given(st.sets(st.tuples(*[st.sampled_from("abcdefghij")] * 2).filter(lambda e: e[0] != e[1]), max_size=14))
def test_boxes_never_overlap_even_with_cycles(edges):
    placed = place("abcdefghij", sorted(edges), across=3)
    assert set(placed.paths) == edges
    for (a, b), (c, d) in combinations(placed.centres.values(), 2):
        assert abs(a - c) >= NODE_WIDTH or abs(b - d) >= NODE_HEIGHT
    assert all(NODE_WIDTH / 2 <= x <= placed.width - NODE_WIDTH / 2 for x, _ in placed.centres.values())
