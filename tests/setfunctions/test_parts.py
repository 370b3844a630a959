"""Functions that are sums over parts, or have dependent elements, against the definitions."""

import random

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.routines import table_properties
from verify.setfunctions import from_minors
from verify.setfunctions.analysis import analyze
from verify.setfunctions.kinds import Options, load

from .test_exactness import check_greedy, check_parameters, check_properties, members

KINDS = ["a-optimal", "determinantal", "regression"]


def vectors_in_blocks(draw, labels, width, top=999):
    """Those with different labels are orthogonal, and those labelled 0 are zero."""
    blocks = [block for block in range(1, max(labels) + 2) for _ in range(width)]
    entries = [[draw.randint(-top, top) * (label == block) for block in blocks] for label in labels]
    return np.array(entries, object) * fmpq(1, top)


def as_data(draw, kind, vectors):
    if kind == "regression":  # mirrored, so that the columns are centred
        columns = np.hstack([vectors, -vectors])
        return np.vstack([columns, [draw.randrange(10**4) for _ in columns.T]]).T
    return vectors if kind == "a-optimal" else vectors @ vectors.T


def values(rows, kind):
    objective, _ = load(rows, kind, Options())
    return [objective.value(members(s)) for s in range(1 << len(objective.names))]


@settings(max_examples=120)
@given(st.integers(0, 2**32), st.sampled_from(KINDS), st.lists(st.integers(0, 2), min_size=1, max_size=6))
def test_every_result_is_that_of_the_definitions(seed, kind, labels):
    draw, n = random.Random(seed), len(labels)
    rows = as_data(draw, kind, vectors_in_blocks(draw, labels, draw.randint(1, 3), draw.choice([2, 10**12])))
    with pytest.MonkeyPatch.context() as patch:
        if seed % 2 and kind != "determinantal":
            patch.setattr(from_minors.FromMinors, "_long", lambda _: True)
        patch.setattr(from_minors, "_LEAST_ENCLOSED", 1)
        result = analyze(rows, kind, k=1 + seed % n)
    f = values(rows, kind)
    check_properties(f, n, result)
    check_parameters(f, n, check_greedy(f, n, result.k, result), result)


def test_the_worst_union_joins_those_of_the_parts():
    suppressed = np.kron(np.eye(2, dtype=int), [[10, 10], [1, 0]])  # a pair explains what neither column does
    rows = np.column_stack([suppressed, [0, 1, 0, 2]])
    rows = np.vstack([rows, -rows])
    witness = analyze(rows, "regression").witnesses["subadditive"]
    assert witness.left == [[0, 1, 2, 3]]
    assert witness.amount == analyze(values(rows, "regression")).witnesses["subadditive"].amount


@pytest.mark.parametrize(
    "kind, labels, width",
    [
        ("a-optimal", [0] + [1] * 15, 5),
        ("a-optimal", list(range(1, 17)), 1),
        ("a-optimal", [1, 2] * 8, 3),
        ("a-optimal", [1] * 16, 1),
        ("determinantal", [0] + [1] * 15, 20),
        ("regression", [0] + [1] * 15, 20),
        ("regression", [1] * 16, 15),
    ],
)
def test_degenerate_data_needs_no_large_exact_table(kind, labels, width, monkeypatch):
    draw, eliminate = random.Random(1), from_minors.eliminate
    vectors = vectors_in_blocks(draw, labels, width) / 3
    if width == 15:
        vectors = np.hstack([vectors, vectors_in_blocks(draw, labels, 9)])
        vectors[0], vectors[5] = 2 * vectors[1], vectors[6] - vectors[7]
    monkeypatch.setattr(from_minors, "eliminate", lambda m, n: eliminate(m, n) if n < 15 else pytest.fail())
    assert analyze(as_data(draw, kind, vectors), kind, k=3).properties["coverage"] is not None


def test_experiments_on_a_line_have_every_weight():
    rows = [[x, 2 * x] for x in (fmpq(3, 10), -1, 7, fmpq(1, 100))]
    assert len(analyze(values(rows, "a-optimal")).coverage_weights) == 15
    result = analyze([[x] for x in range(1, 18)], "a-optimal")
    assert result.properties["coverage"] and result.coverage_weights is None
    assert "The 131,071 coverage weights" in result.notes[0]


def test_a_certificate_omits_coverage_that_the_values_alone_do_not_decide(tmp_path, monkeypatch):
    rows = [[fmpq(3**e, 1009)] for e in range(9)]
    assert "coverage(f, N)" in analyze(rows, "a-optimal", out=tmp_path / "a").certificate.read_text()
    monkeypatch.setattr(table_properties, "_UNLIKE_BITS", 10**4)
    result = analyze(rows, "a-optimal", out=tmp_path / "b")
    assert result.properties["coverage"] and "coverage(f, N)" not in result.certificate.read_text()


def test_a_part_past_the_limit_does_not_hide_a_negative_weight(monkeypatch):
    near_line, spread = (
        [[0, 0, 1000 + 37 * e, e % 2] for e in range(9)],
        [[2, 0, 0, 0], [1, 1, 0, 0], [-1, 2, 0, 0]],
    )
    rows = np.array(near_line, object) * fmpq(1, 10**5)
    monkeypatch.setattr(table_properties, "_UNLIKE_BITS", 1)
    assert analyze(rows, "a-optimal").properties["coverage"] is None
    witness = analyze(np.vstack([rows, np.array(spread) * fmpq(1, 10)]), "a-optimal").witnesses["coverage"]
    assert witness.left == [[9, 10, 11]] and "may not be the worst" in witness.reason
