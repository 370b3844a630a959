"""The explicit bounds of the repaired statements, shared by the guarantees and the cross-checks.

Irrational ones are rounded to the safe side. `error` bounds every |v̂ᵢ − vᵢ|, as a share of the optimum.
"""

from math import comb

from flint import fmpq

from verify.sampling.optimization.marginals import bin_count
from verify.sampling.precision import REALS, rounded_up
from verify.sampling.samplers import sets_up_to


def overlap_chance(n: int, k: int, target: int, overlap: int) -> fmpq:
    """Lemma 1: a bound on the chance that a sample holds `overlap` or more of `target` given elements."""
    return comb(target, overlap) * fmpq(k, n) ** overlap


def miss_chance(n: int, k: int, samples: int) -> fmpq:
    """Lemma 12: the chance that a given element is in none of the samples."""
    return fmpq(sets_up_to(n - 1, k)[-1], sets_up_to(n, k)[-1]) ** samples


def estimation_failure(n: int, k: int, samples: int, error: fmpq) -> fmpq:
    """Lemma 11: a bound on the chance that some estimate is missing, or further off than `error`."""
    useful = fmpq(comb(n - 1, min(k, n // 2) - 1), sets_up_to(n, k)[-1])
    return rounded_up(4 * n * (1 - REALS.array(useful) * (1 - REALS.exp(-(error**2) / 2))) ** samples)


def curvature_ratio(k: int, curvature: fmpq, error: fmpq) -> fmpq:
    """Theorem 6: the share of the optimum that MaxMargCont reaches."""
    return (1 - curvature + curvature / k) * (1 - curvature - 2 * k * error)


def binning_loss(n: int, k: int, error: fmpq) -> fmpq:
    """Lemma 13 and Theorem 4: the share of the optimum that the estimates' error can cost."""
    return (3 * bin_count(n) + 2) * k * error


def submodular_ratio(n: int, k: int, error: fmpq) -> fmpq:
    """Theorem 4: the mean share of the optimum that Algorithm 2 reaches, for k ≤ n/2."""
    bins = bin_count(n)
    return (1 - binning_loss(n, k, error)) / (3 * bins * max(fmpq(bins), rounded_up(REALS.root(5 * n, 3))))
