"""A random child of a coverage function: Claim 1, and the compact constructions."""

from collections.abc import Callable, Sequence
from math import perm

import numpy as np
from flint import fmpq
from numpy.random import Generator
from numpy.typing import ArrayLike

from verify.sampling.checks.experiment import Check, Count, Design, Experiment, check
from verify.sampling.hard_instances import polynomial_values
from verify.sampling.samplers import product_sets
from verify.sampling.samples import Array


@check("ops.claim1", "cover", "ops.claim1.printed")
def binomial_child(rng: Generator) -> Experiment:
    n, t, y = 100, 7, 5
    return Experiment(
        f"chance that a child drawn by weight is covered by a {y}-set: C(y)/t (t={t}, n={n})",
        "=",
        1 - (1 - fmpq(1, t)) ** y,
        50_000,
        lambda trials: int(np.count_nonzero(product_sets(rng, n, fmpq(1, t), trials).overlaps(range(y)))),
    )


@check("ops.lemma7", "hashing", "ops.lemma9.threshold_hashing")
def hashed_child(rng: Generator) -> Experiment:
    p, threshold, ell = 10_007, 1500, 5
    points = rng.choice(p, ell, replace=False).tolist()

    def count(trials: int) -> int:
        hashes = polynomial_values(rng.integers(p, size=(trials, ell)), points, p)
        return int(np.sum(hashes.min(axis=1) < threshold))

    return Experiment(
        f"chance that a hashed child is covered by an ℓ-set: C(ℓ)/t (t={p}/{threshold}, ℓ={ell})",
        "=",
        1 - (1 - fmpq(threshold, p)) ** ell,
        100_000,
        count,
    )


def _zeta_children(rng: Generator, p: int, ell: int, z: int, event: Callable[[Array], ArrayLike]) -> Count:
    """Count an event of (h(0), …, h(z−1)) over uniform children of ζ^z, drawn by rejection."""

    def count(trials: int) -> int:
        successes = 0
        while trials:
            hashes = polynomial_values(rng.integers(p, size=(trials, ell)), range(z), p)
            children = hashes[np.all(np.diff(np.sort(hashes, axis=1)) != 0, axis=1)]
            successes += int(np.count_nonzero(event(children)))
            trials -= len(children)
        return successes

    return count


def _takes_values(p: int, ell: int, z: int, values: Sequence[int], probability: fmpq) -> Design:
    return lambda rng: Experiment(
        f"chance that a child of ζ^{z} starts with the values {values} (p={p}, ℓ={ell})",
        "=",
        probability,
        100_000,
        _zeta_children(rng, p, ell, z, lambda hashes: np.all(hashes[:, : len(values)] == values, axis=1)),
    )


def _is_covered(p: int, ell: int, z: int, elements: Sequence[int], probability: fmpq) -> Design:
    return lambda rng: Experiment(
        f"chance that a child of ζ^{z} is covered by {set(elements)} (p={p}, ℓ={ell})",
        "=",
        probability,
        100_000,
        _zeta_children(rng, p, ell, z, lambda hashes: np.isin(hashes, elements).any(axis=1)),
    )


# Lemmas 8 and 9 hold for z ≤ ℓ. Past it, Lemma 8 would give 1/60 below, and Lemma 9 one chance for both sets.
uniform_values = Check(
    "ops.lemma8", "repair", "ops.lemma8.few_points", _takes_values(31, 6, 6, (4, 9), fmpq(1, perm(31, 2)))
)
biased_values = Check(
    "ops.lemma8", "counterexample", "ops.lemma8.counts", _takes_values(5, 3, 4, (0, 1, 2), fmpq(1, 20))
)
symmetric_cover = Check(
    "ops.lemma9",
    "repair",
    "ops.lemma9.where_it_holds",
    _is_covered(31, 6, 6, (0, 1, 3), 1 - fmpq(perm(31 - 3, 6), perm(31, 6))),
    derived=True,
)
progression = Check(
    "ops.lemma9", "counterexample-012", "ops.lemma9.counts", _is_covered(7, 3, 4, (0, 1, 2), fmpq(124, 126))
)
no_progression = Check(
    "ops.lemma9", "counterexample-013", "ops.lemma9.counts", _is_covered(7, 3, 4, (0, 1, 3), fmpq(120, 126))
)
