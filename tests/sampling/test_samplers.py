from collections import Counter
from itertools import combinations
from math import comb

import mpmath
import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from verify.sampling.intervals import confidence_interval
from verify.sampling.precision import Precision
from verify.sampling.samplers import coin, feasible_sets, product_sets, weighted_indices


def plausible(count, trials, probability):
    low, high = confidence_interval(int(count), trials, fmpq(1, 10**6))
    return low <= probability <= high


@pytest.mark.parametrize(("n", "k"), [(6, 2), (4, 3), (3, 3)])
def test_every_feasible_set_is_equally_likely(n, k):
    sets = feasible_sets(np.random.default_rng(1), n, k, 30_000)
    counts = Counter(sets.totals(1 << np.arange(n)).tolist())
    assert set(counts) == {sum(1 << i for i in s) for j in range(k + 1) for s in combinations(range(n), j)}
    for count in (min(counts.values()), max(counts.values())):
        assert plausible(count, 30_000, fmpq(1, len(counts)))


@given(st.integers(1, 60), st.data())
def test_sampled_sets_are_feasible_and_repeat_no_element(n, data):
    k = data.draw(st.integers(0, n))
    sets = feasible_sets(np.random.default_rng(n), n, k, 20)
    for index in range(20):
        assert len(set(sets[index]) & set(range(n))) == sets.sizes[index] <= k


def test_sizes_are_right_where_the_counts_overflow_a_float():
    n, k = 3000, 1000
    sizes = feasible_sets(np.random.default_rng(2), n, k, 1000).sizes
    assert plausible(np.sum(sizes == k), 1000, fmpq(comb(n, k), sum(comb(n, j) for j in range(k + 1))))


def test_a_draw_on_a_boundary_is_settled_by_further_bits():
    indices = weighted_indices(np.random.default_rng(3), [1, 3, 7], 7000, bits=1)
    for index, weight in enumerate([1, 2, 4]):
        assert plausible(np.sum(indices == index), 7000, fmpq(weight, 7))


def test_coins_and_product_sets_have_their_bias():
    rng, bias = np.random.default_rng(4), fmpq(10**40, 3 * 10**40 + 1)
    assert plausible(sum(coin(rng, bias) for _ in range(5000)), 5000, bias)
    assert plausible(product_sets(rng, 50, fmpq(2, 7), 200).sizes.sum(), 10_000, fmpq(2, 7))
    with pytest.raises(ValueError, match="not a probability"):
        coin(rng, fmpq(3, 2))


def tail(successes, trials, p):
    return sum(comb(trials, j) * p**j * (1 - p) ** (trials - j) for j in range(successes, trials + 1))


@pytest.mark.parametrize(("successes", "trials"), [(1, 1), (3, 10), (10, 10), (1, 300), (150, 400)])
def test_the_interval_is_the_exact_one_rounded_outwards(successes, trials):
    low, high = confidence_interval(successes, trials, fmpq(1, 20))
    assert tail(successes, trials, low) <= fmpq(1, 40) < tail(successes, trials, low + fmpq(1, 10**6))
    assert confidence_interval(trials - successes, trials, fmpq(1, 20)) == (1 - high, 1 - low)


def test_no_success_leaves_zero_in_the_interval():
    # 1 − (1/40)^(1/10) = 0.3084971…
    assert confidence_interval(0, 10, fmpq(1, 20)) == (0, fmpq(308498, 10**6))


def test_precision_is_chosen_per_object_and_arrays_broadcast():
    reals = Precision(120)
    x = reals.array([[fmpq(1, 3), "0.1"], [10**50, 2]])
    assert np.all(abs(reals.exp(reals.log(x)) / x - 1) < 1e-115)
    assert np.all(abs(reals.root(x, 3) ** 3 / x - 1) < 1e-115)
    assert reals.binomial(200, [0, 100]).tolist() == [1, comb(200, 100)]
    assert reals.round_up([fmpq(1, 3), fmpq(-1, 3)], 2).tolist() == [fmpq(34, 100), fmpq(-33, 100)]
    assert mpmath.mp.dps == 15
