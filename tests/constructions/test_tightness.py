from itertools import accumulate, combinations

import pytest
import sympy
from flint import fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from verify.constructions.tightness import tightness
from verify.constructions.two_groups import TwoGroups
from verify.rationals import rational
from verify.setfunctions.analysis import analyze

shares = st.fractions(0, 1, max_denominator=12).map(rational)


@given(st.integers(2, 30), shares, shares.filter(bool))
def test_the_instance_meets_the_guarantee(k, alpha, gamma):
    result = tightness(k, alpha, gamma)
    bound = gamma / k * sum((1 - alpha * gamma / k) ** i for i in range(k))
    assert (result.alpha, result.gamma) == (alpha, gamma)
    assert result.ratio == result.guarantee == bound
    assert result.greedy == result.function(range(k)) == bound / gamma
    assert result.optimum == result.greedy_preferring_omega == result.function(range(k, 2 * k)) == 1 / gamma


@st.composite
def two_groups(draw):
    """Any monotone function of this shape, given by its values with none and with all of the mass."""
    k = draw(st.integers(1, 4))
    steps = st.lists(st.integers(1, 9), min_size=k + 1, max_size=k + 1)
    masses = sorted(draw(steps)[1:], reverse=True)
    light, heavy = (list(accumulate(draw(steps))) for _ in range(2))
    lift = max(a - b for a, b in zip(light, heavy, strict=True)) + draw(st.integers(0, 20))
    slope = [fmpq(b + lift - a, sum(masses)) for a, b in zip(light, heavy, strict=True)]
    assume(any(slope))
    return TwoGroups(tuple(map(fmpq, masses)), tuple(fmpq(value - light[0]) for value in light), tuple(slope))


@given(two_groups())
def test_measuring_by_structure_agrees_with_the_full_table(function):
    k = len(function.masses)
    table = analyze(function, n=2 * k, k=k)
    assert function.is_monotone()
    assert (function.curvature(), function.submodularity_ratio()) == (table.alpha, table.gamma)
    assert (function.greedy(), function.optimum()) == (table.greedy, table.optimum)


def test_the_least_k_measured_by_structure_agrees_with_the_full_table():
    result = tightness(5, "2/3", "0.3")
    table = analyze(result.function, n=10, k=5)
    assert "each count" in result.method
    assert (result.alpha, result.gamma, result.greedy) == (table.alpha, table.gamma, table.greedy_worst)
    assert result.optimum == max(map(result.function, combinations(range(10), 5)))


@pytest.mark.parametrize(("base", "slope"), [((1, 0), (1, 2)), ((0, 1), (3, 1)), ((0, 5), (1, -1))])
def test_a_falling_value_is_noticed(base, slope):
    assert not TwoGroups((fmpq(1),), tuple(map(fmpq, base)), tuple(map(fmpq, slope))).is_monotone()


@pytest.mark.parametrize("alpha", ["0", "2/3"])
@pytest.mark.parametrize("kept", [(), ("k",), ("alpha",), ("k", "alpha"), ("k", "gamma"), ("alpha", "gamma")])
def test_closed_forms_agree_with_measurements(alpha, kept):
    values = {"k": "6", "alpha": alpha, "gamma": "2/5"}
    measured, derived = tightness(**values), tightness(**{name: values[name] for name in kept})
    for name in "alpha", "gamma", "greedy", "optimum", "ratio", "guarantee", "greedy_preferring_omega":
        form = getattr(derived, name)
        assert not {symbol.name for symbol in form.free_symbols} & set(kept)
        for symbol in sorted(form.free_symbols, key=str, reverse=True):
            value = sympy.Rational(values[symbol.name])
            form = form.subs(symbol, value) if value else sympy.limit(form, symbol, 0)
        assert str(form) == str(getattr(measured, name))


def test_json(cli):
    answer = cli("tightness", "--k", 2, "--alpha", "0.5", "--gamma", "1/2", "--json").json
    expected = {"alpha": "1/2", "gamma": "1/2", "greedy": "15/16", "optimum": "2", "ratio": "15/32"}
    assert expected.items() <= answer.items()
    assert "all 16 sets" in answer["method"]


def test_text(cli):
    assert "19/27 ≈ 0.703704" in cli("tightness", "--k", 3, "--alpha", 1, "--gamma", 1).out
    assert "(1 - (1 - alpha/1000000)**1000000)/alpha" in cli("tightness", "--k", 10**6, "--gamma", 1).out
