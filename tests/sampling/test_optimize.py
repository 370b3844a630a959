from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import log, sqrt
from statistics import mean

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify import InputError, LimitError
from verify.claimfiles.loading import packaged_entry
from verify.kernel.errors import Undecided
from verify.sampling.optimization.optimize import ALGORITHMS, optimize
from verify.sampling.samplers import feasible_sets

WEIGHTS = [1, 9, 2, 8, 3, 4]


def additive(weights):
    return lambda elements: sum(weights[i] for i in elements)


def table(function, n, sizes=None):
    return [(s, function(s)) for size in sizes or range(n + 1) for s in combinations(range(n), size)]


def drawn(function, n, k, count):
    sets = feasible_sets(np.random.default_rng(0), n, k, count)
    return [(sets[i], function(sets[i])) for i in range(count)]


def saved(tmp_path, text):
    path = tmp_path / "samples.csv"
    path.write_text(text)
    return path


@given(st.lists(st.fractions(-(10**30), 10**30, max_denominator=50), min_size=16, max_size=16))
def test_estimates_are_the_differences_of_means(values):
    samples = table(lambda s: values.pop(), 5, range(3))
    for i, estimate in enumerate(optimize(samples, 2).estimates):
        holding = mean(value for s, value in samples if len(s) == 2 and i in s)
        lacking = mean(value for s, value in samples if len(s) == 1 and i not in s)
        assert str(estimate) == str(holding - lacking)


@given(st.lists(st.integers(0, 50), min_size=2, max_size=6), st.data())
def test_additive_tables_are_optimized_exactly(weights, data):
    k = data.draw(st.integers(1, len(weights)))
    for algorithm in ("max-marg-cont", "additive", "best-sample"):
        result = optimize(table(additive(weights), len(weights)), k, algorithm)
        assert result.value == sum(sorted(weights)[-k:])
        assert result.guarantee.suffices


@given(st.lists(st.sets(st.integers(0, 5)), min_size=4, max_size=6), st.integers(1, 3))
def test_the_ratio_secured_is_reached_on_curved_functions(covers, k):
    def function(s):
        return 6 * len(s) + len(set().union(*(covers[i] for i in s)))

    samples = table(function, len(covers))
    result = optimize(samples, k, curvature="1/2")
    assert result.value >= result.guarantee.ratio * max(value for s, value in samples if len(s) == k)


def test_a_difference_of_ten_to_the_minus_thirty_decides():
    weights = [Fraction(10**400), 10**400 + Fraction(1, 10**30), Fraction(10**400)]
    for algorithm in ("max-marg-cont", "additive", "best-sample"):
        assert optimize(table(additive(weights), 3), 1, algorithm).selection == [1]


def test_the_repaired_bins_hold_the_largest_and_close_at_the_top():
    result = optimize(table(additive([16, 9, 8, 5, 4, 3, 2, 0]), 8, range(3)), 2, "marg-cont")
    assert result.bins == [[0, 1], [2, 3], [4, 5]]


def test_randomized_algorithms_take_each_branch():
    samples = table(additive(WEIGHTS), 6, range(3))
    for algorithm, branches in (("submodular", 3), ("max-marg-cont-star", 2)):
        rules = Counter(optimize(samples, 2, algorithm, seed=seed).rule[:12] for seed in range(90))
        assert len(rules) == branches and min(rules.values()) > 90 / branches / 2


def test_the_error_bound_is_hoeffdings_at_the_counts_observed():
    samples = drawn(additive(WEIGHTS), 6, 2, 3000)
    guarantee = optimize(samples, 2, curvature=0).guarantee
    holding = min(sum(len(s) == 2 and i in s for s, _ in samples) for i in range(6))
    lacking = min(sum(len(s) == 1 and i not in s for s, _ in samples) for i in range(6))
    error = sum(sqrt(log(4 * 6 * 20) / (2 * count)) for count in (holding, lacking))
    assert float(guarantee.error) == pytest.approx(error)
    assert float(guarantee.ratio) == pytest.approx(1 - 4 * error)
    assert guarantee.estimated and not guarantee.suffices
    enough = drawn(additive(WEIGHTS), 6, 2, guarantee.samples_needed)
    assert optimize(enough, 2).guarantee.suffices


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("k", [2, 4])
def test_a_guarantee_from_a_whole_table_is_no_estimate_and_names_its_proof(algorithm, k):
    guarantee = optimize(table(additive(WEIGHTS), 6), k, algorithm).guarantee
    assert guarantee.suffices and not guarantee.estimated
    entry = packaged_entry(guarantee.statement)
    assert entry.hints and not entry.directives("counterexample")


def test_a_ratio_from_drawn_samples_is_called_an_estimate(cli, tmp_path):
    rows = "".join(f"{' '.join(map(str, s))},{value}\n" for s, value in drawn(additive(WEIGHTS), 6, 2, 3000))
    out = cli("optimize", saved(tmp_path, "set,value\n" + rows), "--k", 2, "--curvature", 0).out
    assert "ratio, estimated" in out and "secured" not in out


def test_algorithm_2_has_its_ratio_only_at_the_accuracy_that_the_proof_needs():
    assert optimize(table(additive(WEIGHTS), 6), 2, "submodular").guarantee.ratio == fmpq(1, 12 * 3 * 3)
    guarantee = optimize(drawn(additive(WEIGHTS), 6, 2, 3000), 2, "submodular", tolerance="9/10").guarantee
    assert guarantee.error > fmpq(1, 60) and (guarantee.suffices, guarantee.ratio) == (False, None)


def test_a_large_budget_compares_sizes_that_occur():
    assert optimize(drawn(additive([0] * 10 + [1] * 30), 40, 30, 20_000), 30).selection == list(range(10, 40))


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ([((0,), -1)], "negative value"),
        ([((), 1)], "the empty set a value"),
        ([((1, 0), 11)], "one set two values"),
        ([((0, 1), 10)] * 200, "do not look uniform"),
        ([((0, 1, 2, 6), 12)], "for 1 of the 7 elements"),
    ],
)
def test_samples_against_the_hypotheses_secure_nothing(extra, reason):
    guarantee = optimize(table(additive(WEIGHTS), 6, (1, 2)) + extra, 2, curvature=0).guarantee
    assert (guarantee.suffices, guarantee.ratio) == (False, None)
    assert reason in guarantee.reason


def test_samples_of_one_size_give_a_choice_but_no_guarantee():
    result = optimize(table(additive(WEIGHTS), 6, [2]), 2)
    assert (result.selection, result.guarantee.suffices) == ([1, 3], False)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_selection_is_feasible_when_every_sample_is_too_large(algorithm):
    assert len(optimize(table(additive(WEIGHTS), 6, (4, 5)), 2, algorithm).selection) <= 2


def test_the_best_sample_needs_every_element_in_a_feasible_sample():
    result = optimize([({0}, 1), ({1}, 2), ({0, 1, 2}, 9)], 2, "best-sample")
    assert (result.selection, result.value, result.guarantee.suffices) == ([1], 2, False)


def test_recovery_finds_signed_fractions_and_leaves_out_harmful_elements():
    result = optimize([(["a", "b"], "1/6"), (["b", "c"], "-7/12"), (["a", "c"], 0.25)], 2, "additive")
    assert dict(zip(result.elements, result.estimates, strict=True)) == {
        "a": fmpq(1, 2),
        "b": fmpq(-1, 3),
        "c": fmpq(-1, 4),
    }
    assert result.selection == ["a"]


def test_recovery_refuses_what_it_cannot_settle():
    with pytest.raises(Undecided, match="do not determine"):
        optimize([({0, 1}, 2), ({2}, 1)], 1, "additive")
    with pytest.raises(InputError, match="no additive function"):
        optimize([((), 0), ({0}, 1), ({1}, 1), ({0, 1}, 1)], 1, "additive")
    with pytest.raises(LimitError, match="at most 2,000"):
        optimize([(range(2001), 1)], 1, "additive")


@pytest.mark.parametrize(
    "samples", [[], [({0}, "many")], [(3, 1)], [({0},)], [([0, 0], 1)], [({0}, float("nan"))], 7]
)
def test_malformed_pairs_are_input_errors(samples):
    with pytest.raises(InputError):
        optimize(samples, 1)


def test_the_command_reads_a_file(cli, tmp_path):
    rows = "".join(f"{' '.join(map(str, s))},{value}\n" for s, value in table(additive(WEIGHTS), 6, range(3)))
    path = saved(tmp_path, "set,value\n" + rows)
    document = cli("optimize", path, "--k", 2, "--curvature", "1/2", "--json").json
    assert (document["selection"], document["value"], document["guarantee"]["ratio"]) == ([1, 3], "17", "3/8")
    for algorithm in ALGORITHMS:
        run = cli("optimize", path, "--k", 2, "--algorithm", algorithm)
        assert run.code == 0 and "yes:" in run.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--k", 0], "at least 1"),
        (["--k", 3], "only 2 elements"),
        (["--k", 1, "--algorithm", "greedy"], "choose from max-marg-cont"),
        (["--k", 1, "--curvature", 2], "between 0 and 1"),
        (["--k", 1, "--risk", 0], "strictly between"),
    ],
)
def test_bad_options_get_one_line(cli, tmp_path, options, message):
    run = cli("optimize", saved(tmp_path, "set,value\ntea,1\nmilk,2\n"), *options)
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert message in run.err


def test_singletons_need_no_row_for_the_empty_set():
    result = optimize(table(additive(WEIGHTS), 6, (1, 2)), 1, curvature=0)
    assert (result.estimates, result.guarantee.ratio) == (WEIGHTS, 1)


def test_a_stray_sample_does_not_decide_the_sizes_compared():
    assert optimize([*table(additive(WEIGHTS), 6, [3]), ((0,), 1)], 3).selection == [1, 3, 5]


def test_a_row_of_totals_is_not_taken_for_an_element(cli, tmp_path):
    run = cli("optimize", saved(tmp_path, "set,value\n0,1\n1,2\n0 1,3\nTotal,6\n"), "--k", 1, "--json")
    assert run.code == 2 and "row 5" in run.err
