"""The lower bounds from a random set that the samples almost never reveal."""

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.sampling.bounds import decay, overlap_chance
from verify.sampling.checks.experiment import Check, Design, Experiment, achieved, chance, check, mean
from verify.sampling.functions import ByOverlaps, Vectorized, unit_demand
from verify.sampling.hard_instances import hidden_oxs
from verify.sampling.optimization.algorithms import best_sample, max_marg_cont
from verify.sampling.samplers import feasible_sets, product_sets, random_subset, sets_up_to


def _oxs(n: int, k: int, nonzero: int, ell: int, samples: int) -> Design:
    def design(rng: Generator) -> Experiment:
        ratio = fmpq(3, 4)

        def succeeds() -> bool:
            function = hidden_oxs(n, nonzero, random_subset(rng, range(nonzero), k), ell)
            return achieved(rng, max_marg_cont, function, k, samples) >= ratio * k

        return Experiment(
            f"chance that MaxMargCont reaches {ratio} on the OXS function, from {samples} samples "
            f"(n={n}, k={k}, |T|={nonzero}, ℓ={ell})",
            "<=",
            (fmpq(k, nonzero) + fmpq(ell, k)) / ratio + samples * overlap_chance(n, k, nonzero, ell + 1),
            500,
            chance(succeeds),
        )

    return design


oxs = Check(
    "ops.theorem3",
    "max-marg-cont",
    "ops.theorem3.every_n",
    _oxs(n=5000, k=10, nonzero=60, ell=3, samples=1500),
)
small_k = Check(
    "ops.theorem10", "submodular", "ops.theorem3.every_n", _oxs(n=4000, k=8, nonzero=64, ell=3, samples=1500)
)

_K, _SAMPLES = 64, 30
_UNCAPPED = decay(_SAMPLES, fmpq(_K, 8))
_SETTING = f"from {_SAMPLES} samples uniform over all sets (n={_K**2}, k={_K})"


def _capped_share(rng: Generator) -> fmpq:
    """Theorem 8's function, against a random k-subset of the best sample."""
    n, cap = _K**2, _K // 4
    function = ByOverlaps(n, (random_subset(rng, range(n), _K), lambda y: min(y, cap)))
    samples = function(product_sets(rng, n, fmpq(1, 2), _SAMPLES))
    return function.value(random_subset(rng, samples.sets[int(samples.numerators.argmax())], _K)) / cap


@check("ops.theorem8", "mean", "library.random_subsets.mean_overlap", derived=True)
def capped_mean(rng: Generator) -> Experiment:
    return Experiment(
        f"mean ratio of a random part of the best sample, {_SETTING}",
        "<=",
        fmpq(4, _K) + _UNCAPPED,
        400,
        mean(rng, lambda: _capped_share(rng)),
    )


@check("ops.theorem8", "worthless", "ops.theorem8.any_ratio")
def capped_zero(rng: Generator) -> Experiment:
    return Experiment(
        f"chance that a random part of the best sample has value 0, {_SETTING}",
        ">=",
        fmpq(1, 9) - _UNCAPPED,
        400,
        chance(lambda: _capped_share(rng) == 0),
    )


@check("ops.theorem9", "lower-bound", "ops.theorem9.hidden_clause")
def hidden_xos(rng: Generator) -> Experiment:
    n, k, ell, samples = 2000, 12, 2, 500

    def beats_the_cap() -> bool:
        hidden = random_subset(rng, range(n), k)
        function = Vectorized(n, lambda sets: np.maximum(sets.overlaps(hidden), np.minimum(sets.sizes, ell)))
        return achieved(rng, best_sample, function, k, samples) > ell

    return Experiment(
        f"chance that the best of {samples} samples of the XOS function beats ℓ (n={n}, k={k}, ℓ={ell})",
        "<=",
        (samples + 1) * fmpq(k * k, n) ** (ell + 1),
        1000,
        chance(beats_the_cap),
    )


@check("ops.lemma16", "not-recoverable", "ops.lemma16.not_recoverable")
def hidden_weight(rng: Generator) -> Experiment:
    n, k, samples = 30, 3, 200

    def learnt() -> bool:
        weights = np.array([rng.integers(1, n + 1), *[n] * (n - 1)])
        values = unit_demand(weights)(feasible_sets(rng, n, k, samples)).numerators
        return bool(values[values > 0].min() == weights[0])

    return Experiment(
        f"chance that the least of {samples} unit-demand values is the hidden weight (n={n}, k={k})",
        "<=",
        fmpq(1, n) + fmpq(samples, sets_up_to(n, k)[-1]),
        2000,
        chance(learnt),
    )
