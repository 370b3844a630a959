"""The laws of random sets and of sums of independent variables."""

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.sampling.bounds import decay, overlap_chance
from verify.sampling.checks.experiment import Experiment, check, mean_value
from verify.sampling.samplers import feasible_sets, product_sets
from verify.sampling.samples import Samples


@check("ops.figure1", "chain", "ops.figure1.chain_reach_is_geometric")
def chain(rng: Generator) -> Experiment:
    n, loss = 60, fmpq(1, 20)

    def reach(trials: int) -> Samples:
        broken = product_sets(rng, n - 1, loss, trials)
        reached = np.full(trials, n)
        np.minimum.at(reached, broken.owners, broken.elements + 1)
        return Samples(broken, reached)

    return Experiment(
        f"mean share of a chain of {n} nodes reached when each link fails with chance {loss}",
        "=",
        (1 - (1 - loss) ** n) / (loss * n),
        20_000,
        mean_value(rng, reach, n),
    )


@check("ops.lemma1", "overlap", "ops.lemma1.tail")
def overlap(rng: Generator) -> Experiment:
    n, k, target, ell = 10_000, 30, 60, 2
    return Experiment(
        f"chance that a sample holds {ell} or more of {target} given elements (n={n}, k={k})",
        "<=",
        overlap_chance(n, k, target, ell),
        100_000,
        lambda trials: int(np.sum(feasible_sets(rng, n, k, trials).overlaps(range(target)) >= ell)),
    )


@check("ops.theorem8", "full-size", "ops.accuracy.commonest_size")
def full_size(rng: Generator) -> Experiment:
    n, k = 40, 20
    return Experiment(
        f"chance that a sample has size exactly k (n={n}, k={k})",
        ">=",
        fmpq(1, k + 1),
        20_000,
        lambda trials: int(np.sum(feasible_sets(rng, n, k, trials).sizes == k)),
    )


@check("ops.lemma17", "chernoff", "ops.lemma17.any_probabilities")
def chernoff(rng: Generator) -> Experiment:
    n, p, expected, gap = 200, fmpq(1, 5), 40, 16
    return Experiment(
        f"chance that {n} coins of bias {p} miss their mean by {gap} or more",
        "<=",
        decay(2, fmpq(gap**2, 3 * expected)),
        20_000,
        lambda trials: int(np.sum(abs(product_sets(rng, n, p, trials).sizes - expected) >= gap)),
    )


@check("ops.lemma18", "hoeffding", "ops.lemma18.any_deviation")
def hoeffding(rng: Generator) -> Experiment:
    m, top, gap = 100, 10, 1

    def count(trials: int) -> int:
        sums = top * product_sets(rng, m, fmpq(1, 2), trials).sizes
        return int(np.sum(abs(sums - m * top // 2) >= m * gap))

    return Experiment(
        f"chance that the mean of {m} fair draws of 0 or {top} is off by {gap} or more",
        "<=",
        decay(2, fmpq(2 * m * gap**2, top**2)),
        20_000,
        count,
    )
