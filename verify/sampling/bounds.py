"""The explicit bounds of proved claims, shared by the guarantees and the cross-checks.

Irrational ones are rounded to the safe side. `error` bounds every |v̂ᵢ − vᵢ|, as a share of the optimum.
"""

from math import comb

from flint import fmpq

from verify.sampling.optimization.marginals import bin_count
from verify.sampling.precision import REALS, rounded_up


def overlap_chance(n: int, k: int, target: int, overlap: int) -> fmpq:
    """ops.lemma1.tail: the chance that a sample holds `overlap` or more of `target` given elements."""
    return comb(target, overlap) * fmpq(k, n) ** overlap


def miss_chance(n: int, k: int, samples: int) -> fmpq:
    """ops.lemma12.any_number_of_samples: the chance that the best sample is below optimum/k."""
    return fmpq(n, n + k) ** samples


def decay(factor: int, exponent: fmpq) -> fmpq:
    """factor·exp(−exponent), rounded up."""
    return rounded_up(factor * REALS.exp(-exponent))


def commonest_size(n: int, k: int) -> int:
    """min(k, ⌈n/2⌉): the size at which the repaired Lemma 11 estimates."""
    return min(k, (n + 1) // 2)


def small_budget_failure(n: int, samples: int, error: fmpq) -> fmpq:
    """ops.lemma11.small_budget: for k ≤ n/2, the chance that some estimate is further off than `error`."""
    return decay(4 * n, samples * error**2 / (6 * n))


def any_budget_failure(n: int, samples: int, error: fmpq) -> fmpq:
    """ops.lemma11.any_budget: the same for every k, at the commonest size."""
    return decay(4 * n, samples * error**2 / (12 * n))


def curvature_ratio(k: int, curvature: fmpq, error: fmpq) -> fmpq:
    """ops.theorem6.first_element_in_full: the share of the optimum that MaxMargCont reaches."""
    return (1 - curvature + curvature / k) * (1 - curvature - 2 * k * error)


def binning_error(n: int, k: int) -> fmpq:
    """ops.theorem4.algorithm2_earns: the largest error that it allows."""
    return fmpq(1, 10 * k * bin_count(n))


def submodular_ratio(n: int) -> fmpq:
    """ops.theorem4.algorithm2_earns: the mean share of the optimum that Algorithm 2 then reaches."""
    bins = bin_count(n)
    return 1 / (12 * bins * max(fmpq(bins), rounded_up(REALS.root(n, 3))))
