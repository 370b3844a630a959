"""What the normal form identifies, and what it must keep apart."""

from hashlib import blake2b

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from verify.kernel.calls import apply, reduced
from verify.kernel.claims import read_module
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import FALSE, TRUE, lam
from verify.kernel.terms import Term, make, num, var
from verify.kernel.types import INT, REAL

SAME = """
all(s in tuples(S, i) for S in Set) ; all(len(s) == i and all(s[k] in S for k in range(i)) for S in Set)
H((lambda m, k: m * k + x)(2)) ; H(lambda k: 2 * k + x)
(x + y) ** 2 ; x * x + 2 * y * x + y * y
x - x + 0 * y ; 0
x ** 0 ; 1
x ** -2 ; 1 / x / x
1 / (1 / x) ; x
1 / (x - x) ; 0
1 / (2 * x * y) ; 1 / x / y / 2
1 / (2 * y - 2 * x) ; -1 / (x - y) / 2
floor(i * j + 1) ; i * j + 1
2 * x <= 4 * y ; x / 2 <= y
2 * i <= 1 ; i < 1
4 * i + 6 * j >= 1 ; 2 * i + 3 * j > 0
2 * i == 1 ; False
x <= x ; True
x + 1 <= x ; False
x == y ; y <= x <= y
p and (q and p) ; q and p
p and not p and q ; False
not not p ; p
p if q else p ; (p or not q) and (p or q)
x if not p else y ; y if p else x
x if p else x ; x
x if 1 < 2 else y ; x
p == q ; implies(p, q) and implies(q, p)
A | (B | A) ; B | A
A | {1} | {2} | set() ; {2, 1} | A
A & {1} & {2} ; set()
A & {1, 2} & {2} ; A & {2}
A - set() ; A
set() - A ; set()
{k for k in set() if p} ; set()
{i, j} ; {j} | {i}
range(i, i) ; set()
range(i, i + 1) ; {i}
len({i}) ; 1
len([i, i]) ; 2
[i, j][1] ; j
[i, j][0] ; i
i in A - B ; i in A and i not in B
i in range(j) ; 0 <= i < j
A in subsets(B, i) ; A <= B and len(A) == i
A <= A ; True
A <= A | B ; all(k in A or k in B for k in A)
all(k in A for k in A) ; True
all(True for k in Int) ; True
all(k > 0 for k in {i}) ; i > 0
all(False for k in set()) ; True
sum(x * k + 2 for k in A) ; x * sum(m for m in A) + 2 * len(A)
sum(f({k}) for k in {1, 2}) ; f({2}) + f({1})
prod(x for k in {1, 2}) ; x * x
at_one(lambda k: k + x) ; x + 1
all((lambda m: any(k > m for k in A))(k) for k in B) ; all(any(m > k for m in A) for k in B)
"""

DIFFERENT = """
x / x ; 1
1 / (x + y) ; 1 / x + 1 / y
x * y ; x
x ** i * x ** j ; x ** (i + j)
floor(x) ; x
floor(i / 2) ; i / 2
floor(i ** j) ; i ** j
2 * x <= 1 ; x < 1
4 * i + 6 * j == 2 ; False
x in range(2) ; 0 <= x < 2
len({i, j}) ; 2
len({p, q}) ; 2
sum(1 for k in {i, j}) ; 2
sum(k * k for k in A) ; sum(k for k in A) ** 2
sum(k * m for k in A for m in B) ; sum(k * k for k in A for m in B)
prod(2 * k for k in A) ; 2 * prod(k for k in A)
all(p for k in A) ; p
all(k in B for k in A) ; True
all(k > 0 for k in {1, 2}) ; True
[i, j][-1] ; j
[i, j][2] ; j
double(i) ; 2 * i
sum(k for k in range(3)) ; 3
"""

UNROLLED = """
sum(k * x for k in range(3)) ; 3 * x
prod(x + k for k in range(2)) ; x * x + x
sum(f(S) for S in subsets({0})) ; f(set()) + f({0})
double(2) ; 4
len({sqrt(2), sqrt(2)}) ; 1
len({True, False, 1 < 2}) ; 2
sum(t for t in {2, 4 / 2, sqrt(4)}) ; 2
1 / 0 + x ; x
all(k < 3 for k in range(3)) ; True
"""


def pairs(text):
    return [line.split(" ; ") for line in text.strip().splitlines()]


@pytest.mark.parametrize(("left", "right"), pairs(SAME))
def test_same(term, left, right):
    normal = Normalizer(unroll=False)
    assert normal(term(left)) is normal(term(right))


@pytest.mark.parametrize(("left", "right"), pairs(DIFFERENT))
def test_different(term, left, right):
    normal = Normalizer(unroll=False)
    assert normal(term(left)) is not normal(term(right))


@pytest.mark.parametrize(("left", "right"), pairs(UNROLLED))
def test_unrolled(term, left, right):
    normal = Normalizer(unroll=True)
    assert normal(term(left)) is normal(term(right))


@pytest.mark.parametrize("text", ["len({sqrt(2), sqrt(8) / 2}) == 2", "sqrt(2) ** 2 == 2", "log(0) == 0"])
def test_unrolling_leaves_what_it_cannot_evaluate(term, text):
    assert Normalizer(unroll=True)(term(text)) not in (TRUE, FALSE)


def test_a_call_takes_only_as_many_arguments_as_there_are_of_both():
    text = "def add(m: Int, k: Int): return m + k\ndef adder(m: Int): return add(m)\n"
    named = read_module(f"{text}def it(i: Int): return adder(i, 2)", "text").definitions
    assert Evaluator()(apply(named["it"](), num(5))) == 7
    assert Normalizer(unroll=False)(apply(named["it"](), num(5))) is num(7)
    assert reduced(named["add"]().args[0], [num(5)])[0] == 1


def test_a_negated_condition_is_turned_round(term):
    assert Normalizer(unroll=False)(term("x if not p else y")) is term("y if p else x")


def test_unrolling_leaves_a_universal_for_its_rule(term):
    assert Normalizer(unroll=True)(term("all(k < x for k in range(3))")).op == "all"


def test_a_bound_sequence_keeps_its_binder(term):
    normal = Normalizer(unroll=False)
    spelt_out = "all(len(t) == i and all(t[k] in A for k in range(i)) for t in Seq[Int])"
    assert normal(term("all(t in tuples(A, i) for t in Seq[Int])")) is normal(term(spelt_out))


def test_a_literal_set_is_sorted_by_digest(term):
    members = list(Normalizer(unroll=True)(term("range(9)")).args)
    assert len(members) == 9 and members == sorted(members, key=Term.order)


def test_the_order_is_the_documented_digest():
    """Stored certificates number their terms in this order, so it cannot change within a format."""

    def digest(head, *parts):
        return blake2b(head.encode() + b"".join(parts), digest_size=8).digest()

    three, bound = digest("num 3 "), digest("var (0, ('Int',)) ")
    function = lam(INT, make("add", var(0, INT), num(3)))
    assert function.order() == digest("lam ('', ('Int',)) ", digest("add None ", bound, three))
    universal = make("all", lam(REAL, TRUE))
    assert make("witness", data=(universal, 0)).order() == digest(f"witness {universal.order().hex()} 0 ")


def _compound(parts):
    unary = ["exp({})", "log({})", "sqrt({})", "1 / ({})", "floor({})", "({0}) - ({0})", "({}) ** -2"]
    binary = [
        "({}) + ({})",
        "({}) * ({})",
        "max({}, {})",
        "(1 if {} <= {} else x)",
        "sum(k * ({}) + ({}) for k in A)",
    ]
    binary += [
        "sum(k * ({}) + ({}) for k in range(2))",
        "twice(lambda t: t * ({}), 1 / 2 + ({}))",
        "len({{{}, {}}})",
    ]
    binary += ["table({{1: 2}}, {})(floor({}))"]
    return st.builds(str.format, st.sampled_from(unary + binary), parts, parts)


@given(
    st.recursive(st.sampled_from(["x", "i", "0", "1", "2", "1 / 2"]), _compound, max_leaves=8), st.booleans()
)
@example("(1 if x + exp(1) <= x else x)", True)
def test_every_normal_form_on_the_way_is_its_own(text, unroll):
    """The normaliser notes that in its table. If it failed, the order of checking would matter."""
    source = "def twice(h: Fn[Real, Real], t: Real): return h(h(t))\n"
    source += f"def it(x: Real, i: Int, A: Set): return {text}"
    module, done = read_module(source, "text"), {}
    with budget():
        Normalizer(unroll, done)(module.definitions["it"]())
        assert all(Normalizer(unroll)(normal) is normal for normal in set(done.values()))
