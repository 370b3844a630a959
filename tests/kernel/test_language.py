"""Reading claims: values, types, definedness, and errors with their places."""

import pytest

from verify.kernel.claims import read_module
from verify.kernel.definedness import defined
from verify.kernel.errors import InputError, Undecided, Undefined
from verify.kernel.evaluate import Evaluator
from verify.kernel.normalize import Normalizer
from verify.kernel.syntax import parse, read_type
from verify.kernel.types import fits, spell

TRUE = """
0.1 + 0.2 == 0.3 and 1_0.5e-1 == 21/20 and 1e3 == 1000 and .5 == 1/2 and 0x1e5 == 485
0.1000000000000000000001 > 0.1 and 1e-400 > 0
-7 // 2 == -4 and 7 // -2 == -4 and -7 % 2 == 1 and 7 % -2 == -1 and 2.5 % 1 == 0.5
-2 ** 2 == -4 and 2 ** -1 == 1/2 and 0 ** 0 == 1 and 0 ** 5 == 0 and (1/2 - 1/2) ** 0 == 1
(-1) ** (10 ** 30) == 1 and (-1) ** (10 ** 30 + 1) == -1 and (-1) ** 1 == -1
floor(-1/2) == -1 and ceil(-1/2) == 0 and abs(-2) == 2 and min(3, 1, 2) == 1 and max(1, 3, 2) == 3
binomial(5, 2) == 10 and binomial(5, -1) == binomial(5, 6) == 0 and binomial(0, 0) == binomial(5, 5) == 1
factorial(0) == 1 and factorial(5) == 120 and binomial(10 ** 30, 1) == 10 ** 30
exp(0) == 1 and log(1) == 0 and sqrt(9/4) == 3/2 and sqrt(0) == 0
2.718 < exp(1) < 2.719 and 0.693 < log(2) < 0.694 and 1.414 < sqrt(2) < 1.415 and sqrt(1/2) > 0.7
exp(1) != 3 and 3 != exp(1) and 1/2 != exp(1) and not exp(1) <= 2 and not 3 <= exp(1) and exp(1) <= exp(2)
floor(exp(3)) == 20 and 0.36 < 1 / exp(1) < 0.37 and 7.38 < exp(1) ** 2 < 7.39 and 0.13 < exp(1) ** -2 < 0.14
0 * exp(1) == 0 and 0 * exp(1) <= 0 and 0 <= 0 * exp(1) and sqrt(0 * exp(1)) == 0 and 3.7 < 1 + exp(1) < 3.8
max(exp(k) for k in range(3)) > 7 and max([0, exp(1), 1]) > 2 and sqrt(exp(2)) < 3 and log(exp(2)) > 1
sum((lambda t: sum(t * k for k in range(2)))(m) for m in range(3)) == 3
sum(sum(t * k for k in range(2)) for t in [exp(1), exp(2)]) > 10
len({2, 4 / 2, sqrt(4)}) == 1 and 4 / 2 in range(3) and 1/2 not in range(3) and {-1} != {-2}
range(2, 2) == range(3, 1) == ground(-1) == set() and range(1, 3) == {1, 2}
len(subsets({1, 2})) == 4 and subsets({1}, 2) == subsets({1}, -1) == set() and subsets(set()) == {set()}
len(tuples({0, 1}, 3)) == 8 and tuples({0}, 0) == {[]} and tuples({0}, -1) == set() == tuples(set(), 1)
{1} < {1, 2} and not {1} < {1} and not {1} < {2} and {1, 2} > {1} and {1} >= {1} and not {1} >= {2}
sum([1, 1]) == 2 and sum({1, 1}) == 1 and prod(set()) == 1 and mean([1, 2]) == 3/2 and set([1, 1]) == {1}
[k * k for k in range(3)] == tuple(k * k for k in [0, 1, 2]) == [0, 1, 4] and [k for k in range(-1)] == []
prob(k < m for k in range(3) for m in range(k, 3)) == 1/2 and set(k // 2 for k in range(4)) == {0, 1}
max(m for k in range(3) for m in range(k)) == 1 and min(m + k for k in range(3) for m in range(k)) == 1
table({{0}: 2, set(): 1}, 7)({0}) == 2 and table({1: 2}, 7)(3) == 7 and table({}, 7)({1}) == 7
twice(lambda k: k + 1, 0) == 2 and twice(lambda S: S | {len(S)}, {0}) == range(3) and size({{1}, set()}) == 2
twice(lambda t: t / 2, 1/2) == 1/8 and size(set()) == 0 and set() in subsets({1}) and {1} not in set()
all(k == 0 or 1 / k > 0 for k in range(3)) and implies(False, 1 / 0 > 0) and (1 if True else 1 / 0) == 1
monotone(lambda S: len(S), ground(3)) and not submodular(lambda S: len(S) ** 2, ground(2))
"""

TYPES = """
i + j * 2 - i // j ; Int
i / 1 ; Real
i ** 2 ; Int
i ** 0 ; Int
i ** j ; Real
i ** 2 ** 3 ; Int
i ** -1 ; Real
x ** 2 ; Real
floor(x) ; Int
sqrt(i) ; Real
1.0 ; Int
i if p else x ; Real
sum(k for k in A) ; Int
max(R) ; Real
mean(A) ; Real
A | R ; Set[Real]
A - R ; Set
{t for t in R if p} ; Set[Real]
{set(), {A}} ; Set[Set[Set]]
[set(), subsets(A)] ; Seq[Set[Set]]
{[], s} ; Set[Seq[Int]]
[set(), R] ; Seq[Set[Real]]
[set(), {A}, set()][0] ; Set[Set]
tuples(A, 2) ; Set[Seq[Int]]
table({1: 2}, x) ; Fn[Int, Real]
lambda S, k: 1/2 ; Fn[Set, Int, Real]
lambda S: 1/2 ; SetFunction
H ; Fn[Fn[Int, Real], Real]
lambda a, b, c: 0 ; Fn[Int, Int, Int, Int]
"""

UNDEFINED = """
1 / 0 ; `1 / 0` in text divides by zero
0 * (1 // 0) ; `1 // 0` in text divides by zero
1 % 0 ; `1 % 0` in text divides by zero
0 ** -1 ; `0 ** (-1)` in text divides by zero
log(0) ; `log(0)` in text takes the logarithm
log(1 - exp(1)) ; takes the logarithm
sqrt(-1) ; `sqrt(-1)` in text takes the root
factorial(-1) ; `factorial(-1)` in text takes the factorial
binomial(-1, 0) ; `binomial(-1, 0)` in text chooses from a negative
[1][-1] ; `[1][-1]` in text has an index
[1][1] ; has an index
max(set()) ; `max(set())` in text has nothing
min(k for k in range(0)) ; in text has nothing
mean([]) ; `mean([])` in text divides by zero
prob(True for k in set()) ; in text divides by zero
1 / 0 > 0 or True ; divides by zero
(lambda k: 1)(1 // 0) ; divides by zero
at_one(lambda k: 1 / (k - 1)) ; divides by zero
len([1 / k for k in range(1)]) ; divides by zero
"""

CONDITIONS = """
x / y ; y != 0
x ** i ; i >= 0 or x != 0
log(x) ; x > 0
sqrt(x) + factorial(i) + binomial(j, i) ; x >= 0 and i >= 0 and j >= 0
s[i] ; 0 <= i < len(s)
max(A) ; any(True for k in A)
p and 1 / x > 0 ; implies(p, x != 0)
p or 1 / x > 0 ; p or x != 0
1 / x if p else 1 / y ; implies(p, x != 0) and (p or y != 0)
0 if 1 / x > 0 else 1 ; x != 0
sum(1 / k for k in A) ; all(k != 0 for k in A)
sum(1 for k in range(1 // i)) ; i != 0
[1 / (k - j) for k in range(i)] ; all(k != j for k in range(i))
[0 for k in range(1 // i)] ; i != 0
all(1 / t > 0 for t in Real) ; all(t != 0 for t in Real)
g(0, 1 // i) ; i != 0
H(lambda k: 1 / k) ; all(k != 0 for k in Int)
H(g(0)) ; True
all(H(h) > 0 for h in Fn[Int, Real]) ; True
all(H(G(0)) > 0 for G in Fn[Int, Int, Real]) ; True
at_one(lambda k: 1 / (k - i)) ; i != 1
at_one(g(1 // i)) ; i != 0
(lambda m: 0)(1 // i) ; i != 0
double(1 // i) ; i != 0
"""

FAULTS = [
    ("show(x >)", "3:13: invalid syntax"),
    ("show(x)", "3:10: expected Bool, got Real"),
    ("show(not x)", "3:14: expected Bool, got Real"),
    ("show(x > 0 and 1)", "3:20: expected Bool, got Int"),
    ("show(True + 1 > 0)", "3:10: `add` does not apply to Bool, Int"),
    ("show(monotne(f, {0}))", "3:10: unknown name `monotne`; did you mean `monotone`?"),
    ("show(f(1) > 0)", "3:12: expected Set, got Int"),
    ("show(f({x}) > 0)", "3:12: expected Set, got Set[Real]"),
    ("show(f({1}, {2}) > 0)", "3:10: expected 1 argument(s), got 2"),
    ("show(f() > 0)", "3:10: expected 1 argument(s), got 0"),
    ("show(f == f)", "3:10: functions cannot be compared"),
    ("show(len({f}) > 0)", "3:14: a set or sequence cannot hold functions"),
    ("show(x ** x > 0)", "3:10: an exponent must be an Int"),
    ("show(x is x)", "3:10: the language has no such comparison"),
    ("show(1 | 2 > 0)", "3:10: no such operator"),
    ("show(2 ^ 3 > 0)", "3:10: no such operator: numbers have"),
    ("show({1} + {2} == {1, 2})", "3:10: no such operator: numbers have"),
    ("show(len({}) == 0)", "3:14: the empty set is written"),
    ("show(monotone(lambda S: 0))", "3:10: expected Bool, got Fn[Set, Bool]; an argument is missing"),
    ("show({1} == 1)", "3:10: Set and Int do not go together"),
    ("show(len({1} | []) > 0)", "3:14: Set and Seq[Int] do not go together"),
    ("show(x.real > 0)", "3:10: the claim language has no such expression"),
    ("show(__import__('os'))", "3:10: unknown name"),
    ("show(f'{1.5}')", "3:10: the claim language has no such expression"),
    ("show(1j == 1j)", "3:10: the claim language has no such expression"),
    ("show(max({1}, default=0) > 0)", "3:10: the claim language has no such expression"),
    ("show(len > 0)", "3:10: `len` must be called"),
    ("show(abs(1, 2) > 0)", "3:10: `abs` does not take these arguments"),
    ("show(sum(k for k in Int) > 0)", "3:10: only `all` and `any` can range over a whole type"),
    ("show(all(True for k in x))", "3:10: cannot loop over Real"),
    ("show(all(True for a, b in {1}))", "3:10: `for` takes one name"),
    ("show(all(True async for k in {1}))", "3:10: the claim language has no `async`"),
    ("show([k for k in {1}] == [1])", "3:10: a sequence is built over"),
    ("show([k for k in range(1, 2)] == [1])", "3:10: a sequence is built over"),
    ("show([k for k in range(2) if k > 0] == [1])", "3:10: a sequence is built over"),
    ("show((lambda k=1: k)(1) > 0)", "3:11: parameters must be distinct plain names"),
    ("show((lambda k, k: k)(1, 2) > 0)", "3:11: parameters must be distinct plain names"),
    ("show((lambda k, **m: k)(1) > 0)", "3:11: parameters must be distinct plain names"),
    ("show(True); assume(False)", "3:17: every `assume` must come before `show`"),
    ("assume(x > 0)", "2:1: a claim needs a `show`"),
    ("show(True, also=False)", "3:5: this kind of statement is not allowed"),
    ("if x > 0: show(False)", "3:5: this kind of statement is not allowed"),
    ("n: Int = x", "3:14: expected Int, got Real"),
    ("n: Float = x", "3:5: expected a type"),
    ("def h(k: Int) -> Int: return x", "3:34: expected Int, got Real"),
    ("def h(k: Int): k", "3:5: a definition must end with `return`"),
    ("monotone = True", "3:5: `monotone` belongs to the language"),
    ("sum = 1", "3:5: `sum` belongs to the language"),
    # Text that would read otherwise than it is checked.
    ("Real = {0}; show(all(t == 0 for t in Real))", "3:5: `Real` belongs to the language"),
    ("l = 1; ℓ = 2; show(l == 2)", "3:12: names take plain Latin and Greek letters only"),
    ("a = 1; a\ufe00 = 2; show(a == 1)", "3:13: names take plain"),
    ("a = 1; \u0430 = 2; show(a == 1)", "3:12: names take plain"),
    ("\u05d0 = 1", "3:5: names take plain"),
    ("show(True)  # \u202e", "3:19: the control character U+202E"),
    ("show(True)  # \x1b[1A", "3:19: the control character U+001B"),
    ("show(True)  # \u2028 show(False)", "3:19: the control character U+2028"),
]

BAD_FILES = [
    ("def a(): return b\ndef b(): return a\n@claim\ndef c(): show(a)", "`a` is defined in terms of itself"),
    ("a = 1\na = 2", "2:1: `a` is already defined"),
    ("def monotone(): return True", "`monotone` is already defined"),
    ("Int = {0}", "`Int` is already defined"),
    ("@claim\ndef c(): show(True)\n@lemma\ndef c(): show(True)", "4:1: `c` is already defined"),
    ("import os", "1:1: expected a definition"),
    ("@print\ndef c(): return 1", "expected a definition"),
    ("@claim\ndef c(x): show(True)", "2:7: expected a type"),
    ("@claim\ndef c(x: Set[T]): show(True)", "only a lemma or a definition can have type variables"),
    ("@claim\ndef c(a: Best, b: Best): show(True)", "one `Best` parameter at most"),
    ("@lemma\ndef c(a: Best): show(True)", "expected a type"),
]


def rows(text):
    return [line.split(" ; ") for line in text.strip().splitlines()]


@pytest.mark.parametrize("text", TRUE.strip().splitlines())
def test_true(term, text):
    assert Evaluator()(term(text)) is True
    assert Evaluator()(defined(term(text))) is True


@pytest.mark.parametrize(("text", "type_"), rows(TYPES))
def test_types(term, text, type_):
    assert spell(term(text).type) == type_ and term(text).type == read_type(type_)


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("Int", "Real"),
        ("Set", "Set[Real]"),
        ("Fn[Real, Int]", "Fn[Int, Int]"),
        ("Fn[Int, Int]", "Fn[Int, Real]"),
    ],
)
def test_subtypes(narrow, wide):
    assert fits(read_type(narrow), read_type(wide)) and not fits(read_type(wide), read_type(narrow))


@pytest.mark.parametrize(("text", "message"), rows(UNDEFINED))
def test_undefined(term, text, message):
    with pytest.raises(Undefined) as failure:
        Evaluator()(term(text))
    assert message in str(failure.value)
    assert Evaluator()(defined(term(text))) is False


@pytest.mark.parametrize(("text", "condition"), rows(CONDITIONS))
def test_definedness(term, text, condition):
    normal = Normalizer(unroll=False)
    assert normal(defined(term(text))) is normal(term(condition))


@pytest.mark.parametrize(
    "text",
    [
        *(f"sqrt(2) ** 2 {relation} 2" for relation in ("==", "!=", "<", "<=", ">", ">=")),
        "4 / 2 == sqrt(2) ** 2",
        "[sqrt(2) ** 2] != [2]",
        "sqrt(2) ** 2 not in {2}",
        "len({sqrt(2) ** 2, 2})",
        "table({2: 1, 1/2: 1}, 0)(sqrt(2) ** 2)",
        "floor(sqrt(2) ** 2)",
        "1 / (sqrt(2) ** 2 - 2)",
        "max([2, sqrt(2) ** 2])",
        "exp(exp(exp(100))) > 0",
        "all(all(k + m > 0 for m in Int) for k in {1})",
    ],
)
def test_a_ball_never_guesses(term, text):
    with pytest.raises(Undecided) as failure:
        Evaluator()(term(text))
    assert not isinstance(failure.value, Undefined)


@pytest.mark.parametrize(("line", "message"), FAULTS)
def test_a_fault_is_named_with_its_place(line, message):
    with pytest.raises(InputError) as failure:
        read_module(f"@claim\ndef c(x: Real, f: SetFunction):\n    {line}\n", "a.claim").claims["c"]()
    assert str(failure.value).startswith(f"a.claim:{message}")


@pytest.mark.parametrize(("text", "message"), BAD_FILES)
def test_a_bad_file(text, message):
    with pytest.raises(InputError, match=message):
        read_module(text, "a.claim").claims["c"]()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_letters_in_prose_and_greek_in_names(checked, newline):
    before = newline.join(['"""ℓ ≤ 2, שלום"""', "größe = 0.1  # ℓ·ℓ", "α = größe + 0.2", ""])
    assert checked("", "show(α == 3/10)", before=before).claim.name == "c"


def test_an_encoding_comment_changes_nothing():
    assert len(parse("# coding: utf-7\n# +AAo-a = 1\n", "a.claim").body) == 0


def test_a_name_means_what_it_meant_where_it_was_written(checked):
    assert checked("", "k = 1", "h = lambda m: k", "k = 2", "show(h(0) == 1, k == 2)").axioms == set()


def test_a_definition_has_names_of_its_own(checked):
    before = "k = 1\ndef h(n: Int):\n    k = 2\n    return k * n"
    assert checked("", "show(h(3) == 6, k == 1)", before=before).axioms == set()


def test_an_empty_set_takes_the_type_of_a_named_neighbour():
    text = "@claim\ndef c(F: Set[Set]): show(len([set(), F]) == 2)"
    assert read_module(text, "a").claims["c"]().conclusion.op == "eq"


def test_a_set_may_be_called_t(checked):
    assert checked("", "T = {1}", "show(all(k == 1 for k in T))").axioms == set()
