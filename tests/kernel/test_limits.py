"""Each limit, at its edge. tests/trust/test_refusals.py passes them by far, with memory capped."""

import sys

import pytest
from flint import fmpq

from verify.kernel import limits
from verify.kernel.certificate import load, loads
from verify.kernel.claims import read_module
from verify.kernel.errors import LimitError
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget, spend
from verify.kernel.polynomials import content, product
from verify.kernel.syntax import parse
from verify.kernel.terms import make, num, symbol
from verify.kernel.types import INT


def test_work_is_counted_against_every_budget():
    with budget(10), budget(100):
        spend(10)
        with pytest.raises(LimitError, match="work"):
            spend(1)


def test_a_refusal_does_not_spoil_later_work():
    with pytest.raises(LimitError, match="work"), budget(float("inf")):
        spend(10**400)
    with budget(float("inf")), budget(1):
        spend(1)


def test_time_memory_and_the_stack():
    def endless():
        endless()

    depth = sys.getrecursionlimit()
    with pytest.raises(LimitError, match="out of time"), budget(seconds=-1), budget(seconds=1):
        spend(0)
    with pytest.raises(LimitError, match="nesting"), budget():
        endless()
    with pytest.raises(LimitError, match="memory"), budget():
        raise MemoryError
    assert sys.getrecursionlimit() == depth


def test_depth():
    nested = num(0)
    for _ in range(limits.DEPTH - 1):
        nested = make("floor", nested)
    assert Evaluator()(nested) == 0
    with pytest.raises(LimitError, match="nesting"):
        make("floor", nested)


@pytest.mark.parametrize(
    ("within", "past"),
    [
        ("range(64)", "range(65)"),
        ("subsets(range(6))", "subsets(range(7))"),
        ("subsets(range(11), 2)", "subsets(range(12), 2)"),
        ("tuples(range(8), 2)", "tuples(range(9), 2)"),
        ("tuples({0}, 64)", "tuples({0}, 65)"),
        ("[0 for k in range(64)]", "[0 for k in range(65)]"),
        ("2 ** 999", "2 ** 1001"),
        ("2 ** 500 * 2 ** 499", "2 ** 500 * 2 ** 500"),
        ("1 / 2 ** 400 + 1 / 3 ** 300", "1 / 2 ** 600 + 1 / 3 ** 300"),
        ("prod(2 ** 99 for k in range(10))", "prod(2 ** 99 for k in range(11))"),
        ("factorial(100)", "factorial(200)"),
        ("binomial(1000, 500)", "binomial(1100, 500)"),
        ("(1 + exp(-99)) ** 2 ** 30", "(1 + exp(-99)) ** 2 ** 32"),
    ],
)
def test_members_and_bits(term, monkeypatch, within, past):
    monkeypatch.setattr(limits, "MEMBERS", 64)
    monkeypatch.setattr(limits, "NUMBER_BITS", 1000)
    assert Evaluator()(term(within)) is not None
    with pytest.raises(LimitError, match=r"64 members|1000 bits"):
        Evaluator()(term(past))


@pytest.mark.parametrize(
    "text",
    [
        "sum(k * m for k in range(300) for m in range(300))",
        "[[[0 for k in range(99)] for m in range(99)] for n in range(99)]",
        "sum(2 ** 10 ** 5 * k for k in range(50))",
        "sum(exp(k) for k in range(5000))",
        "sum(len(range(2000) | {k}) for k in range(50))",
        "range(2 ** 10000, 2 ** 10000 + 1000)",
        "subsets(range(14))",
        "range(30000)",
        "3 ** 1000000",
        "tuples(range(3), 8)",
    ],
)
def test_work_is_charged(term, text):
    read = term(text)
    with pytest.raises(LimitError, match="work"), budget(10**5):
        Evaluator()(read)


def test_terms_and_polynomials_are_charged(term):
    with pytest.raises(LimitError, match="work"), budget(10**4):
        [symbol("fresh", INT) for _ in range(200)]
    power = {(term("x"),) * 2000: fmpq(1)}
    with pytest.raises(LimitError, match="work"), budget(3000):
        product(power, power)


def test_a_common_denominator_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "NUMBER_BITS", 1000)
    with pytest.raises(LimitError, match="bits"):
        content({(symbol("x", INT),): fmpq(1, p**300) for p in (3, 5, 7)})


def test_a_loop_is_not_run_again_for_the_same_values(term):
    read = term("sum(sum(n * k for n in range(200)) * m for k in range(2) for m in range(500))")
    with budget(10**5):
        assert Evaluator()(read) == 19900 * 124750


@pytest.mark.parametrize("listed", ["[k for k in range(50)]", str(list(range(50)))])
@pytest.mark.parametrize("body", ["at(s, i)", "sum(s[i + j] for j in range(1))"])
def test_a_long_sequence_is_hashed_once(listed, body):
    hashed = []

    class Counted(int):
        def __hash__(self):
            hashed.append(self)
            return int(self)

    text = f"def at(s: Seq[Int], i: Int): return s[i]\ndef entry(s: Seq[Int], i: Int): return {body}\n"
    text += f"def total(s: Seq[Int]): return sum(entry(s, i) for i in range(50))\nlisted = {listed}"
    named, evaluate = read_module(text, "text").definitions, Evaluator()
    entries = evaluate(named["listed"]())
    assert evaluate(named["total"]())(type(entries)(map(Counted, entries))) == 1225
    assert len(hashed) == 50


def test_a_search_that_ends_early_pays_only_for_that(term):
    read = term("any(k + sum(m * k for m in range(50)) >= 0 for k in range(10 ** 4))")
    with budget(10**5):
        assert Evaluator()(read)


def test_hopeless_loops_are_refused_before_they_start(term):
    hopeless = term("any(k + m == 0 for k in range(10 ** 5) for m in range(10 ** 5))")
    with pytest.raises(LimitError, match="work"):
        Evaluator()(hopeless)
    assert Evaluator()(term("all(all(m >= 0 for m in range(40000)) for k in range(40000))"))


def test_the_allowance_grows_with_the_certificate(checked, monkeypatch):
    monkeypatch.setattr(limits, "BASE_WORK", 10**4)
    monkeypatch.setattr(limits, "UNIT_SECONDS", 1)
    show = "show(sum(k * k for k in range(20000)) > 0)"
    with pytest.raises(LimitError, match="work"):
        checked("", show)
    assert checked("", show, "#" * 1000)


def test_texts(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 30)
    monkeypatch.setattr(limits, "TOKENS", 5)
    (tmp_path / "c.json").write_text(" " * 31)
    assert parse("first + second + third".ljust(30), "a").body
    for refused in (lambda: load(tmp_path / "c.json"), lambda: parse("#" * 31, "a")):
        with pytest.raises(LimitError, match="30 bytes"):
            refused()
    with pytest.raises(LimitError, match="5 words and signs"):
        parse("-1 + 2 + 3", "a")


@pytest.mark.parametrize("text", ["1e4001", "1e-4001", "0." + "1" * 4000, "-" * 10**5 + "1"], ids=range(4))
def test_literals(text):
    with pytest.raises(LimitError):
        parse(text, "a")


def test_a_long_literal(term):
    with pytest.raises(LimitError, match="bits"):
        term("0x" + "f" * (limits.NUMBER_BITS // 4 + 1))


def test_nested_json():
    with pytest.raises(LimitError, match="nesting"):
        loads("[" * 10**6)
