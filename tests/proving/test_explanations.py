"""What is printed uses the author's words, and says what to do next."""

from verify.kernel import rules
from verify.proving.settling import prove
from verify.search.automatic import branch

POLYMATROID = "normalized(f), monotone(f, N), submodular(f, N)"


def settled(parameters, size, assumptions, conclusion, **values):
    body = f"    N = ground({size})\n    assume({assumptions})\n    show({conclusion})\n"
    (result,) = prove(f"@claim\ndef it({parameters}):\n{body}", values=values)
    return result


def test_a_proof_on_every_ground_set_has_readable_sets():
    posimodular = "all(f(A) + f(B) >= f(A - B) + f(B - A) for A in subsets(N) for B in subsets(N))"
    text = repr(settled("n: Int, f: SetFunction", "n", "submodular(f, N), symmetric(f, N)", posimodular))
    assert "f(S) + f(T) < f(S - T) + f(T - S)" in text
    assert "[equal arguments]" in text
    assert "(N - S) & T" in text or "(N - T) & S" in text
    assert "range(" not in text


def test_a_polynomial_weight_starts_with_a_positive_term():
    assumptions = f"0 <= a <= 1, {POLYMATROID}, curvature_at_most(f, N, a)"
    result = settled("f: SetFunction, a: Real", 3, assumptions, "f(N) >= (1 - a) * sum(f({e}) for e in N)")
    weights = [row["weight"] for case in result.as_json()["proof"] for row in case]
    assert any(" - " in weight for weight in weights)
    assert not any(weight.startswith("-") for weight in weights)


def test_a_value_that_breaks_one_assumption_blames_no_other():
    result = settled("n: Int, f: SetFunction", "n", f"n >= 1, {POLYMATROID}", "f(N) >= 0", n=0)
    assert result.as_json()["conflicting_assumptions"] == ["n >= 1"]


def test_a_constant_side_is_not_evaluated_for_the_reader():
    result = settled("f: SetFunction", 2, POLYMATROID, "f({0}) >= 1/3")
    assert [side for side, _ in result.violation.sides] == ["f({0})"]


def test_a_best_constant_that_is_out_of_reach_says_what_to_change():
    ratio = settled("f: SetFunction, c: Best", 2, f"{POLYMATROID}, f(N) > 0", "(f({0}) + f({1})) / f(N) >= c")
    assert "`a >= c * b`" in ratio.reason
    largest = "max(f({e}) for e in N) >= c * f(N)"
    free = settled("n: Int, f: SetFunction, c: Best", "n", f"n >= 1, {POLYMATROID}", largest)
    assert "--set n=" in free.reason


def test_an_unconstrained_element_is_reported_in_a_claim_that_holds():
    result = settled("f: SetFunction", 3, POLYMATROID, "f({0, 5}) + f(N) >= f({0, 5})")
    assert result.warnings == ["the conclusion uses f({0, 5}), but f is constrained only inside {0, 1, 2}"]


def test_a_long_symmetric_proof_is_shortened():
    """A basic solution has about one inequality for each of the 1,024 subsets."""
    mean = "mean(f(S) for S in subsets(N, 5)) >= c * f(N)"
    result = settled("f: SetFunction, c: Best", 10, POLYMATROID, mean)
    assert (str(result.best), result.attained) == ("1/2", True)
    assert len(result.derivation.sums[0].summands) < 800


def test_the_size_of_a_set_is_no_instance_where_a_row_forbids_it():
    assumptions = f"{POLYMATROID}, all(f({{e}}) >= 2 for e in N)"
    result = settled("f: SetFunction, c: Best", 3, assumptions, "f(N) <= c * sum(f({e}) for e in N)")
    assert (str(result.best), result.attained) == ("1", True)
    assert result.instance["f"] != "lambda S: len(S)"


def test_no_assumption_is_called_needless_if_the_goal_was_opened_another_way(monkeypatch):
    monkeypatch.setattr(branch, "opening_witnesses", lambda universal: [rules.witness(universal)])
    result = settled("x: Real, y: Real", 1, "x >= 1, y >= x", "y >= 1")
    assert result.holds and result.derivation.unused == []
