"""Proofs from hints, as a user writes them."""

import re
from pathlib import Path
from textwrap import indent

import pytest

from verify.claimfiles.loading import ClaimFile
from verify.kernel.checker import claim_of
from verify.kernel.errors import InputError, Undecided
from verify.search.certify import lemma_entry
from verify.search.settle import settle
from verify.store.acceptance import check_steps
from verify.store.writing import dumps

PARAMETERS = "f: SetFunction, g: Fn[Int, Real], A: Set, B: Set, n: Int, x: Real, y: Real"


def lemma(assumed, shown, proof="pass"):
    body = f"assume({assumed})\nshow({shown})\nwith proof:\n{indent(proof, '    ')}"
    return f"@lemma\ndef goal({PARAMETERS}):\n{indent(body, '    ')}\n"


def checked(text):
    """The last claim's certificate, once the kernel has taken its steps."""
    entry = list(ClaimFile(text, "test.claim").entries.values())[-1]
    certificate = settle(entry)
    check_steps(certificate, lambda name: lemma_entry(entry, name).claim)
    assert claim_of(certificate).statement is entry.claim.statement
    return certificate


AUTOMATIC = [
    ("n not in A", "f((A | {n}) - {n}) == f(A)", "f(A | {n}) == f(A)"),
    ("A <= B, B <= A", "sum(g(i) for i in A) == sum(g(i) for i in B)", "sum(g(i) for i in A) == 0"),
    ("all(g(i) <= x for i in A)", "sum(g(i) for i in A) <= x * len(A)", "sum(g(i) for i in A) <= x"),
    ("0 <= x <= y", "x * x <= y * y", "x * x <= y"),
    ("x > 0, x * y >= 1", "y >= 1 / x", "y > 1 / x"),
    ("n > 0", "n * x >= x or x < 0", "n * x >= x"),
    ("x != 0, y != 0, n != 0", "x * x * y * n != 0", "x * y * len(A) != 0"),
    ("2 * n >= 1", "n >= 1", "n >= 2"),
    ("n in A", "max(g(i) for i in A) >= g(n)", "min(g(i) for i in A) >= g(n)"),
    ("n >= 0", "len([g(i) for i in range(n)]) == n", "len([g(i) for i in range(n)]) > 0"),
    ("True", "exp(x) > 0 and exp(1) < 3", "exp(x) > 1"),
]


@pytest.mark.parametrize(("assumed", "true", "false"), AUTOMATIC)
def test_small_steps_need_no_hint_and_their_false_neighbours_fail(assumed, true, false):
    assert checked(lemma(assumed, true)).verdict == "lemma"
    with pytest.raises(Undecided, match="to prove"):
        checked(lemma(assumed, false))


HINTED = [
    ("True", "any(h(n) > x for h in Fn[Int, Real])",
     "witness(any(h(n) > x for h in Fn[Int, Real]), lambda i: x + 1)"),
    ("x > 0, implies(x > 0, all(h(0) * x != y for h in Fn[Int, Real]))",
     "all(h(0) * x != y for h in Fn[Int, Real])", "pass"),
    ("n >= 0", "2 * sum(i for i in range(n)) == n * (n - 1)",
     "for m in induction(2 * sum(i for i in range(m)) == m * (m - 1), stop=n):\n    pass"),
    ("True", "2 * x * y <= x * x + y * y", "assert (x - y) ** 2 >= 0"),
    ("any(g(i) > 0 for i in A)", "len(A) >= 1", "w = obtain(i for i in A if g(i) > 0)\nlen_positive(A, w)"),
    ("monotone(f, B), A <= B, n in B - A", "f(A) <= f(A | {n})", "at(monotone(f, B), A, n)"),
    ("True", "mean(g(i) for i in A) <= mean(abs(g(i)) for i in A)",
     "for i in averaging(A):\n    assert g(i) <= abs(g(i))"),
    ("True", "any(h(n) > x for h in Fn[Int, Real])", "witness(lambda i: x + 1)"),
    ("x > 0", "x >= 0 and any(h(n) > z for z in Real if z > 0 for h in Fn[Int, Real])",
     "witness(min(x, 1), lambda i: 2)"),
    ("True", "any(S < T for S in Set for T in Set)", "witness(set(), {n})"),
    ("True", "any(True for h in Fn[Int, Real])", "witness(g)"),
    ("x == y", "sum(exp(x * g(i)) for i in A) == sum(exp(y * g(i)) for i in A)",
     "for i in summing(A):\n    substitution(lambda v: exp(x * g(i)) == exp(v * g(i)), x, y)"),
    ("True", "sum(0 for i in A) <= sum(g(i) * g(i) for i in A)",
     "for i in summing(A):\n    square_nonnegative(g(i))"),
    ("x >= 0", "sum(x * min(g(i), 0) for i in A) <= sum(x * 0 for i in A)",
     "for i in summing(A):\n    if g(i) >= 0:\n        assert x * min(g(i), 0) <= 0\n"
     "    else:\n        scale(x, min(g(i), 0), 0)"),
    ("True", "x * x >= 0", "if x >= 0:\n    assert x * x >= 0\nelse:\n    assert x * x >= 0, only(x < 0)"),
]  # fmt: skip


@pytest.mark.parametrize(("assumed", "shown", "proof"), HINTED)
def test_each_kind_of_hint(assumed, shown, proof):
    assert checked(lemma(assumed, shown, proof)).verdict == "lemma"


def test_the_manuals_example_is_proved_and_its_certificate_is_reproducible():
    manual = (Path(__file__).parents[3] / "docs/proofs.md").read_text(encoding="utf-8")
    text = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert checked(text).verdict == "proved"
    assert dumps(checked(text)) == dumps(checked(text))


def test_a_failed_step_gives_its_line_and_what_was_known():
    with pytest.raises(Undecided) as failure:
        checked(lemma("x >= 1", "x >= 0", "assert x >= 1 / 2\nassert x >= 2"))
    assert "test.claim:7" in str(failure.value)
    assert "to prove: 2 <= x" in str(failure.value)
    assert "known: 1 <= x" in str(failure.value)


def test_a_false_step_fails_the_proof_although_the_conclusion_follows_from_it():
    with pytest.raises(Undecided):
        checked(lemma("True", "x > 0", "assert False"))


def test_a_claim_must_be_defined_although_a_lemma_need_not_be():
    text = (
        "@claim\ndef c(x: Real):\n    show(x / x >= 0)\n    with proof:\n        example(x=1)\n        pass\n"
    )
    with pytest.raises(Undecided, match="that the conclusion is defined"):
        checked(text)
    assert checked(lemma("True", "x / x >= 0")).verdict == "lemma"


def test_a_claim_over_a_whole_type_is_refuted_by_a_proof():
    text = (
        "@claim\ndef bounded(top: Real):\n    show(all(n <= top for n in Int))\n"
        "    with proof:\n        counterexample(top=5)\n        at(hypothesis, 6)\n"
    )
    assert checked(text).verdict == "refuted"


@pytest.mark.parametrize(
    ("proof", "message"),
    [
        ("sum_nonegative(g, A)", "did you mean `sum_nonnegative`"),
        ("sum_nonnegative(g)", r"takes \(f, S\)"),
        ("goal(f, g, A, B, n, x, y)", "unknown lemma `goal`"),
        ("for i in A:\n    z = i", "end a block with"),
        ("witness()", "write `witness"),
        ("witness(x)", "expected one `any"),
        ("witness(any(z > x for z in Real), y, y)", "expected one `any"),
    ],
)
def test_a_malformed_hint_is_named(proof, message):
    with pytest.raises(InputError, match=message):
        checked(lemma("True", "x >= y", proof))


def test_a_wrong_witness_fails_although_another_would_do():
    with pytest.raises(Undecided, match=r"test\.claim:6"):
        checked(lemma("True", "any(z > x for z in Real)", "witness(x)"))


def test_a_bound_inside_a_comprehension_matches_a_trigger():
    shown = "len(tuples(feasible(n, len(A)), 2)) >= 1"
    assert checked("from ops.model import *\n" + lemma("True", shown)).verdict == "lemma"
