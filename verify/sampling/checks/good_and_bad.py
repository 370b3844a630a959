"""The lower bounds from one good part among bad ones: the parts look the same, so no algorithm does well."""

from collections.abc import Callable

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.sampling.bounds import overlap_chance
from verify.sampling.checks.experiment import Check, Design, Experiment, achieved, chance, check, mean
from verify.sampling.functions import ByOverlaps
from verify.sampling.hard_instances import GoodAmongBad, compact_coverage, symmetric_coverage
from verify.sampling.optimization.algorithms import max_marg_cont
from verify.sampling.samplers import feasible_sets, product_sets, random_subset
from verify.sampling.samples import Sets

_SAMPLES = 2000


def _general() -> GoodAmongBad:
    return symmetric_coverage(n=16_000, k=24, m=3, ell=2)


def _exposure(family: GoodAmongBad, samples: int, size: int) -> fmpq:
    """δ: a bound on the chance that a sample of this size holds more than ℓ elements of some part."""
    return samples * len(family.parts) * overlap_chance(family.n, size, family.k, family.ell + 1)


def _uniform(rng: Generator, family: GoodAmongBad) -> Sets:
    return feasible_sets(rng, family.n, family.k, _SAMPLES)


def _exposed(rng: Generator, family: GoodAmongBad, sets: Sets) -> bool:
    return family.revealed_part(family.functions[rng.integers(len(family.parts))](sets)) is not None


def _informed_share(rng: Generator, family: GoodAmongBad, sets: Sets) -> fmpq:
    """An algorithm that knows the class takes the good part if a sample reveals it, else an even split."""
    function = family.functions[rng.integers(len(family.parts))]
    revealed = family.revealed_part(function(sets))
    return family.share(function.value(family.even_split() if revealed is None else family.parts[revealed]))


def _informed(build: Callable[[], GoodAmongBad]) -> Design:
    def design(rng: Generator) -> Experiment:
        family = build()
        return Experiment(
            f"mean share of g(k) for an algorithm that knows the class, from {_SAMPLES} samples ({family})",
            "<=",
            family.blind_value / family.good_value + _exposure(family, _SAMPLES, family.k),
            800,
            mean(rng, lambda: _informed_share(rng, family, _uniform(rng, family))),
        )

    return design


def _same_look(build: Callable[[], GoodAmongBad]) -> Design:
    def design(rng: Generator) -> Experiment:
        family = build()
        return Experiment(
            f"chance that any of {_SAMPLES} values differs from its value with every part bad ({family})",
            "<=",
            _exposure(family, _SAMPLES, family.k),
            800,
            chance(lambda: _exposed(rng, family, _uniform(rng, family))),
        )

    return design


def _compact() -> GoodAmongBad:
    return compact_coverage(n=16_000, p=23, m=3, thresholds=(23, 11))


compact_look = Check(
    "ops.theorem1", "parts-look-alike", "ops.hiding.unnoticed", _same_look(_compact), derived=True
)
compact_ratio = Check(
    "ops.theorem1", "informed", "ops.theorem2.set_functions", _informed(_compact), derived=True
)
general_look = Check(
    "ops.theorem2", "parts-look-alike", "ops.hiding.unnoticed", _same_look(_general), derived=True
)
general_ratio = Check(
    "ops.theorem2", "informed", "ops.hiding.even_split_is_best", _informed(_general), derived=True
)
small_k = Check(
    "ops.theorem10",
    "coverage",
    "ops.hiding.even_split_is_best",
    _informed(lambda: symmetric_coverage(100_000, 16, 4, 1)),
    derived=True,
)


@check("ops.theorem2", "max-marg-cont", "ops.hiding.even_split_is_best", derived=True)
def estimates_do_not_help(rng: Generator) -> Experiment:
    family = _general()

    def share() -> fmpq:
        function = family.functions[rng.integers(len(family.parts))]
        return family.share(achieved(rng, max_marg_cont, function, family.k, _SAMPLES))

    return Experiment(
        f"mean share of g(k) for MaxMargCont, from {_SAMPLES} samples ({family})",
        "<=",
        family.blind_value / family.good_value + _exposure(family, _SAMPLES, family.k),
        400,
        mean(rng, share),
    )


@check("ops.theorem2", "counterexample", "ops.spreading.skipping_one_block", derived=True)
def blind_gamble(rng: Generator) -> Experiment:
    """The printed ratio is reached with a probability that tends to 1 as s grows."""
    s = 3
    m = s * (s + 1)
    k = m * m
    parts = [range(i * k, (i + 1) * k) for i in range(m)]
    # The gamble treats all parts alike, so the first may as well be the good one.
    function = ByOverlaps(m * k, (parts[0], int), *((part, lambda y: min(y, 1)) for part in parts[1:]))

    def count(trials: int) -> int:
        bets = (random_subset(rng, range(m), s * s) for _ in range(trials))
        chosen = Sets.of(m * k, ([e for i in bet for e in parts[i][: k // s**2]] for bet in bets))
        return int(np.sum(function(chosen).numerators >= 2 * k // m))

    return Experiment(
        f"chance that a blind bet on {s * s} of {m} parts reaches the printed ratio 2/m (k={k})",
        "=",
        fmpq(s, s + 1),
        4000,
        count,
    )


def _windows(starts: list[int], n: int, size: int) -> Sets:
    return Sets.of(n, (range(start, start + size) for start in starts))


def _relabelled(rng: Generator, sets: Sets) -> Sets:
    """The same, to the function, as drawing its parts at random."""
    return Sets(sets.n, sets.sizes, rng.permutation(sets.n)[sets.elements])


@check("ops.lemma10", "informed", "ops.sampling_laws.hidden_under_law", derived=True)
def random_partition(rng: Generator) -> Experiment:
    family, queries = _general(), 250
    size = 2 * family.k
    sets = _windows([size * i for i in range(queries)], family.n, size)
    return Experiment(
        f"mean share of g(k) after {queries} queries of size 2k, told the random parts ({family})",
        "<=",
        family.blind_value / family.good_value + _exposure(family, queries, size),
        1000,
        mean(rng, lambda: _informed_share(rng, family, _relabelled(rng, sets))),
    )


def _other_law(law: str, draw: Callable[[Generator, int, int, int], Sets]) -> Design:
    def design(rng: Generator) -> Experiment:
        family, count = symmetric_coverage(n=2000, k=12, m=3, ell=2), 40
        size = 2 * family.k
        return Experiment(
            f"chance that {count} {law} tell the good part from a bad one ({family})",
            "<=",
            _exposure(family, count, size),
            1000,
            chance(lambda: _exposed(rng, family, _relabelled(rng, draw(rng, family.n, size, count)))),
        )

    return design


bounded_size = Check(
    "ops.corollary1",
    "bounded-size",
    "ops.corollary1.small_samples_are_sparse",
    _other_law(
        "random runs of 2k elements",
        lambda rng, n, size, count: _windows(rng.integers(n - size, size=count).tolist(), n, size),
    ),
    derived=True,
)
product_law = Check(
    "ops.corollary1",
    "product",
    "ops.corollary1.product_samples_are_sparse",
    _other_law(
        "product samples of mean size 2k",
        lambda rng, n, size, count: product_sets(rng, n, fmpq(size, n), count),
    ),
    derived=True,
)
fixed_queries = Check(
    "ops.corollary1",
    "queries",
    "ops.corollary1.small_samples_are_sparse",
    _other_law(
        "disjoint queries of size 2k",
        lambda _, n, size, count: _windows([size * i for i in range(count)], n, size),
    ),
    derived=True,
)
