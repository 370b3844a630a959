"""Whole certificates: their format, and the obligations of each verdict."""

import json

import pytest

from verify.kernel.certificate import Certificate, load, loads
from verify.kernel.checker import claim_of
from verify.kernel.errors import Rejected
from verify.kernel.normalize import Normalizer
from verify.kernel.obligations import obligations

BY_NORMAL_FORM = {"unroll": False, "steps": []}
SMALL = {"range": {"n": "range(1, 4)"}, "values": {"n": "1"}}
GOOD = {"format": 1, "id": "c", "verdict": "proved", "source": ""}


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "no format version"),
        (GOOD | {"format": True}, "no format version"),
        (GOOD | {"format": 2}, "format 2"),
        (GOOD | {"goal": "True"}, "unknown or has the wrong type"),
        (GOOD | {"attained": 1}, "wrong type"),
        (GOOD | {"axioms": [1]}, "must hold strings"),
        (GOOD | {"values": {"n": 1}}, "must hold strings"),
        (GOOD | {"id": "../c"}, "names joined by dots"),
        (GOOD | {"id": "c\n"}, "names joined by dots"),
        (GOOD | {"id": "c" * 201}, "names joined by dots"),
        (GOOD | {"lemmas": ["a/b"]}, "names joined by dots"),
        (GOOD | {"bundle": [GOOD | {"bundle": []}]}, "do not nest"),
        ({"format": 1, "id": "c", "source": ""}, "needs an id, a verdict"),
        (GOOD | {"evidence": {"statement": 0.5}}, "not an exact number"),
        (GOOD | {"evidence": {"statement": float("nan")}}, "not an exact number"),
    ],
)
def test_a_malformed_document(document, message):
    with pytest.raises(Rejected, match=message):
        loads(json.dumps(document))


def test_reading(tmp_path):
    (tmp_path / "c.json").write_text(json.dumps(GOOD | {"bundle": [GOOD]}))
    assert load(tmp_path / "c.json").bundle[0].id == "c"
    with pytest.raises(Rejected, match="no such"):
        load(tmp_path)
    with pytest.raises(Rejected, match="repeated"):
        loads('{"format": 1, "format": 1}')


def test_checked_covers_its_whole_range(checked):
    ranges = {"n": "range(1, 4)", "k": "[1, n]"}
    assert checked("k: Int, n: Int", "show(k <= n)", range=ranges, values={"n": "2", "k": "n"})
    with pytest.raises(Rejected, match="statement: it evaluates to False"):
        checked("k: Int, n: Int", "show(k < 3)", range=ranges, values={"n": "2", "k": "n"})


@pytest.mark.parametrize(
    ("lines", "fields", "message"),
    [
        (["show(n > 0)"], SMALL | {"verdict": "proved"}, "does not fit"),
        (["show(True)"], {"verdict": "checked", "values": {"n": "1"}}, "does not fit"),
        (["show(True)"], {"verdict": "lemma", "owed": ["statement"]}, "does not fit"),
        (["show(True)"], {"verdict": "true", "values": {"n": "1"}}, "does not fit"),
        (["show(True)"], SMALL | {"kind": "lemma"}, "does not fit"),
        (["show(True)"], SMALL | {"kind": "lemma", "verdict": "lemma"}, "does not fit"),
        (["show(True)"], {"kind": "lemma", "verdict": "lemma", "values": {"n": "1"}}, "does not fit"),
        (["show(False)"], {"kind": "lemma", "verdict": "refuted", "values": {"n": "1"}}, "does not fit"),
        (["show(False)"], {"kind": "lemma", "verdict": "vacuous"}, "does not fit"),
        (["show(False)"], {"kind": "axiom", "verdict": "lemma"}, "does not fit"),
        (["show(False)"], SMALL | {"verdict": "refuted"}, "does not fit"),
        (["assume(False)", "show(True)"], SMALL | {"verdict": "vacuous"}, "does not fit"),
        (["show(n > 0)"], {"values": {"n": "1"}}, "cannot settle an unknown"),
        (["show(n > 0)"], SMALL | {"values": {}}, "every parameter a value"),
        (["show(n > 0)"], SMALL | {"values": {"n": "9"}}, "instance: it evaluates to False"),
        (["show(n > 0)"], SMALL | {"values": {"n": "3/2"}}, "expected Int"),
        (["show(n > 0)"], SMALL | {"values": {"n": "n"}}, "unknown name"),
        (["show(n > 0)"], SMALL | {"values": {"n": "1; 2"}}, "expected one expression"),
        (["show(n > 0)"], SMALL | {"values": {"n": "1", "k": "1"}}, "no parameter 'k'"),
        (["show(n > 0)"], SMALL | {"range": {"n": "{1, 3/2}"}}, "must be a set or sequence of its values"),
        (["show(False)"], SMALL | {"range": {"n": "set()"}}, "instance: it evaluates to False"),
        (["show(n > 0)"], SMALL | {"best": "1"}, "no best constant"),
        (["show(n > 0)"], SMALL | {"attained": True}, "no best constant"),
        (["show(n > 0)"], SMALL | {"owed": ["statement", "instance", "more"]}, "for exactly"),
        (["show(n > 0)"], SMALL | {"evidence": {"statement": "trust me"}}, "malformed"),
        (["show(n == n)"], SMALL | {"evidence": {"statement": BY_NORMAL_FORM | {"goal": 1}}}, "malformed"),
        (["show(n > 0)"], SMALL | {"axioms": ["induction"]}, "not those that it uses"),
        (["show(n > 0)"], SMALL | {"id": "d"}, "named as the id ends"),
        (["show(n > 0)"], SMALL | {"before": "@claim\ndef d(): show(False)"}, "must hold one claim"),
        (["show(1 / (n - 2) != 0)"], SMALL, "statement: .* divides by zero"),
    ],
)
def test_a_verdict_needs_its_obligations(checked, lines, fields, message):
    with pytest.raises(Rejected, match=message):
        checked("n: Int", *lines, **fields)


def test_a_counterexample_meets_the_assumptions_and_breaks_the_conclusion(checked):
    def refute(n):
        lines = "assume(n >= 0)", "show(1 / (n - 5) > 0)"
        return checked("n: Int", *lines, verdict="refuted", owed=["counterexample"], values={"n": n})

    assert refute("0").certificate.verdict == "refuted"
    for n, message in (("-1", "False"), ("6", "False"), ("5", "divides by zero")):
        with pytest.raises(Rejected, match=message):
            refute(n)


def test_vacuous_needs_a_case_and_a_contradiction_in_each(checked):
    def vacuous(cases):
        lines = "assume(n > 2)", "show(False)"
        return checked("n: Int", *lines, verdict="vacuous", owed=["contradiction"], range={"n": cases})

    assert vacuous("range(3)").certificate.verdict == "vacuous"
    for cases, message in (("range(4)", "False"), ("set()", "the range is empty"), ("{1 // 0}", "by zero")):
        with pytest.raises(Rejected, match=message):
            vacuous(cases)


@pytest.mark.parametrize(
    ("show", "best", "n", "message"),
    [
        ("n + 1 >= c * n", "4/3", "3", None),
        ("n + 1 <= n * c", "2", "1", None),
        ("all(k + 1 <= c * k for k in range(1, n + 1))", "2", "3", None),
        ("n + 1 >= c * n", "1", "3", "instance: it evaluates to False"),
        ("n + 1 >= c * n", "2", "1", "statement: it evaluates to False"),
        ("n + 1 >= c * n", "4/3", "2", "instance: it evaluates to False"),
        ("n - 1 >= c * (n - 1)", "1/2", "1", "instance: it evaluates to False"),
        ("0 >= c * -n", "0", "1", "instance: it evaluates to False"),
        ("n + 1 >= c * n", "", "3", "expected a rational"),
        ("n >= c * c", "1", "1", "must show"),
        ("n >= c + 0", "1", "1", "must show"),
        ("c * n >= c * 1", "1", "1", "must show"),
        ("n > c * 1", "0", "1", "must show"),
        ("n == c * n", "1", "1", "must show"),
        ("all(n >= c * 1 for k in range(floor(c)))", "1", "1", "must show"),
        ("True", "1", "1", "must show"),
    ],
)
def test_an_attained_best_constant(checked, show, best, n, message):
    def run():
        return checked(
            "n: Int, c: Best", f"show({show})", **SMALL | {"values": {"n": n}}, best=best, attained=True
        )

    if message is None:
        assert run().certificate.best == best
    else:
        with pytest.raises(Rejected, match=message):
            run()


def test_the_best_parameter_is_not_the_certificates_to_choose(checked):
    with pytest.raises(Rejected, match="cannot occur in the assumptions"):
        checked("n: Int, c: Best", "assume(c < 2)", "show(n >= c * 1)", **SMALL, best="1", attained=True)
    with pytest.raises(Rejected, match="cannot occur in the assumptions"):
        checked(
            "n: Int, c: Best", "assume(n > 0, c < 2)", "show(n >= c * 1)", **SMALL, best="1", attained=True
        )
    with pytest.raises(Rejected, match="no parameter 'c'"):
        checked("c: Best", "show(1 >= c * 1)", verdict="refuted", values={"c": "2"})
    with pytest.raises(Rejected, match="does not fit"):
        checked("c: Best", "show(1 >= c * 1)", verdict="refuted")
    with pytest.raises(Rejected, match="no best constant"):
        checked("c: Best", "show(1 >= c * 1)", verdict="vacuous", best="1")


@pytest.mark.parametrize(("relation", "better"), [(">=", "t > 1"), ("<=", "t < 1")])
def test_what_an_unattained_best_constant_owes(term, relation, better):
    source = f"@claim\ndef c(u: Real, t: Best):\n    assume(u > 5)\n    show(exp(u) {relation} t * u)"
    certificate = Certificate(id="c", verdict="proved", source=source, best="1", values={"u": "4"})
    expected = {
        "statement": f"all(exp(u) {relation} u for u in Real if u > 5)",
        "instance": "4 > 5",
        "unattained": f"all(implies(u > 0, exp(u) {relation[0]} u) for u in Real if u > 5)",
        "optimal": f"all(not all(exp(u) {relation} t * u for u in Real if u > 5) for t in Real if {better})",
    }
    normal, owed = Normalizer(unroll=False), obligations(claim_of(certificate), certificate)
    assert {name: normal(goal) for name, goal in owed.items()} == {
        name: normal(term(text)) for name, text in expected.items()
    }


@pytest.mark.parametrize("show", ["1 / 0 == 0", "0 * (1 / x) == 0", "1 / (1 / x) == x", "log(x) == log(x)"])
def test_only_a_lemma_may_rest_on_the_total_model(checked, show):
    evidence = {"statement": BY_NORMAL_FORM}
    assert checked("x: Real", f"show({show})", kind="lemma", verdict="lemma", owed=[], evidence=evidence)
    with pytest.raises(Rejected, match="without a contradiction"):
        checked("x: Real", f"show({show})", values={"x": "1"}, evidence=evidence)


def test_a_deduction_must_show_the_range_defined(checked):
    fields = {"values": {"n": "1"}, "evidence": dict.fromkeys(["statement", "instance"], BY_NORMAL_FORM)}
    assert checked("n: Int", "show(n == n)", range={"n": "{1}"}, **fields)
    with pytest.raises(Rejected, match="statement: the deduction ends"):
        checked("n: Int", "show(n == n)", range={"n": "{1, 1 // 0}"}, **fields)


def citing(checked, lemma, **fields):
    evidence = {"statement": {"unroll": False, "steps": [["lemma", "other", {}], ["axiom", "induction", {}]]}}
    fields = {"lemmas": ["other"], "axioms": ["induction"]} | fields
    return checked("", "show(True)", evidence=evidence, given={"other": lemma}, **fields)


def test_a_lemma_hands_on_its_axioms_and_routines(checked):
    evidence = {"statement": {"unroll": False, "steps": [["axiom", "exp_add", {}]]}}
    lemma = checked("", "show(True)", evidence=evidence, axioms=["exp_add"], trusted_routines=["table"])
    found = citing(checked, lemma)
    assert (found.axioms, found.trusted_routines) == ({"exp_add", "induction"}, {"table"})
    with pytest.raises(Rejected, match="no lemma that this proof may use"):
        citing(checked, lemma, lemmas=[])
    with pytest.raises(Rejected, match="not those that it uses"):
        citing(checked, lemma, axioms=[])


def test_only_what_holds_for_all_values_is_a_lemma(checked):
    unusable = [
        checked("n: Int", "show(n > 0)", **SMALL),
        checked("", "show(False)", verdict="refuted", owed=["counterexample"]),
        checked("c: Best", "show(1 >= c * 1)", best="1", attained=True),
    ]
    for lemma in unusable:
        with pytest.raises(Rejected, match="no lemma that this proof may use"):
            citing(checked, lemma)


def test_a_routine_must_exist_even_where_nothing_is_evaluated(checked):
    evidence = dict.fromkeys(["statement", "instance"], BY_NORMAL_FORM)
    with pytest.raises(Rejected, match="no trusted routine"):
        checked("", "show(True)", evidence=evidence, trusted_routines=["\x1b[2J"])


def test_a_best_constant_under_a_whole_type(checked):
    fields = {"best": "1", "attained": True, "evidence": {"statement": BY_NORMAL_FORM}}
    with pytest.raises(Rejected, match="instance: evaluation cannot settle"):
        checked("c: Best", "show(all(t >= c * t for t in Real))", **fields)


def test_a_best_constant_is_attained_only_under_the_assumptions(checked):
    lines = "assume(n >= 2)", "show(n >= c * 1)"
    fields = {"range": {"n": "range(5)"}, "best": "1", "attained": True, "values": {"n": "1"}}
    with pytest.raises(Rejected, match="instance: it evaluates to False"):
        checked("n: Int, c: Best", *lines, **fields)


@pytest.mark.parametrize("side", ["(c + 1) * 2", "exp(c) * 2"])
def test_a_best_constant_must_be_a_factor_at_every_depth(checked, side):
    with pytest.raises(Rejected, match="must show"):
        checked("c: Best", f"show(2 >= {side})", best="0", attained=True)


@pytest.mark.parametrize("arguments", ["1 / x, 0, 0", "0, 1 / x, 0", "0, 0, 1 / x"])
def test_every_argument_of_a_call_must_be_defined_even_if_it_is_ignored(checked, arguments):
    before = "def zero(a: Real, b: Real, d: Real): return 0"
    fields = {"before": before, "values": {"x": "1"}, "evidence": {"statement": BY_NORMAL_FORM}}
    assert checked("x: Real", f"show(zero({arguments.replace('/', '+')}) == 0)", **fields)
    with pytest.raises(Rejected, match="without a contradiction"):
        checked("x: Real", f"show(zero({arguments}) == 0)", **fields)
