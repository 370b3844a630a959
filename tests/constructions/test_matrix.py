from fractions import Fraction
from math import comb, factorial

import pytest
from flint import fmpq, fmpq_mat
from hypothesis import example, given
from hypothesis import strategies as st

from verify.constructions.matrix import matrix, search_nodes


@given(st.lists(st.fractions(-20, 20, max_denominator=9).filter(bool), min_size=1, max_size=7, unique=True))
@example([Fraction(1, 2), Fraction(1, 4)])
@example([Fraction(2), Fraction(6), Fraction(7, 2)])
def test_agrees_with_plain_linear_algebra(nodes):
    result = matrix(nodes=nodes, inverse=True)
    ell = len(nodes)
    plain = fmpq_mat(
        [[sum((1 - 1 / t) ** r for r in range(i + 1)) for t in result.nodes] for i in range(ell)]
    )
    assert [Fraction(str(t)) for t in result.nodes] == nodes
    assert fmpq_mat(result.entries()) == plain
    assert result.determinant == plain.det()
    assert fmpq_mat(result.inverse) == plain.inv()
    assert plain * fmpq_mat(ell, 1, result.solution) == fmpq_mat(ell, 1, range(1, ell + 1))


def test_two_hundred_nodes():
    result = matrix(200, inverse=True)
    sizes = range(1, 201)
    assert result.nodes == tuple(sizes)
    assert list(result.solution) == [fmpq((-1) ** j * comb(200, j) * j**200, factorial(200)) for j in sizes]
    last_column = [200 * (1 - fmpq(199, 200) ** i) for i in sizes]
    for j, expected in (0, 0), (117, 0), (199, 1):
        assert sum(a * b for a, b in zip(result.inverse[j], last_column, strict=True)) == expected


def test_rational_nodes_that_keep_the_solution_small():
    solution = matrix(nodes=[fmpq(60**2, j**2) for j in range(1, 61)]).solution
    assert list(solution) == [fmpq(-2 * (-1) ** j * comb(120, 60 - j), comb(120, 60)) for j in range(1, 61)]


def test_the_search_passes_over_a_candidate_that_makes_the_matrix_singular():
    assert search_nodes(4, [3, 3, 5, 3, 1, 5, 1, 9, 11]) == (3, 5, 1, 9)


def test_json(cli):
    assert cli("matrix", "--ell", 2, "--inverse", "--json").json == {
        "nodes": ["1", "2"],
        "matrix": [["1", "1"], ["1", "3/2"]],
        "determinant": "1/2",
        "solution": ["-1", "2"],
        "inverse": [["3", "-2"], ["-2", "2"]],
    }


def test_large_parts_are_printed_on_request(cli):
    plain = cli("matrix", "--ell", 11, "--json").json
    assert (plain["matrix"], plain["inverse"]) == (None, None)
    assert len(cli("matrix", "--ell", 11, "--entries", "--json").json["matrix"]) == 11


@pytest.mark.parametrize("nodes", ["2,6,7/2", "2, 6, 3.5", "2 6 3.5"])
def test_text(cli, nodes):
    run = cli("matrix", "--nodes", nodes, "--inverse")
    assert run.code == 0
    assert all(part in run.out for part in ("det M = -5/588", "-49/15", "109/49", "-196/5"))
