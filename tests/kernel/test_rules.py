"""For every rule, tiny deductions: a few that are accepted, and one for each way to misuse the rule."""

import pytest

from verify.kernel import rules
from verify.kernel.claims import axioms
from verify.kernel.deduction import Deduction
from verify.kernel.errors import Rejected
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import lam
from verify.kernel.rules import witness
from verify.kernel.terms import make, num, replace
from verify.kernel.types import INT, SET, spell

UNFINISHED = "ends without a contradiction"
SOME = "all(k > 0 for k in A)"
BOTH = "all(g(k, m) > 0 for k in A for m in range(k))"
FROM_ONE = "all(k >= 0 for k in range(1, i))"


def absurd(*rows, equations=()):
    """An `arith` step, and the `resolve` that uses it."""
    premises = [factor for row in rows for factor in row[1:]] + [f"{p} == 0" for _, p in equations]
    return [("arith", rows, equations), ("resolve", f"not ({' and '.join(premises)})")]


def instance(universal, value, guard, body):
    return [("instantiate", universal, value), ("resolve", f"not ({universal} and {guard} and not {body})")]


ACCEPTED = {
    "suppose": [
        (
            "exp(1) >= 2",
            [
                ("suppose", "exp(1) >= 2"),
                ("resolve", "goal"),
                ("discharge",),
                ("evaluate", "exp(1) >= 2"),
                ("resolve", "goal"),
            ],
        )
    ],
    "discharge": [
        (
            "implies(implies(p, q) and implies(not p, q), q)",
            [
                ("suppose", "p"),
                ("resolve", "implies(p, q)"),
                ("discharge",),
                ("resolve", "implies(not p, q)"),
            ],
        )
    ],
    "resolve": [("implies(p and implies(p, q), q)", [("resolve", "implies(p, q)")])],
    "axiom": [
        ("all(exp(t) >= 1 + t for t in Real)", [("axiom", "exp_tangent", {}), ("resolve", "goal")]),
        (
            "all(len(t) >= 0 for t in Seq[Set])",
            [("axiom", "length_nonnegative", {"T": "Set"}), ("resolve", "goal")],
        ),
    ],
    "instantiate": [(f"implies({SOME} and i in A, i > 0)", instance(SOME, "i", "i in A", "i > 0"))],
    "obtain": [
        (FROM_ONE, [("obtain", FROM_ONE), ("resolve", "last"), *absurd(["1", "w >= 1"], ["1", "w < 0"])]),
    ],
    "expand": [
        ("all(k < 3 for k in range(3))", [("expand", "all(k < 3 for k in range(3))"), ("resolve", "goal")]),
    ],
    "unfold": [("double(i) == 2 * i", [("unfold", "double(i)"), ("resolve", "double(i) != 2 * i")])],
    "evaluate": [("exp(1) >= 2", [("evaluate", "exp(1) >= 2"), ("resolve", "not exp(1) >= 2")])],
    "arith": [
        ("implies(x <= y and y <= z, x <= z)", absurd(["1", "x <= y"], ["1", "y <= z"], ["1", "x > z"])),
        ("implies(x >= 1, x >= 0)", absurd(["1/2", "x >= 1"], ["1/2", "x < 0"])),
        ("implies(x > 0 and y > 0, x * y > 0)", absurd(["1", "x > 0", "y > 0"], ["1", "x * y <= 0"])),
        ("implies(x == 1, x * y <= y)", absurd(["1", "x * y > y"], equations=[("-y", "x - 1")])),
        ("implies(i > 0 and j > 0, i + j >= 2)", absurd(["1", "i > 0"], ["1", "j > 0"], ["1", "i + j < 2"])),
    ],
}

REJECTED = {
    "suppose": [
        ("p", [("suppose", "False")], UNFINISHED),
        ("p", [("suppose", "p"), ("resolve", "not p")], UNFINISHED),
        ("p", [("suppose", "x")], "must be a formula"),
        ("p", [("suppose", ["var", 0, "Bool"])], "unbound variable"),
        ("p", [("suppose",)], "no rule"),
    ],
    "discharge": [
        ("p", [("discharge",)], "no supposition"),
        ("True", [("discharge",)], "no supposition"),
        ("p", [("suppose", "not p"), ("discharge",)], "no supposition"),
        ("p", [("suppose", "False"), ("discharge",)], UNFINISHED),
        ("p", [("suppose", "False"), ("suppose", "False"), ("discharge",)], UNFINISHED),
        ("p", [("suppose", "p"), ("resolve", "not p"), ("discharge",), ("resolve", "not p")], UNFINISHED),
        ("p", [("suppose", "q"), ("suppose", "False"), ("discharge",), ("discharge",)], "no supposition"),
    ],
    "resolve": [
        ("p", [("resolve", "False")], "not a known negation"),
        ("not p", [("resolve", "p")], "not a known negation"),
        ("not p", [("resolve", "not p")], "not a known negation"),
        ("implies(p, not (implies(p and q, False)))", [("resolve", "not (p and q)")], UNFINISHED),
        ("p or q", [("resolve", "not p"), ("resolve", "not q")], UNFINISHED),
    ],
    "axiom": [
        ("p", [("axiom", "exp_tangent", {})], UNFINISHED),
        ("p", [("axiom", "exp_tangent")], "no rule"),
        ("p", [("axiom", "substitution", {"T": "SetFunction"})], "cannot stand for a function"),
        ("p", [("axiom", "induction", {"Int": "Real"})], "only a type variable"),
        ("p", [("axiom", "substitution", {"T": 1})], "expected a type"),
        ("p", [("lemma", "exp_tangent", {"T": "Set[SetFunction]"})], "cannot hold functions"),
    ],
    "instantiate": [
        (f"implies({SOME}, i > 0)", instance(SOME, "i", "i in A", "i > 0"), UNFINISHED),
        ("implies(i in A, i > 0)", instance(SOME, "i", "i in A", "i > 0"), UNFINISHED),
        (f"implies({SOME}, i > 0)", instance(SOME, "i", "True", "i > 0"), "not a known negation"),
        ("p", [("instantiate", "all(k * k >= k for k in Int)", "1/2")], "expected Int, got Real"),
        ("p", [("instantiate", "all(p for k in Int)", "A")], "expected Int, got Set"),
        ("p", [("instantiate", f"not {SOME}", "i")], "not universal"),
        ("p", [("instantiate", SOME, "i", "j")], "not universal"),
        ("p", [("instantiate", SOME, ["var", 0, "Int"])], "unbound variable"),
    ],
    "obtain": [
        ("p", [("obtain", "p")], "closed universal"),
        ("p", [("obtain", FROM_ONE, 2)], "leading quantifiers"),
        ("p", [("obtain", FROM_ONE, 10**30)], "leading quantifiers"),
        ("p", [("obtain", FROM_ONE, 0)], "no rule"),
        ("p", [("obtain", FROM_ONE, True)], "no rule"),
        ("not any(k > 0 for k in A)", [("obtain", "any(k > 0 for k in A)")], "closed universal"),
        ("A <= set()", [("obtain", "all(False for k in A)"), ("resolve", "last")], UNFINISHED),
        ("p", [("obtain", "all(False for k in A)"), ("resolve", "w not in A")], "not a known negation"),
        ("p", [("obtain", ["all", ["lam", "Int", ["var", 1, "Bool"]]])], "unbound variable"),
    ],
    "expand": [
        ("all(k < 2 for k in range(3))", [("expand", "all(k < 2 for k in range(3))")], UNFINISHED),
        ("all(k > 0 for k in range(3))", [("expand", "all(k > 0 for k in range(3))")], UNFINISHED),
        (SOME, [("expand", SOME)], "cannot settle an unknown"),
        ("p", [("expand", "all(k > 0 for k in Int)")], "whole type"),
        ("p", [("expand", "all(t > 0 for t in {sqrt(k) for k in range(3)})")], "inexact"),
        ("p", [("expand", "p")], "not universal"),
    ],
    "unfold": [
        ("double(i) == 2 * i", [("resolve", "double(i) != 2 * i")], UNFINISHED),
        ("double(i) == 2 * i", [("unfold", "double(j)"), ("resolve", "goal")], UNFINISHED),
        (
            "double(i) == i",
            [
                ("unfold", ["app", ["opaque", "double", ["lam", "Int", ["var", 0, "Int"]]], "i"]),
                ("resolve", "goal"),
            ],
            UNFINISHED,
        ),
        ("p", [("unfold", "f(A)")], "no opaque definition"),
        ("p", [("unfold", "double")], "functions cannot be compared"),
        ("p", [("unfold", ["opaque", "name", "x"])], "must be closed"),
    ],
    "evaluate": [
        ("p", [("evaluate", "1 > 2")], "does not evaluate to True"),
        ("p", [("evaluate", "1")], "does not evaluate to True"),
        ("p", [("evaluate", "p")], "cannot settle an unknown"),
        ("p", [("evaluate", "all(k == k for k in Int)")], "cannot settle an unknown"),
        ("p", [("evaluate", "1 / 0 == 0")], "a term divides by zero"),
        ("p", [("evaluate", "sqrt(2) ** 2 != 2")], "cannot compare"),
    ],
    "arith": [
        ("p", [("arith", [], [])], "not absurd"),
        ("p", [("arith", [["1"]], [])], "not absurd"),
        ("x > 0", absurd(["1", "x <= 0"], ["1", "x >= 0"]), "not absurd"),
        ("p", absurd(["1", "x > 0"], ["1", "x < 1"]), "not absurd"),
        ("p", absurd(["1", "x >= 1"], ["1", "y <= 0"]), "not absurd"),
        ("p", absurd(["1", "x > 0", "y >= 0"], ["1", "x * y <= 0"]), "not absurd"),
        ("p", absurd(["1", "x > 0"], ["1", "y > 0"], ["1", "x + y < 2"]), "not absurd"),
        ("p", absurd(["1", "i > 0"], ["1", "j > 0"], ["1", "i + j <= 2"]), "not absurd"),
        ("p", absurd(["1", "i > 0"], ["1", "j >= 0"], ["1", "i + j < 2"]), "not absurd"),
        ("p", absurd(equations=[("0", "x")]), "not absurd"),
        ("p", absurd(["-1", "x >= 0"], ["1", "x >= 1"]), "not positive"),
        ("p", absurd(["0", "x > 0"]), "not positive"),
        ("p", absurd(["1", "x == 0"]), "not an inequality"),
        ("p", absurd(["1", "p"]), "not an inequality"),
        ("p", absurd(["0.5", "x > 0"]), "expected a rational"),
        ("p", absurd(["1/0", "x > 0"]), "expected a rational"),
        ("p", absurd(["1 2", "x > 0"]), "expected a rational"),
        ("p", absurd([1, "x > 0"]), "expected a rational"),
        ("p", [("arith", [[]], [])], "a weight and its factors"),
        ("p", [("arith", [], [["x"]])], "a multiplier and a term"),
        ("p", [("arith", [], [["p", "x"]])], "does not apply"),
        ("x <= 0", absurd(["1", "x > 0"], ["1", "x < 0"]), UNFINISHED),
        ("x * y <= y", absurd(["1", "x * y > y"], equations=[("-y", "x - 1")]), UNFINISHED),
    ],
}

MALFORMED = [
    (-1, "malformed"),
    (10**6, "malformed"),
    (True, "malformed"),
    (None, "malformed"),
    ([], "malformed"),
    (["symbol", 0], "malformed"),
    (["named", ["and"]], "malformed"),
    (["\x1b[2J"], "malformed"),
    (["opaque", "a b", ["and"]], "malformed"),
    (["all", ["lam", "Bool", ["var", -1, "Bool"]]], "malformed"),
    (["all", ["lam", "Bool", ["var", False, "Bool"]]], "malformed"),
    (["all", ["lam", "Real", ["le", ["num", "0"], ["var", 0, "Int"]]]], "another type"),
    (
        ["all", ["lam", "Int", ["witness", ["all", ["lam", "Bool", ["le", "i", ["var", 1, "Int"]]]], 0]]],
        "closed",
    ),
    (["witness", ["and"], 0], "closed universal"),
    (["witness", ["all", ["lam", "Bool", ["and"]]], 1], "leading quantifiers"),
    (["witness", ["all", ["lam", "Bool", ["and"]]], -1], "leading quantifiers"),
    (["witness", ["all", ["lam", "Bool", ["and"]]], False], "malformed"),
    (["all", ["opaque", "h", ["lam", "Int", ["and"]]]], "must bind"),
    (["length", ["tabulate", ["opaque", "h", ["lam", "Int", ["and"]]], "i"]], "must bind"),
    (["all", ["lam", "Int", ["and"]], "R"], "does not apply"),
    (["all", ["lam", "Int", "x"], "A"], "does not apply"),
    (["all", ["lam", "Int", "x"]], "does not apply"),
    (["sum", ["lam", "Int", "p"], "A"], "does not apply"),
    (["le", "x", ["sum", ["lam", "Int", "p"], "A"]], "`sum` does not apply"),
    (["app", "f", "R"], "does not apply"),
    (["pow", "x", "y"], "does not apply"),
    (["add"], "does not apply to nothing"),
    (["not", "p", "q"], "does not apply"),
    (["and", "x"], "does not apply"),
    (["diff", "A", "subsets(A)"], "do not go together"),
    (["set", "Int", "x"], "expected members"),
    (["lookup", "i", "s", "[1]", "x"], "must be constants"),
    (["lookup", "i", "[1]", "s", "x"], "must be constants"),
    (["lookup", "A", "[1]", "[1]", "x"], "do not go together"),
]


def written(term):
    if term.op == "named":
        return written(term.args[0])
    data = {
        "num": lambda: [str(term.data)],
        "opaque": lambda: [term.data],
        "var": lambda: [term.data[0], spell(term.type)],
        "lam": lambda: [spell(term.data[1])],
        "set": lambda: [spell(term.data)],
        "seq": lambda: [spell(term.data)],
        "witness": lambda: [written(term.data[0]), term.data[1]],
    }.get(term.op, list)()
    return [term.op, *data, *map(written, term.args)]


@pytest.fixture
def deduce(term):
    """In the steps, terms are text. `w` is the last witness; "goal" and "last" stand for those facts."""

    def constant(name):
        return witness(make("all", lam(name.type, make("le", num(name.data[2]), num(0)))))

    def run(goal, steps):
        fixed = {}

        def read(text):
            found = term(text.replace("w", "j") if fixed else text)
            return replace(found, {name: constant(name) for name in found.free} | fixed)

        def write(part):
            if isinstance(part, list) and part and part[0] not in ("num", "var"):
                head = 2 if part[0] in ("lam", "set", "opaque") else 1
                return [*part[:head], *map(write, part[head:])]
            return written(read(part)) if isinstance(part, str) else part

        def written_steps():
            facts = {"goal": proof.normal(make("not", read(goal)))}
            for rule, *parts in steps:
                facts["last"] = next(reversed(proof.facts), None)
                if rule == "arith":
                    products = [[*row[:1], *map(write, row[1:])] for row in parts[0]]
                    yield [rule, products, [list(map(write, row)) for row in parts[1]]]
                elif rule == "resolve" and parts[0] in facts:
                    yield [rule, proof.numbers[facts[parts[0]]]]
                elif rule == "obtain":
                    yield [rule, write(parts[0]), *(parts[1:] or [1])]
                else:
                    yield [rule, *(parts if rule in ("axiom", "lemma") else map(write, parts))]
                if rule == "obtain":
                    fixed[term("j")] = witness(proof.normal(read(parts[0])))

        proof = Deduction(read(goal), lambda _, name: axioms()[name]().statement, unroll=False)
        proof.check(written_steps())
        return proof

    return run


def rows(table):
    return [pytest.param(*row, id=f"{rule}-{i}") for rule in table for i, row in enumerate(table[rule])]


@pytest.mark.parametrize(("goal", "steps"), rows(ACCEPTED))
def test_accepted(deduce, term, goal, steps):
    assert deduce(goal, steps).holds(term("False"))
    with pytest.raises(Rejected, match=UNFINISHED):
        deduce(goal, steps[:-1])


@pytest.mark.parametrize(("goal", "steps", "message"), rows(REJECTED))
def test_rejected(deduce, goal, steps, message):
    with pytest.raises(Rejected, match=message):
        deduce(goal, steps)


@pytest.mark.parametrize(("formula", "message"), MALFORMED)
def test_a_malformed_term(deduce, formula, message):
    with pytest.raises(Rejected, match=message) as refusal:
        deduce("p", [("suppose", formula)])
    assert str(refusal.value).startswith("step 1 ('suppose'): ") and str(refusal.value).isprintable()


def test_a_term_number_must_have_been_given_out(deduce):
    count = len(deduce("True", []).terms)
    with pytest.raises(Rejected, match=UNFINISHED):
        deduce("True", [("suppose", 0), ("suppose", count - 1)])
    with pytest.raises(Rejected, match="malformed"):
        deduce("True", [("suppose", count)])


def test_arguments_are_numbered_first(term):
    proof = Deduction(term("not exp(1) >= 0"), None, unroll=False)
    assert proof.terms == [term(text) for text in ("0", "1", "exp(1)", "exp(1) >= 0")]
    assert proof.step(["suppose", ["le", 2, ["num", "1"]]]) is proof.terms[-1]
    assert proof.terms[4] is term("exp(1) <= 1")


def test_an_equation_is_a_list(term):
    with pytest.raises(Rejected, match="a multiplier and a term"):
        Deduction(term("p"), None, unroll=False).check([["arith", [], [7]]])


def test_three_values_go_to_their_own_variables(term):
    universal = term("all(g(a, b) < c for a in Int for b in Int for c in Int)")
    normal = Normalizer(unroll=False)
    assert normal(rules.instance(universal, [num(1), num(2), num(3)])[1]) is normal(term("g(1, 2) < 3"))


def test_a_later_domain_depends_on_the_earlier_value(deduce, term):
    known = f"{BOTH} and i in A and 0 <= j"
    steps = [("instantiate", BOTH, "i", "j"), ("resolve", "last")]
    assert deduce(f"implies({known} and j < i, g(i, j) > 0)", steps).holds(term("False"))
    with pytest.raises(Rejected, match=UNFINISHED):
        deduce(f"implies({known}, g(i, j) > 0)", steps)


def test_each_leading_quantifier_has_its_own_witness_in_its_own_domain(term):
    universal = term("all(x <= len(S) for S in subsets(ground(3)) for x in S)")
    proof = Deduction(universal, lambda *_: universal, unroll=False)
    normal = proof.normal(universal)
    first, second = witness(normal), witness(normal, 1)
    assert (first.type, second.type) == (SET, INT)
    fact = proof.step(["resolve", proof.numbers[proof.step(["obtain", proof.numbers[normal], 2])]])
    expected = term("A <= ground(3) and i in A and i > len(A)")
    assert fact is proof.normal(replace(expected, {term("A"): first, term("i"): second}))


def test_witnesses_of_one_type_are_not_one(term):
    universal = term("all(x <= y for x in Int for y in Int)")
    proof = Deduction(universal, lambda *_: universal, unroll=False)
    proof.step(["resolve", proof.numbers[proof.step(["obtain", proof.numbers[proof.normal(universal)], 2])]])
    assert not proof.holds(term("False"))
