"""Each kind's table and single values against its definition, computed another way."""

from itertools import combinations

import pytest
import sympy
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from verify.kernel.errors import InputError, LimitError
from verify.routines.table import elements
from verify.setfunctions.analysis import analyze
from verify.setfunctions.kinds import Options, load

few = settings(max_examples=15)


def matrices(height, width, least=-2):
    entries = st.sampled_from([*range(least, 3), sympy.Rational(1, 3)])
    return st.lists(st.lists(entries, min_size=width, max_size=width), min_size=height, max_size=height)


def agrees(rows, kind, definition, **options):
    objective, _ = load([[str(entry) for entry in row] for row in rows], kind, Options(**options))
    table = objective.table()
    for mask in range(table.full + 1):
        chosen = elements(mask)
        assert str(table.value(mask)) == str(objective.value(chosen[::-1])) == str(definition(chosen))


@few
@given(matrices(4, 2), st.booleans())
def test_a_optimal(rows, normalize):
    assume(not normalize or all(map(any, rows)))

    def definition(chosen):
        precision = sympy.eye(2) * sympy.Rational(9, 4)
        for x in (sympy.Matrix(rows[e]) for e in chosen):
            precision += x * x.T / (x.dot(x) if normalize else 1) / 25
        return 2 / sympy.Rational(9, 4) - precision.inv().trace()

    agrees(rows, "a-optimal", definition, beta="1.5", sigma=5, normalize=normalize)


@few
@given(matrices(4, 3))
def test_determinantal(factor):
    kernel = sympy.Matrix(factor) * sympy.Matrix(factor).T
    agrees(
        kernel.tolist(), "determinantal", lambda s: (sympy.eye(4) + kernel / 4).extract(s, s).det(), sigma=2
    )


@few
@given(matrices(4, 4, least=0))
def test_regression_with_dependent_columns(rows):
    rows = [[a, 2 * a, 1, b, c, y] for a, b, c, y in rows]
    data = sympy.Matrix(rows)
    target = data[:, -1] - sympy.ones(4, 1) * sympy.Rational(sum(data[:, -1]), 4)
    assume(any(target))

    def definition(chosen):
        basis = sympy.Matrix.hstack(*sympy.ones(4, 1).row_join(data[:, chosen]).columnspace())
        fitted = basis * (basis.T * basis).solve(basis.T * target)
        return fitted.dot(fitted) / target.dot(target)

    agrees(rows, "regression", definition)


@few
@given(matrices(3, 4, least=0))
def test_facility_location(rows):
    agrees(rows, "facility-location", lambda s: sum(max([0, *(row[e] for e in s)]) for row in rows))


@few
@given(matrices(3, 3, least=-1), st.integers(0, 2))
def test_linear_program_against_its_vertices(rows, bound):
    objective, constraints = rows[0], [[*rows[1], bound], [*rows[2], 1], [1, 1, 1, 3]]
    walls = sympy.Matrix([*constraints, *(-sympy.eye(3, 4)).tolist()])
    corners = [walls[list(tight), :] for tight in combinations(range(6), 3)]
    points = [corner[:, :3].solve(corner[:, 3]) for corner in corners if corner[:, :3].det()]
    vertices = [x for x in points if max(walls[:, :3] * x - walls[:, 3]) <= 0]

    def definition(chosen):
        return max(x.dot(objective) for x in vertices if all(e in chosen or not x[e] for e in range(3)))

    agrees([[*objective, 0], *constraints], "lp", definition)


def test_known_values():
    design = analyze([[1, 0], ["3/5", "4/5"], ["4/5", "3/5"]], "a-optimal")
    assert (design.gamma, design.alpha) == (fmpq(2725937, 2754206), fmpq(111392, 144417))
    determinant = analyze([[2, 1], [1, 3]], "determinantal")
    assert (determinant.gamma, determinant.alpha) == (fmpq(5, 10), 0)  # tr Σ / (det(I + Σ) − 1)
    program = analyze([[1, 1, 1, 0], [1, 1, 0, 1], [1, 0, 1, 1]], "lp", k=2)
    assert (program.gamma, program.alpha, program.greedy, program.optimum, program.guarantee) == (
        0,
        1,
        1,
        2,
        0,
    )


def test_boston():
    pytest.importorskip("mlxtend")
    from importlib.resources import files

    lines = files("mlxtend").joinpath("data/data/boston_housing.csv").read_text().splitlines()
    result = analyze([line.split(",") for line in lines[:14]], "a-optimal", normalize=True, k=2)
    found = (result.alpha, result.total_curvature, result.gamma, result.gamma_greedy, result.alpha_greedy)
    assert [round(float(value), 4) for value in found] == [0.9872, 0.9872, 0.9858, 1, 0.8316]


@few
@given(matrices(4, 3, least=0), st.sampled_from(["a-optimal", "determinantal", "facility-location"]))
def test_known_bounds_hold(rows, kind):
    assume(all(map(any, rows)))
    rows = (sympy.Matrix(rows) * sympy.Matrix(rows).T).tolist() if kind == "determinantal" else rows
    data, options = [list(map(str, row)) for row in rows], {"normalize": True} if kind == "a-optimal" else {}
    bounds, result = load(data, kind, Options(**options))[0].known_bounds(), analyze(data, kind, **options)
    if kind == "a-optimal":
        assert bounds.alpha_at_most >= result.alpha and bounds.gamma_at_least <= result.gamma
    else:
        assert (bounds.alpha_at_most, bounds.gamma_at_least) == (result.alpha, result.gamma)


def test_the_norm_bound_is_tight_and_never_below():
    objective, _ = load([[1, -2]] * 3, "a-optimal", Options(normalize=True))
    assert 3 <= objective.squared_norm() <= fmpq(30001, 10000)


def test_past_twenty_elements():
    result = analyze([[1, e] for e in range(24)], "a-optimal", normalize=True, k=2)
    assert result.attained_at["greedy"]["run"] == [0, 23]
    assert result.alpha is result.gamma is result.optimum is result.properties["submodular"] is None
    assert fmpq(1, 2) == result.bounds.gamma_at_least <= result.estimates.gamma_at_most
    assert result.estimates.alpha_at_least <= result.bounds.alpha_at_most
    assert 0 < result.guarantee < fmpq(1, 2)
    assert "sampled estimates" in str(result)


def test_estimates_give_no_guarantee():
    result = analyze(lambda s: len(s) ** 2, n=30, k=3)
    assert (result.greedy, result.guarantee, result.bounds) == (9, None, None)
    assert fmpq(1, 30) <= result.estimates.gamma_at_most < 1
    assert analyze(lambda s: -len(s), n=30).properties["monotone"] is False


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([0, 1, 2], {}, "not 3"),
        ([0, 1], {"k": 2}, "at most the number of elements"),
        ([0, 1], {"k": 0}, "at least 1"),
        ([0, 1], {"beta": 2}, "`beta` does not apply"),
        ([0, 1], {"kind": "matroid"}, "must be one of"),
        ([0, 1], {"names": "ab"}, "different names"),
        (len, {}, "needs `n` or `names`"),
        (lambda s: float("nan"), {"n": 2}, "must be finite"),
        (lambda s: None, {"n": 2}, "at the set"),
        ([[1, 2], [3]], {"kind": "a-optimal"}, "equal rows"),
        ([[0, 0]], {"kind": "a-optimal", "normalize": True}, "is zero"),
        ([[1, 0]], {"kind": "a-optimal", "sigma": 0}, "positive"),
        ([[1, 0]], {"kind": "determinantal"}, "square"),
        ([[1, 0], [1, 1]], {"kind": "determinantal"}, "symmetric"),
        ([[0, 2], [2, 0]], {"kind": "determinantal"}, "not positive definite"),
        ([[1, -1]], {"kind": "facility-location"}, "negative"),
        ([[1, 2]], {"kind": "coverage"}, "0 or 1"),
        ([[1, 5], [2, 5]], {"kind": "regression"}, "constant"),
        ([[1, 1, 0], [1, 0, 1]], {"kind": "lp"}, "unbounded"),
        ([[1, 0], [1, -1]], {"kind": "lp"}, "negative right-hand side"),
        ([[1, 1], [1, 1]], {"kind": "lp"}, "must end in 0"),
    ],
)
def test_bad_input(source, options, message):
    with pytest.raises(InputError, match=message):
        analyze(source, **options)


def test_limits(tmp_path):
    with pytest.raises(LimitError, match="10,000"):
        analyze(len, n=10**9)
    with pytest.raises(LimitError, match="fewer digits"):
        analyze([[f"1.{'1' * 200}", e] for e in range(20)], "a-optimal")
    with pytest.raises(LimitError, match="at most 20"):
        analyze(len, n=21, out=tmp_path)
