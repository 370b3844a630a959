"""The steps of the Õ(n^(−1/3)) algorithm, the algorithm itself, and its subadditive relative."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt

from flint import fmpq
from numpy.random import Generator

from verify.sampling import bounds
from verify.sampling.checks.experiment import (
    Check,
    Count,
    Design,
    Experiment,
    achieved,
    chance,
    check,
    mean,
    mean_value,
    observe,
)
from verify.sampling.functions import ByOverlaps
from verify.sampling.optimization import algorithms
from verify.sampling.optimization.algorithms import Algorithm, Evidence
from verify.sampling.optimization.marginals import estimate_marginals
from verify.sampling.samplers import sets_of_size
from verify.sampling.samples import Sets


def _needle(n: int, k: int) -> ByOverlaps:
    """The first k elements are worth 4 each, and the next 3k are worth 3 together. The optimum is 4k."""
    return ByOverlaps(n, (range(k), lambda y: 4 * y), (range(k, 4 * k), lambda y: 3 * min(y, 1)))


def _error(function: ByOverlaps, evidence: Evidence, optimum: int) -> fmpq:
    """The largest error of an estimate, as a share of the optimum; 1 for a missing estimate."""
    marginals = estimate_marginals(evidence.samples, bounds.commonest_size(evidence.n, evidence.k))
    if not (marginals.holding.all() and marginals.lacking.all()):
        return fmpq(1)
    truth = function.mean_marginals(marginals.size)
    return max(abs(estimate - truth[i]) for i, estimate in marginals.estimates.items()) / optimum


def _estimates(n: int, k: int, samples: int, failure: Callable[[int, int, fmpq], fmpq]) -> Design:
    # An indicator that holds for about half the samples has the noisiest means.
    function, error = ByOverlaps(n, (range(2), lambda y: min(y, 1))), fmpq(1, 3)
    return lambda rng: Experiment(
        f"chance that an estimate from {samples} samples is off by over {error} optimum (n={n}, k={k})",
        "<=",
        failure(n, samples, error),
        200,
        chance(lambda: _error(function, observe(rng, function, k, samples), 1) > error),
    )


small_budget = Check(
    "ops.lemma11",
    "estimates",
    "ops.lemma11.small_budget",
    _estimates(11, 4, 3000, bounds.small_budget_failure),
)
large_budget = Check(
    "ops.lemma11", "large-k", "ops.lemma11.any_budget", _estimates(11, 9, 6000, bounds.any_budget_failure)
)


@check("ops.lemma12", "best-sample", "ops.lemma12.any_number_of_samples")
def best_sample(rng: Generator) -> Experiment:
    """One element alone has value, which makes the bound nearly exact."""
    n, k, samples = 500, 20, 50
    function = ByOverlaps(n, ([0], int))
    return Experiment(
        f"chance that the best of {samples} samples is below optimum/k (n={n}, k={k})",
        "<=",
        bounds.miss_chance(n, k, samples),
        2000,
        chance(lambda: achieved(rng, algorithms.best_sample, function, k, samples) < fmpq(1, k)),
    )


@check("ops.claim2", "counterexample", "ops.empty_bins.bins_stay_empty")
def empty_bins(rng: Generator) -> Experiment:
    n, k, samples = 60, 10, 800
    function = ByOverlaps(n, (range(k, n), lambda y: min(y, 1)))
    return Experiment(
        f"chance that {samples} samples leave every bin empty, against the printed claim (n={n}, k={k})",
        ">=",
        1 - samples * fmpq(2 * k, n) ** k - bounds.decay(n, fmpq(samples, 2 * n)),
        300,
        chance(lambda: not any(observe(rng, function, k, samples).bins)),
    )


@dataclass(frozen=True)
class _Binned:
    """One draw of samples, with its bins. What is left to chance is the algorithm's coins."""

    function: ByOverlaps
    evidence: Evidence
    optimum: int
    error: fmpq
    best_bin: list[int]
    best_share: fmpq

    @classmethod
    def draw(cls, rng: Generator, n: int = 64, k: int = 4, samples: int = 300_000) -> "_Binned":
        function, optimum = _needle(n, k), 4 * k
        evidence = observe(rng, function, k, samples)
        share, best = max((function.value([i for i in b if i < k]) / optimum, b) for b in evidence.bins)
        return cls(function, evidence, optimum, _error(function, evidence, optimum), best, share)

    def at_least(self, rng: Generator, what: str, algorithm: Algorithm, bound: fmpq) -> Experiment:
        n, k = self.evidence.n, self.evidence.k
        return Experiment(
            f"mean ratio of {what}, on {len(self.evidence.samples.sets)} binned samples (n={n}, k={k})",
            ">=",
            bound,
            10_000,
            self._mean_share(rng, algorithm),
        )

    def _mean_share(self, rng: Generator, algorithm: Algorithm) -> Count:
        def choices(trials: int) -> Sets:
            return Sets.of(self.evidence.n, (algorithm(self.evidence, rng).elements for _ in range(trials)))

        return mean_value(rng, lambda trials: self.function(choices(trials)), self.optimum)


@check("ops.lemma13", "random-set", "ops.lemma13.part_in_a_bin")
def random_set(rng: Generator) -> Experiment:
    binned = _Binned.draw(rng)
    n, k = binned.evidence.n, binned.evidence.k
    bound = (binned.best_share - 3 * k * binned.error) / (1 + fmpq(2 * n, len(binned.best_bin)))
    return binned.at_least(rng, "a random k-set", algorithms.random_set, bound)


@check("ops.corollary2", "random-bin", "ops.corollary2.part_in_a_random_bin")
def random_bin(rng: Generator) -> Experiment:
    binned = _Binned.draw(rng)
    kept = min(fmpq(1), fmpq(binned.evidence.k, len(binned.best_bin)))
    bound = kept * binned.best_share / len(binned.evidence.bins)
    return binned.at_least(rng, "a random subset of a random bin", algorithms.random_bin, bound)


@check("ops.theorem4", "algorithm2", "ops.theorem4.algorithm2_earns")
def three_branches(rng: Generator) -> Experiment:
    binned = _Binned.draw(rng)
    n, k = binned.evidence.n, binned.evidence.k
    # With a larger error the lemma promises nothing. Without a missing estimate, the best sample is good.
    bound = bounds.submodular_ratio(n) if binned.error <= bounds.binning_error(n, k) else fmpq(0)
    return binned.at_least(rng, "Algorithm 2", algorithms.submodular, bound)


@check("ops.lemma14", "repair", "ops.lemma14.repair")
def random_share(rng: Generator) -> Experiment:
    """On this subadditive function the mean is 5/9, below the printed k/n = 2/3."""
    n, k = 150, 100
    function = ByOverlaps(n, (range(n), lambda y: algorithms.blocks(y, k)), ([0], int))
    return Experiment(
        f"mean share of f(N) in a random k-set, against 1/⌈n/k⌉ (n={n}, k={k})",
        ">=",
        fmpq(1, algorithms.blocks(n, k)),
        10_000,
        mean_value(rng, lambda trials: function(sets_of_size(rng, n, k, trials)), function.value(range(n))),
    )


@check("ops.theorem9", "upper-bound", "ops.theorem9.printed_algorithm")
def subadditive(rng: Generator) -> Experiment:
    n, k, samples = 400, 25, 20
    function = ByOverlaps(n, (range(k), lambda y: algorithms.blocks(y, 2)))
    optimum = function.value(range(k))
    return Experiment(
        f"mean ratio of the algorithm for subadditive functions (n={n}, k={k})",
        ">=",
        fmpq(1, isqrt(n)),
        2000,
        mean(rng, lambda: achieved(rng, algorithms.subadditive, function, k, samples) / optimum),
    )
