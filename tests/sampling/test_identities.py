import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.claimfiles.loading import ClaimFile, packaged_entry
from verify.kernel.errors import Undefined
from verify.kernel.evaluate import Evaluator
from verify.sampling import interpreter
from verify.sampling.checks.identities import compare_sides, is_identity
from verify.sampling.interpreter import Interpreter, NoValue
from verify.sampling.precision import Precision


def lemma(parameters, show, assume="True"):
    text = f"@lemma\ndef planted({parameters}):\n    assume({assume})\n    show({show})\n"
    return ClaimFile(text, "planted.claim").entries["planted"]


def test_the_catalogues_identities_agree_and_most_have_a_point(cli):
    run = cli("sample", "identities", "--scale", "1/3", "--json")
    found = run.json["identities"]
    untested = [identity for identity in found if identity["agrees"] is None]
    assert (run.code, run.json["checks"]) == (0, [])
    assert len(found) > 200 and len(untested) < len(found) / 4
    assert all(identity["reason"] and not identity["points"] for identity in untested)


@pytest.mark.parametrize(
    ("parameters", "assume", "right", "wrong"),
    [
        (
            "x: Real, y: Real",
            "True",
            "exp(x + y) == exp(x) * exp(y)",
            "exp(x + y) == exp(x) * exp(y) + 1e-35",
        ),
        ("x: Real", "True", "sqrt(x * x) == abs(x)", "sqrt(x * x) == x"),
        ("n: Int", "n >= 0", "floor(3 * n / 3) == n", "floor(n / 3) == n / 3"),
        (
            "f: Fn[T, Real], A: Set[T], x: T",
            "x in A",
            "sum(f(y) for y in A - {x}) == sum(f(y) for y in A) - f(x)",
            "sum(f(y) for y in A | {x}) == sum(f(y) for y in A) + f(x)",
        ),
        (
            "f: SetFunction, N: Set",
            "additive(f, N)",
            "all(f(S) + f(N - S) == f(N) for S in subsets(N))",
            "all(f(S) + f(N) == f(N - S) for S in subsets(N))",
        ),
        ("n: Int", "True", "all(implies(i >= 0, abs(i) == i) for i in Int)", "all(abs(i) == i for i in Int)"),
    ],
)
def test_a_planted_wrong_identity_fails_beside_the_right_one(parameters, assume, right, wrong):
    outcome = compare_sides(lemma(parameters, right, assume))
    assert outcome.agrees and outcome.nonzero > 0
    outcome = compare_sides(lemma(parameters, wrong, assume))
    assert outcome.agrees is False and "the sides are" in outcome.reason


def test_more_digits_see_a_smaller_error():
    entry = lemma("x: Real", "x == x + 1e-50")
    assert [compare_sides(entry, digits=digits).agrees for digits in (60, 90)] == [True, False]


@pytest.mark.parametrize(
    ("assume", "show", "reason"),
    [
        ("n > 1000", "n == 0", "satisfy its assumptions"),
        ("all(i * i >= n for i in Int)", "n == 0", "whole type"),
        ("True", "implies(n > 1000, n == 0)", "no equation applied"),
        ("True", "n / 0 == 1", "no equation applied"),
    ],
)
def test_without_a_point_nothing_agrees(assume, show, reason):
    outcome = compare_sides(lemma("n: Int", show, assume), wanted=2)
    assert (outcome.agrees, outcome.points) == (None, 0) and reason in outcome.reason


def test_the_command_fails_on_a_wrong_identity_and_counts_the_untested_apart(cli, monkeypatch):
    planted = [lemma("n: Int", "n + n == 2 * n"), lemma("n: Int", "n == 0", "n > 1000")]
    monkeypatch.setattr("verify.sampling.checks.runner.identities", lambda _: list(planted))
    run = cli("sample", "identities")
    assert run.code == 0 and "1 of 1 identities agree" in run.out and "found for 1 more" in run.out
    planted[0] = lemma("n: Int", "n + n == n * n")
    run = cli("sample", "identities")
    assert run.code == 1 and "planted: DISAGREES: the sides are" in run.out
    del planted[0]
    assert cli("sample", "identities").code == 3


def test_refuted_claims_and_inequalities_are_no_identities():
    others = ["ops.lemma9.printed", "ops.definition1.good_part_is_optimal", "ops.lemma1.tail"]
    assert not any(is_identity(packaged_entry(name)) for name in others)
    assert is_identity(packaged_entry("ops.lemma9.where_it_holds"))


NUMBERS = st.recursive(
    st.integers(-4, 6).map("({})".format),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *(f"({{}} {op} {{}})" for op in ("+", "-", "*", "/", "//", "%")),
                "ceil({} / 3 + {})",
                "({} ** min(max(floor({}), -2), 2))",
                "binomial(floor({}) % 7 - 1, floor({}) % 5)",
                "sum(max(i, {}) for i in range(floor({}) % 4))",
                "mean(len(S) * {} for S in subsets(range(4), floor({}) % 6))",
                "len({{{} / 3, {} / 3, 1 - 2 / 3}})",
                "[{}, 2, 3][floor({}) % 4]",
                "(1 if {} <= {} else 0)",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


@given(NUMBERS)
def test_the_interpreter_agrees_with_the_exact_evaluator(text):
    term = lemma("", f"{text} == 0").claim.conclusion.args[0]
    evaluate = Interpreter(Precision(60))
    try:
        exact = Evaluator()(term)
    except Undefined:
        with pytest.raises(NoValue):
            evaluate(term)
    else:
        assert evaluate.close(evaluate(term), evaluate.precision.number(exact))


def test_the_interpreter_takes_only_terms_from_the_kernel():
    imports = [
        n for n in ast.parse(Path(interpreter.__file__).read_text()).body if isinstance(n, ast.ImportFrom)
    ]
    assert [node.module for node in imports if "kernel" in node.module] == ["verify.kernel.terms"]
