"""One false claim for each kind of bug that other proof checkers have shipped."""

import pytest

from verify.kernel.errors import Rejected
from verify.kernel.normalize import Normalizer

ALL_OF_FALSE = ["all", ["lam", "Int", ["not", ["and"]]]]


def deduction(*steps, unroll=False):
    return {"statement": {"unroll": unroll, "steps": list(steps)}}


@pytest.mark.parametrize(
    "show",
    [
        pytest.param("1 < 2, 2 < 1, 2 < 3", id="one conjunct checked, not all"),
        pytest.param("all(k != 3 for k in range(7))", id="one member checked, not all"),
        pytest.param("[1, 2][-1] == 2", id="a negative index"),
        pytest.param("1/3 == 0.3333333333333333", id="a fraction became a float"),
        pytest.param("10 ** 30 / 3 * 3 != 10 ** 30", id="a quotient became a float"),
        pytest.param("7 // -2 == -3", id="Euclidean division"),
        pytest.param("-7 // 2 == -3", id="truncating division"),
        pytest.param("7 % -2 == 1", id="Euclidean remainder"),
        pytest.param("all(k * m == k for k in Int for m in Int)", id="a product dropped"),
        pytest.param("all(4 * k + 6 * m != 2 for k in Int for m in Int)", id="tightening by the minimum"),
        pytest.param("all(t <= 0 or t >= 1 for t in Real)", id="tightening a Real"),
        pytest.param("all(t / t == 1 for t in Real)", id="x / x"),
        pytest.param("sum(k for k in range(5, 2)) == -9", id="a sum run backwards"),
        pytest.param("all(implies(t > 0, t > 1) for t in Real)", id="the truth value of a formula"),
        pytest.param("all((lambda m: all(k == m for k in {0, 1}))(k) for k in {0, 1})", id="capture"),
        pytest.param("all(all(floor(k) == k for k in Real) for k in Int)", id="one name at two types"),
        pytest.param("all(k >= 0 and not k >= 0 for k in {0, 1})", id="a cache without polarity"),
        pytest.param("all(sum(m * k for m in {1}) == -1 for k in {-1, -2})", id="a cache keyed by a hash"),
    ],
)
@pytest.mark.parametrize(
    "evidence", [{}, deduction(), deduction(unroll=True)], ids=["evaluate", "normal", "unroll"]
)
def test_a_false_statement(checked, show, evidence):
    with pytest.raises(Rejected, match="statement: "):
        checked("", f"show({show})", evidence=evidence)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        pytest.param([], "without a contradiction", id="an empty proof"),
        pytest.param([["sorry"]], "no rule", id="a hole"),
        pytest.param([["resolve", -1]], "malformed", id="a negative term number"),
        pytest.param([["resolve", 99]], "malformed", id="a term number out of range"),
        pytest.param(
            [["suppose", ["not", ["and"]]]], "without a contradiction", id="an assumption left open"
        ),
        pytest.param(
            [["suppose", ["and", ALL_OF_FALSE, ["not", ["and"]]]], ["discharge"]],
            "without a contradiction",
            id="an assumption leaked",
        ),
        pytest.param(
            [
                [
                    "suppose",
                    ["all", ["lam", "Bool", ["witness", ["all", ["lam", "Bool", ["var", 1, "Bool"]]], 0]]],
                ]
            ],
            "a closed universal",
            id="a witness that depends on a bound variable",
        ),
        pytest.param([["axiom", "mine", {}]], "no axiom", id="an axiom of its own"),
        pytest.param([["lemma", "induction", {}]], "no lemma", id="an axiom passed off as a lemma"),
        pytest.param([["lemma", "c", {}]], "no lemma", id="its own statement"),
    ],
)
def test_a_false_proof(checked, steps, message):
    with pytest.raises(Rejected, match=message):
        checked("", "show(False)", evidence=deduction(*steps))


def test_an_empty_goal(checked):
    with pytest.raises(Rejected, match="needs a `show`"):
        checked("", "show()")
    with pytest.raises(Rejected, match="evidence must be for exactly"):
        checked("", "show(False)", owed=[])


def test_a_term_has_no_truth_value(term):
    with pytest.raises(TypeError):
        bool(Normalizer(unroll=False)(term("x > 0")))


def test_a_point_of_the_linearised_problem_is_no_counterexample(checked):
    with pytest.raises(Rejected, match="evaluates to False"):
        checked("x: Real", "show(x * x >= 0)", verdict="refuted", owed=["counterexample"], values={"x": "-1"})


def test_an_axiom_is_not_matched_by_name(checked):
    fields = {"evidence": deduction(["axiom", "induction", {}]), "axioms": ["induction"]}
    with pytest.raises(Rejected, match="must hold one claim"):
        checked("", "show(False)", before="@axiom\ndef induction():\n    show(False)", **fields)
    with pytest.raises(Rejected, match="without a contradiction"):
        checked("", "show(induction)", before="induction = False", **fields)


def test_a_vacuous_statement_is_not_proved(checked):
    with pytest.raises(Rejected, match="instance: it evaluates to False"):
        checked("n: Int", "assume(n < n)", "show(False)", values={"n": "0"}, evidence=deduction())


def test_the_library_cannot_be_redefined(checked):
    before = "def monotone(f: SetFunction, N: Set): return True"
    with pytest.raises(Rejected, match="already defined"):
        checked("", "show(monotone(lambda S: -len(S), {0}))", before=before)
