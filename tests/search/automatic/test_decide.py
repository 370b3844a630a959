"""Each kind of claim gets the right verdict from the kernel, and so does a false neighbour of it."""

import pytest
from flint import fmpq

from verify.claimfiles.loading import ClaimFile
from verify.kernel.errors import Undecided
from verify.proving.settling import prove
from verify.search.automatic import find_instance

POLYMATROID = "normalized(f), monotone(f, N), submodular(f, N)"


def text(parameters, assume, show, ground="3", proof=""):
    lines = ["@claim", f"def it({parameters}):", f"    N = ground({ground})"]
    lines += [f"    assume({assume})"] * bool(assume) + [f"    show({show})"]
    return "\n".join(lines + ["    with proof:", f"        {proof}"] * bool(proof)) + "\n"


def settled(*arguments, **keywords):
    (result,) = prove(text(*arguments, **keywords))
    return result


F = "f: SetFunction"
PAIRS = {
    "or": (
        F,
        POLYMATROID,
        "f({0}) >= f(N) / 3 or f({1, 2}) >= 2 * f(N) / 3",
        "f({0}) >= f(N) / 2 or f({1, 2}) >= 2 * f(N) / 3",
    ),
    "strict": (F, f"{POLYMATROID}, f({{0}}) > 0", "f(N) > 0", "f(N) > f({0})"),
    "abs": (
        F,
        "normalized(f), submodular(f, N)",
        "f(N) <= sum(abs(f({e})) for e in N)",
        "abs(f(N)) <= sum(abs(f({e})) for e in N)",
    ),
    "max": (F, POLYMATROID, "3 * max(f({e}) for e in N) >= f(N)", "2 * max(f({e}) for e in N) >= f(N)"),
    "two loops": (
        F,
        POLYMATROID,
        "max(f(S) - f(T) for S in subsets({0, 1}) for T in subsets(S)) <= f(N)",
        "max(f(S) - f(T) for S in subsets({0, 1}) for T in subsets(S)) <= f({0})",
    ),
    "conditional set": (
        F,
        POLYMATROID,
        "2 * f({0} if f({0}) >= f({1}) else {1}) >= f({0, 1})",
        "2 * f({1} if f({0}) >= f({1}) else {0}) >= f({0, 1})",
    ),
    "filter": (
        F,
        POLYMATROID,
        "f({e for e in N if f({e}) > 0}) == f(N)",
        "f({e for e in N if f({e}) > 1}) == f(N)",
    ),
    "set": (f"{F}, X: Set", f"X <= N, {POLYMATROID}", "f(X) + f(N - X) >= f(N)", "f(X) + f(N - X) == f(N)"),
    "element": (
        f"{F}, i: Int",
        f"1 <= i < 3, {POLYMATROID}, greedy(f, N, [0])",
        "f({i}) <= f({0})",
        "f({i}) <= f({1})",
    ),
    "sequence": (
        f"{F}, run: Seq[Int]",
        f"len(run) == 1, {POLYMATROID}, greedy(f, N, run)",
        "3 * f(set(run)) >= f(N)",
        "2 * f(set(run)) >= f(N)",
    ),
    "truth value": (
        f"{F}, b: Bool",
        POLYMATROID,
        "(f({0}) if b else f({1})) <= f({0, 1})",
        "(f({0}) if b else f({2})) <= f({0, 1})",
    ),
    "two arguments": (
        "g: Fn[Int, Set, Real]",
        "all(additive(g(i), N) for i in range(2))",
        "g(0, N) == g(0, {0}) + g(0, {1, 2})",
        "g(0, N) == g(1, N)",
    ),
    "integer values": (
        "r: Fn[Set, Int]",
        "2 * r({0}) + 2 * r({1}) >= 1, r({0}) <= 0",
        "r({1}) >= 1",
        "r({1}) >= 2",
    ),
    "scalar": (
        f"{F}, c: Real",
        f"0 <= c <= 1, {POLYMATROID}, curvature_at_most(f, N, c)",
        "f(N) >= (1 - c) * sum(f({e}) for e in N)",
        "f(N) >= (1 - c / 2) * sum(f({e}) for e in N)",
    ),
    "quotient": (F, f"{POLYMATROID}, f({{0}}) > 0", "f({0}) / f(N) <= 1", "f({0}) / f(N) >= 1 / 3"),
    "irrational": (
        F,
        POLYMATROID,
        "f({0, 1}) <= exp(1) * max(f({0}), f({1}))",
        "f(N) <= exp(1) * max(f({e}) for e in N)",
    ),
    "too close for floats": (
        F,
        POLYMATROID,
        "mean(f({e}) for e in N) >= (1 / 3 - 10 ** -30) * f(N)",
        "mean(f({e}) for e in N) >= (1 / 3 + 10 ** -30) * f(N)",
    ),
    "too large for floats": (
        F,
        "f({0}) >= 10 ** 400, f({1}) >= f({0}) / 10 ** 400",
        "f({1}) >= 1",
        "f({1}) > 1",
    ),
    "an assumption restated": (
        F,
        "subadditive(f, N)",
        "f({0}) + f({1}) >= f({0, 1})",
        "f({0}) + f({1}) > f({0, 1})",
    ),
}


@pytest.mark.parametrize("kind", PAIRS)
def test_a_claim_is_proved_and_its_neighbour_refuted(kind):
    parameters, assume, true, false = PAIRS[kind]
    assert settled(parameters, assume, true).verdict == "proved"
    assert settled(parameters, assume, false).verdict == "refuted"


def test_a_range_is_checked_and_its_first_failure_is_the_counterexample():
    def over_range(factor):
        show = f"f(N) <= {factor} * max(f({{e}}) for e in N)"
        return settled(f"n: Int, {F}", POLYMATROID, show, ground="n", proof="check(n=range(1, 5))")

    assert over_range("n").verdict == "checked"
    assert over_range("2").counterexample["n"] == "3"


def test_finite_ranges_are_evaluated():
    result = settled(
        "n: Int, k: Int", "k <= n", "binomial(n, k) <= 2 ** n", proof="check(n=range(6), k=range(6))"
    )
    assert result.checked.certificate.evidence["statement"] == "evaluate"


@pytest.mark.parametrize(
    ("assume", "show"),
    [
        ("A <= N, B <= N, submodular(f, N), nonnegative(f, N)", "f(A | B) <= f(A) + f(B)"),
        ("A <= B, B <= N, all(f(S) <= f(T) for T in subsets(N) for S in subsets(T))", "f(B - A) <= f(B)"),
        (
            "A <= B, B <= N, monotone(f, N), submodular(f, N)",
            "all(f(A | {e}) - f(A) >= f(B | {e}) - f(B) for e in N)",
        ),
        ("monotone(f, N), submodular(f, N)", "submodular(lambda S: min(f(S), 1), N)"),
    ],
)
def test_arbitrary_sets_on_every_ground_set(assume, show):
    assert settled(f"n: Int, {F}, A: Set, B: Set", assume, show, ground="n").verdict == "proved"


def test_a_best_constant_on_every_ground_set():
    parameters, assume = f"n: Int, {F}, A: Set, B: Set, c: Best", f"A <= N, B <= N, {POLYMATROID}"
    result = settled(parameters, assume, "max(f(A), f(B)) >= c * f(A | B)", ground="n")
    assert (result.verdict, result.best) == ("proved", fmpq(1, 2))


@pytest.mark.parametrize(("factor", "verdict"), [(2, "proved"), (3, "refuted")])
def test_regions_stand_in_for_too_many_cases(factor, verdict, monkeypatch):
    monkeypatch.setattr("verify.search.automatic.verdicts._CASES_FOR_SETS", 1)
    parameters, assume = f"{F}, A: Set, B: Set", f"A <= N, B <= N, {POLYMATROID}"
    result = settled(parameters, assume, f"f(A) + f(B) >= {factor} * f(A & B)", ground="6")
    assert result.verdict == verdict
    assert bool(result.checked.certificate.lemmas) == (verdict == "proved")


def test_a_claim_that_holds_on_the_regions_but_not_beyond_is_refuted():
    assume = f"A <= N, {POLYMATROID}, all(f({{e}}) <= 1 for e in N)"
    assert settled(f"n: Int, {F}, A: Set", assume, "f(A) <= 4", ground="n").counterexample["n"] == "5"


def test_a_free_size_stays_undecided_with_advice():
    result = settled("n: Int", "", "sum(N) <= n ** 3 + 2 ** n", ground="n")
    assert result.verdict == "undecided"
    assert "--set n=" in result.reason


def test_integers_alone_are_searched_far_and_below_zero():
    assert settled("n: Int", "n >= 0", "(n * n + n + 41) % 41 != 0 or n == 0").counterexample == {"n": "40"}
    assert settled("n: Int", "n <= 0", "n ** 3 >= n").counterexample == {"n": "-2"}


def test_an_undefined_value_neither_proves_nor_refutes():
    result = settled(F, POLYMATROID, "f({0}) / f(N) <= 1")
    assert result.verdict == "undecided"
    assert "`f({0}) / f(N)` in it divides by zero" in result.reason
    never = settled(F, "max(e for e in set()) <= f(N)", "f(N) >= 0")
    assert "has nothing to choose from" in never.reason


@pytest.mark.parametrize(
    ("parameters", "assume", "show", "best", "attained"),
    [
        (F, POLYMATROID, "f(N) <= c * max(f({e}) for e in N)", 3, True),
        (F, f"{POLYMATROID}, f({{0}}) > f({{1}})", "f({0}) >= c * f({0, 1})", fmpq(1, 2), False),
        ("x: Real, y: Real", "y >= 1, x >= y + 1", "x >= c * y", 1, False),
        ("x: Real", "0 < x < 2", "x <= c", 2, False),
        (F, POLYMATROID, "f({0}) >= c * f(N)", 0, True),
    ],
)
def test_best_constants(parameters, assume, show, best, attained):
    result = settled(f"{parameters}, c: Best", assume, show)
    assert (result.verdict, result.best, result.attained) == ("proved", best, attained)


@pytest.mark.parametrize(
    ("assume", "show", "reason"),
    [
        (POLYMATROID, "f(N) <= c * f({0})", "unbounded"),
        (POLYMATROID, "f(N) >= c * f(set())", "never positive"),
        ("f({0}) >= f({1}), f({1}) <= 1", "f({0}) >= c * f({1})", None),
        ("f({0}) >= f({1}), f({0}) >= 2 * f({1})", "f({0}) >= c * f({1})", None),
        ("f({0}) >= f({1}) - 1, f({1}) <= 0 or f({1}) >= 2", "f({0}) >= c * f({1})", "not positive"),
    ],
)
def test_a_best_constant_exists_only_if_it_works_everywhere(assume, show, reason):
    result = settled(f"{F}, c: Best", assume, show)
    assert result.verdict == "proved" if reason is None else reason in result.reason


def instance_of(*arguments, domains=None, **keywords):
    entry = ClaimFile(text(*arguments, **keywords), "test").entries["it"]
    return find_instance(entry, domains or {})


def test_an_instance_extends_the_example_and_is_not_zero():
    assume = "normalized(f), symmetric(f, N), submodular(f, N), n >= k"
    found = instance_of(f"n: Int, k: Int, {F}", assume, "True", ground="n", proof="example(k=4)")
    assert (found["k"], found["n"]) == ("4", "4")
    assert found["f"].startswith("table(")


def test_an_instance_lies_in_the_range():
    assert instance_of("n: Int", "n % 2 == 0", "True", domains={"n": "range(5, 9)"}) == {"n": "6"}


def test_contradictory_assumptions_have_no_instance():
    with pytest.raises(Undecided, match="found no values"):
        instance_of(F, f"{POLYMATROID}, f(N) < 0", "True")


@pytest.mark.parametrize("costs", [[1] * 9, [7, 13, 11, 19, 5, 17, 9, 12, 8]])
def test_a_large_program_with_and_without_symmetry(costs):
    """The bound is the sum of the costs' shares, by the worst singleton and subadditivity."""
    assume = f"{POLYMATROID}, all(f({{e}}) * {costs[0]} <= f({{0}}) * {costs}[e] for e in N)"
    result = settled(f"{F}, c: Best", assume, "f({0}) >= c * f(N)", ground="9")
    assert result.best == fmpq(costs[0], sum(costs))
