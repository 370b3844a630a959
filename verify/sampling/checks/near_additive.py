"""Recovery, and the algorithms for functions that are additive or close to it."""

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.kernel.errors import Undecided
from verify.sampling import bounds
from verify.sampling.checks.experiment import Experiment, achieved, chance, check, mean, observe
from verify.sampling.functions import ByOverlaps, Function, budget_additive, unit_demand
from verify.sampling.optimization.algorithms import best_sample, max_marg_cont, max_marg_cont_star
from verify.sampling.samples import Sets


@check("ops.theorem5", "greedy", "ops.theorem5.noisy_greedy")
def greedy_on_estimates(rng: Generator) -> Experiment:
    n, k = 200, 6
    slack = n**2
    # The optimum takes one element of each of k groups; the decoys start better and then add nothing.
    groups = [(range(5 * i, 5 * i + 5), lambda y: 10 * min(y, 1)) for i in range(k)]
    function = ByOverlaps(n, *groups, (range(5 * k, n), lambda y: 11 * min(y, 1)))
    optimum = 10 * k + 1

    def share() -> fmpq:
        chosen: list[int] = []
        for _ in range(k):
            rest = [element for element in range(n) if element not in chosen]
            values = function(Sets.of(n, ([*chosen, element] for element in rest))).numerators
            chosen.append(rest[np.argmax(values * rng.choice([slack - 1, slack + 1], len(rest)))])
        return function.value(chosen) / optimum

    return Experiment(
        f"mean ratio of greedy on values recovered to within 1/{slack} (n={n}, k={k})",
        ">=",
        fmpq(slack - 1, slack + 1) ** k * (1 - (1 - fmpq(1, k)) ** k),
        150,
        mean(rng, share),
    )


@check("ops.lemma15", "recovery", "ops.lemma15.exact_recovery")
def exact_recovery(rng: Generator) -> Experiment:
    n, k, samples = 12, 4, 620

    def fails() -> bool:
        weights = rng.integers(10**6, size=n)
        try:
            return bool(observe(rng, budget_additive(weights), k, samples).weights != weights.tolist())
        except Undecided:
            return True

    return Experiment(
        f"chance that {samples} samples do not give the exact weights (n={n}, k={k})",
        "<=",
        bounds.decay(n, fmpq(samples, n * (n + 1))),
        300,
        chance(fails),
    )


@check("ops.junta", "recovery", "ops.junta.any_function")
def junta(rng: Generator) -> Experiment:
    n, k, c, samples = 16, 4, 1, 3800
    function, patterns = unit_demand(np.array([3] + [0] * (n - c))), (n + 1) ** (2 * c)

    def fails() -> bool:
        seen = observe(rng, function, k, samples).samples
        relevant = np.flatnonzero(seen.sets.where(seen.numerators == 0).occurrences() == 0)
        traces = seen.sets.totals(np.array([1 << i if i < c else 0 for i in range(n)]))
        return relevant.tolist() != list(range(c)) or len(np.unique(traces)) < 2**c

    return Experiment(
        f"chance that {samples} samples do not give a {c}-junta's elements and all its values (n={n}, k={k})",
        "<=",
        bounds.decay(patterns**2, fmpq(samples, patterns)),
        100,
        chance(fails),
    )


@check("ops.lemma16", "optimizable", "ops.lemma16.optimizable")
def best_unit_demand(rng: Generator) -> Experiment:
    n, k, samples = 60, 1, 120  # the bound ignores k, and is nearly exact at k = 1
    function = unit_demand(np.arange(1, n + 1))
    return Experiment(
        f"chance that the best of {samples} unit-demand samples is not optimal (n={n}, k={k})",
        "<=",
        bounds.decay(1, fmpq(samples, n + 1)),
        2000,
        chance(lambda: achieved(rng, best_sample, function, k, samples) < n),
    )


def _shortfall(
    rng: Generator, function: Function, k: int, samples: int, error: fmpq, ratio: fmpq
) -> Experiment:
    """MaxMargCont misses its ratio only if Lemma 11's event fails. The last k elements are optimal."""
    n = function.n
    target = ratio * function.value(range(n - k, n))
    return Experiment(
        f"chance that MaxMargCont's ratio from {samples} samples is below {ratio} (n={n}, k={k})",
        "<=",
        bounds.any_budget_failure(n, samples, error),
        100,
        chance(lambda: achieved(rng, max_marg_cont, function, k, samples) < target),
    )


@check("ops.corollary3", "additive", "ops.corollary3.printed")
def balanced_weights(rng: Generator) -> Experiment:
    k, error = 2, fmpq(1, 8)
    function = budget_additive(np.array([1] * 6 + [3] * k))
    return _shortfall(rng, function, k, 36_000, error, 1 - 2 * k * error)


@check("ops.corollary4", "additive", "ops.corollary4.printed")
def any_weights(rng: Generator) -> Experiment:
    k, error = 2, fmpq(1, 8)
    function = budget_additive(2 ** np.arange(8))
    return _shortfall(rng, function, k, 36_000, error, 1 - 2 * k * error)


@check("ops.theorem6", "curvature", "ops.theorem6.first_element_in_full")
def curved(rng: Generator) -> Experiment:
    n, k, c, error = 8, 2, fmpq(1, 4), fmpq(1, 10)
    function = ByOverlaps(
        n, (range(n - k), fmpq), (range(n - k, n), lambda y: 10 * ((1 - c) * y + c * min(y, 1)))
    )
    return _shortfall(rng, function, k, 56_000, error, bounds.curvature_ratio(k, c, error))


@check("ops.theorem7", "mean", "ops.theorem7.small_budget")
def budget_mean(rng: Generator) -> Experiment:
    n, k, budget, samples, error = 8, 2, 45, 30_000, fmpq(1, 10)
    function = budget_additive(np.array([1] * (n - k) + [25] * k), budget)
    return Experiment(
        f"mean ratio of MaxMargCont* from {samples} budget-additive samples (n={n}, k={k})",
        ">=",
        (1 - 2 * k * error - bounds.small_budget_failure(n, samples, error)) / 2,
        100,
        mean(rng, lambda: achieved(rng, max_marg_cont_star, function, k, samples) / budget),
    )


@check("ops.theorem7", "counterexample", "ops.budget_additive.best_sample_rarely_reaches", derived=True)
def budget_gamble(rng: Generator) -> Experiment:
    """The ratio 1/2 holds in the mean, and not with high probability."""
    n, k, ell, samples = 1000, 10, 3, 4000
    function = budget_additive(np.array([0] * (n - k) + [1] * k), k)
    return Experiment(
        f"chance that MaxMargCont*'s ratio from {samples} samples is at most {ell}/{k} (n={n}, k={k})",
        ">=",
        (1 - samples * bounds.overlap_chance(n, k, k, ell + 1)) / 2,
        300,
        chance(lambda: achieved(rng, max_marg_cont_star, function, k, samples) <= ell),
    )
