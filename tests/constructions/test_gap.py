import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.constructions.gap import gap
from verify.constructions.matrix import matrix
from verify.rationals import decimal

node_lists = st.lists(st.fractions(1, 9, max_denominator=4), min_size=1, max_size=5, unique=True)


@given(node_lists, st.integers(1, 12), st.integers(1, 5))
def test_agrees_with_the_definition(nodes, part, m):
    solved = matrix(nodes=nodes)
    terms = list(zip(solved.nodes, solved.solution, strict=True))

    def side(sign, y):
        return sum((abs(x) * t * (1 - (1 - 1 / t) ** y) for t, x in terms if sign * x > 0), fmpq(0))

    k = part * m
    result = gap(k=k, m=m, nodes=nodes)
    alpha = (part + side(-1, part)) / side(1, part)
    beta = 1 - (k + side(-1, k)) / (m * (part + side(-1, part)))
    assert (result.alpha, result.beta, result.ratio) == (alpha, beta, 2 / ((1 - beta) * min(alpha, m)))
    assert result.agree_up_to == len(nodes)
    assert result.good(0) == result.bad(0) == 0


@pytest.mark.parametrize(
    ("ell", "k", "m", "expected"),
    [
        (1, 16, 4, ["4", "0", "1/2"]),
        (2, 12, 3, ["4/3", "2/15", "45/26"]),
        (2, 64, 4, ["16384/3855", "3/68", "34/65"]),
    ],
)
def test_json(cli, ell, k, m, expected):
    answer = cli("gap", "--ell", ell, "--k", k, "--m", m, "--json").json
    assert [answer["alpha"], answer["beta"], answer["ratio"]] == expected


def test_numbers_longer_than_python_prints(cli):
    arguments = "gap", "--ell", 4, "--k", 50_000, "--m", 10
    assert len(cli(*arguments, "--json").json["beta"]) > 4300
    assert f"≈ {decimal(gap(4, 50_000, 10).alpha)}" in cli(*arguments).out


@pytest.mark.parametrize("known", [{}, {"k": 600}, {"m": 4}])
@pytest.mark.parametrize("nodes", ["1", "1,2,3", "9,9/4,1"])
def test_closed_forms_agree_with_measurements(cli, nodes, known):
    values = {"k": 600, "m": 4}
    measured, derived = gap(nodes=nodes, **values), gap(nodes=nodes, **known)
    printed = cli(
        "gap", "--nodes", nodes, *(f"--{name}={value}" for name, value in known.items()), "--json"
    ).json
    assert {symbol.name for symbol in derived.ratio.free_symbols} == values.keys() - known.keys()
    for name in "alpha", "beta", "ratio":
        exact = sympy.Rational(str(getattr(measured, name)))
        for form in getattr(derived, name), sympy.sympify(printed[name]):
            value = form.xreplace(
                {symbol: sympy.Integer(values[symbol.name]) for symbol in form.free_symbols}
            )
            assert value.doit() == exact
            assert float(value) == pytest.approx(float(exact))


def test_a_long_power_stays_a_power(cli):
    assert f"(1/2)**{10**30})" in cli("gap", "--ell", 3, "--k", "1e30").out
