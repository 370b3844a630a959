"""The linear algebra under the search, against plain recomputation."""

import numpy as np
import pytest
from flint import fmpq, fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from verify.claimfiles.loading import ClaimFile
from verify.kernel import rules
from verify.kernel.normalize import Normalizer, nonnegative
from verify.kernel.notation import TRUE, conjuncts
from verify.kernel.terms import substitute
from verify.search.automatic.facts import Fact
from verify.search.automatic.families import family_of
from verify.search.automatic.pivoting import solve_by_pivoting
from verify.search.automatic.symmetry import quotient
from verify.search.automatic.tableau import Tableau
from verify.search.elimination import solve_exactly
from verify.search.farkas import Row, absurd_combination


def matrices(width):
    return st.lists(
        st.lists(st.integers(-3, 3), min_size=width, max_size=width), min_size=1, max_size=width + 3
    )


def sparse(row):
    return {j: fmpq(value) for j, value in enumerate(row) if value}


def value(form, point):
    return sum(coefficient * point.get(j, 0) for j, coefficient in form.items())


@given(st.one_of(matrices(4), matrices(18)))
def test_elimination_solves_exactly_the_solvable_systems(rows):
    equations = [(sparse(row[:-1]), fmpq(row[-1])) for row in rows]
    solution = solve_exactly(equations)
    assert (solution is not None) == (fmpq_mat(rows).rank() == fmpq_mat([row[:-1] for row in rows]).rank())
    assert solution is None or all(value(form, solution) == side for form, side in equations)


@given(matrices(4))
def test_pivoting_and_highs_agree_and_each_answer_is_right(rows):
    system = [(sparse(row[:-1]), row[-1] > 0) for row in rows]
    found = solve_by_pivoting(system, [])
    weights = absurd_combination([Row(form, ">" if strict else ">=") for form, strict in system])
    if isinstance(found, dict):
        assert weights is None
        assert all(value(form, found) >= strict for form, strict in system)
    else:
        assert all(weight > 0 for weight in weights.values())
        assert any(system[i][1] for i in weights)
        assert all(sum(w * system[i][0].get(j, 0) for i, w in weights.items()) == 0 for j in range(3))
        assert absurd_combination([Row(system[i][0], ">" if system[i][1] else ">=") for i in found])


def formula(text, n=4):
    source = f"@claim\ndef it(f: SetFunction, c: Real):\n    N = ground({n})\n    show({text})\n"
    return ClaimFile(source, "test").entries["it"].claim.conclusion


def instances(normal, universal):
    if universal.op != "all":
        return set(conjuncts(universal))
    bodies = [normal(substitute(universal.args[0].args[0], [x])) for x in normal.members(universal.args[1])]
    return set().union(*(instances(normal, body) for body in bodies))


@pytest.mark.parametrize(
    "text",
    [
        "submodular(f, N)",
        "subadditive(f, N)",
        "additive(f, N)",
        "size_only(f, N)",
        "submodularity_ratio_at_least(f, N, 2 / 3)",
        "generalized_curvature_at_most(f, N, c)",
        "all(f(S) / (1 + len(S)) <= [3, 1, 4, 1][e] * f(S | {e}) + 1 / 2 for S in subsets(N) for e in N)",
    ],
)
def test_a_family_has_the_rows_that_the_normaliser_gives(text):
    normal = Normalizer(unroll=True)
    universal = normal(formula(text))
    family = family_of(universal)
    rows = [nonnegative(family.block.polynomial(i)) for i in range(len(family.block.matrix))]
    assert set(rows) - {TRUE} == instances(normal, universal)
    for i, row in enumerate(rows):
        assert row in conjuncts(normal(rules.instance(universal, family.values(i))[1]))


@pytest.mark.parametrize(
    ("more", "orbits"),
    [
        ("True", 8),
        ("f({0}) >= 1", 12),
        ("f({0}) > f({1}) > f({2}) > f({3})", 32),
        ("all(f({e, (e + 1) % 5}) >= 1 for e in N)", 8),  # a ring: no two elements are interchangeable
        ("f({0, 1}) >= 1 and f({2, 3}) >= 1", 18),  # four look alike, but only within pairs are they
    ],
)
def test_symmetry_merges_the_rotations_of_interchangeable_elements(more, orbits):
    tableau = Tableau(Normalizer(unroll=True))
    tableau.add(Fact(tableau.normal(formula(f"submodular(f, N) and {more}", n=5))))
    tableau.saturate()
    matrix, monomials = tableau.relaxation.whole(), list(tableau.relaxation.columns)
    reduced = quotient(matrix, monomials)
    assert reduced.width == orbits + 1  # necklaces, and the constant
    point = np.arange(reduced.width) ** 2.0
    spread = matrix.times(point[reduced.columns])
    for row, expected in enumerate(reduced.matrix.times(point)):
        assert set(spread[reduced.orbit(row)]) == {expected}
