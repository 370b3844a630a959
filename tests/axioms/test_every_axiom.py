"""Every axiom on small values, in the total model and in the evaluator. A new axiom is tested unasked."""

import itertools
from contextlib import suppress
from random import Random

import pytest

from scripts.trust.model import meaning
from verify.kernel.calls import apply
from verify.kernel.claims import axioms, read_module
from verify.kernel.errors import Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.notation import and_
from verify.kernel.syntax import parse_expression, read_type
from verify.kernel.terms import bind_each, retype
from verify.kernel.types import VARIABLES, spell, variables_in

MOST_CASES = 150
VALUES = {
    "Bool": ["False", "True"],
    "Int": ["0", "1", "-1", "2", "-2", "3", "5"],
    "Real": ["0", "1", "-1", "1/2", "-7/3", "9/4", "2"],
    "Set": ["set()", "{0}", "{1}", "{-1, 1}", "{0, 1, -1}"],
    "Set[Real]": ["set()", "{0}", "{1/2, 1}"],
    "Set[Set]": ["set()", "{set()}", "{{0}, {1}}"],
}
# For a function: a number made from its argument `t`, and a result made from that number.
NUMBERS = {"Int": "t", "Real": "t", "Set": "sum(t)", "Set[Real]": "sum(t)", "Set[Set]": "len(t)"}
RESULTS = {
    "Bool": ["True", "False", "{} >= 0", "{} < 2", "{} != 1"],
    "Int": ["0", "floor({})"],
    "Real": ["0", "{}", "1/2 - {} ** 2", "1 / {}"],
    "Set": ["set()", "range(floor({}))"],
}


def texts(type_):
    if type_[0] == "Fn":
        return [f"lambda t: {form.format(NUMBERS[spell(type_[1])])}" for form in RESULTS[spell(type_[2])]]
    if type_[0] == "Seq":
        return ["[]", *(f"[{text}, {text}]" for text in texts(type_[1]))]
    return VALUES[spell(type_)]


def values(type_):
    scope = read_module("", "value").scope("value", "value")
    return [scope.typed(parse_expression(text, "value"), type_) for text in texts(type_)]


def cases(claim, formula, chosen):
    """The formula at small values of the claim's parameters, with `chosen` for the type variables."""
    function = retype(bind_each(list(claim.parameters.values()), formula), dict.fromkeys(VARIABLES, chosen))
    domains, type_ = [], function.type
    for _ in claim.parameters:
        _, parameter, type_ = type_
        domains.append(values(parameter))
    points = list(itertools.product(*domains))
    return [apply(function, *point) for point in Random(0).sample(points, min(len(points), MOST_CASES))]


def failures(claim):
    generic = any(variables_in(parameter.type) for parameter in claim.parameters.values())
    found = []
    for chosen in map(read_type, ["Int", "Real", "Set"] if generic else ["Int"]):
        assert any(map(meaning, cases(claim, and_(*claim.assumptions), chosen))), "no case tests it"
        for case in cases(claim, claim.body, chosen):
            found += [] if meaning(case) else [case]
            with suppress(Undecided):
                found += [] if Evaluator()(case) else [case]
    return found


@pytest.mark.parametrize("name", axioms())
def test_it_holds_on_small_values(name):
    assert not failures(axioms()[name]())


@pytest.mark.parametrize(
    ("parameters", "show"),
    [
        ("x: Real", "x * (1 / x) == 1"),
        ("x: Real, n: Int", "x ** (n + 1) == x * x ** n"),
        ("x: Real", "sqrt(x) * sqrt(x) == x"),
        ("x: Real", "exp(x) > 1 + x"),
        ("f: Fn[T, Real], S: Set[T]", "any(f(z) == max(f(y) for y in S) for z in S)"),
        ("P: Fn[Int, Bool], n: Int", "implies(P(0) and all(implies(P(i), P(i + 1)) for i in Int), P(n))"),
    ],
)
def test_a_missing_side_condition_would_be_noticed(parameters, show):
    assert failures(read_module(f"@lemma\ndef wrong({parameters}): show({show})", "wrong").claims["wrong"]())
