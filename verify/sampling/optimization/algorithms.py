"""The algorithms. Each is `(evidence, rng) -> Choice` and sees nothing of the function but the samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import TypeAlias

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.sampling.optimization.additive import recover_weights
from verify.sampling.optimization.marginals import Marginals, estimate_marginals, estimation_size
from verify.sampling.samplers import random_subset
from verify.sampling.samples import Samples


@dataclass(frozen=True, eq=False)
class Evidence:
    """The samples and the budget, with what the algorithms derive from them, each computed once."""

    samples: Samples
    k: int

    @property
    def n(self) -> int:
        return self.samples.sets.n

    @cached_property
    def marginals(self) -> Marginals:
        return estimate_marginals(self.samples, estimation_size(self.samples.sets, self.k))

    @cached_property
    def bins(self) -> list[list[int]]:
        return self.marginals.bins()

    @cached_property
    def weights(self) -> list[fmpq]:
        return recover_weights(self.samples)

    @cached_property
    def best(self) -> int | None:
        """The index of the first sample of largest value among those of size at most k."""
        feasible = np.flatnonzero(self.samples.sets.sizes <= self.k)
        return int(feasible[self.samples.numerators[feasible].argmax()]) if len(feasible) else None


@dataclass(frozen=True)
class Choice:
    elements: list[int]
    rule: str


Algorithm: TypeAlias = Callable[[Evidence, Generator], Choice]


def best_sample(evidence: Evidence, _: Generator) -> Choice:
    """Lemma 12."""
    if evidence.best is None:
        return Choice([], "the empty set, as every sample is larger than k")
    return Choice(evidence.samples.sets[evidence.best], "the best sample of size at most k")


def random_set(evidence: Evidence, rng: Generator) -> Choice:
    """Lemmas 13 and 14."""
    return Choice(random_subset(rng, range(evidence.n), evidence.k), "a random set of size k")


def random_bin(evidence: Evidence, rng: Generator) -> Choice:
    """Corollary 2."""
    j = int(rng.integers(len(evidence.bins)))
    return Choice(random_subset(rng, evidence.bins[j], evidence.k), f"a random subset of bin {j + 1}")


def marg_cont(evidence: Evidence, _: Generator) -> Choice:
    """Algorithm 1, whose result is the bins; the choice is the head of them."""
    binned = set[int]().union(*evidence.bins)
    elements = [element for element in evidence.marginals.top(evidence.k) if element in binned]
    return Choice(elements, "the binned elements of largest estimate")


def submodular(evidence: Evidence, rng: Generator) -> Choice:
    """Algorithm 2, the Õ(n^(−1/3)) approximation."""
    return (best_sample, random_set, random_bin)[rng.integers(3)](evidence, rng)


def max_marg_cont(evidence: Evidence, _: Generator) -> Choice:
    """Algorithm 3."""
    marginals = evidence.marginals
    rule = f"the k largest estimated contributions to a random set of size {marginals.size - 1}"
    return Choice(marginals.top(evidence.k), rule)


def max_marg_cont_star(evidence: Evidence, rng: Generator) -> Choice:
    """MaxMargCont*, of Theorem 7."""
    return (best_sample, max_marg_cont)[rng.integers(2)](evidence, rng)


def blocks(n: int, k: int) -> int:
    """⌈n/k⌉: how many sets of size k cover n elements."""
    return -(-n // k)


def subadditive(evidence: Evidence, rng: Generator) -> Choice:
    """Theorem 9's algorithm."""
    return (best_sample if evidence.k <= blocks(evidence.n, evidence.k) else random_set)(evidence, rng)


def additive(evidence: Evidence, _: Generator) -> Choice:
    """Lemma 15, by solving for the weights exactly."""
    weights = evidence.weights
    top = nlargest(evidence.k, range(evidence.n), key=weights.__getitem__)
    return Choice(sorted(i for i in top if weights[i] >= 0), "the largest recovered weights")
