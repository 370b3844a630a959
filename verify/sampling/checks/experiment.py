"""What a cross-check is: independent trials that succeed with a probability that a statement bounds.

A mean share of the optimum becomes such a probability too: the trial tosses a coin with its share as bias.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from flint import fmpq
from numpy.random import Generator

from verify.sampling.functions import Function
from verify.sampling.optimization.algorithms import Algorithm, Evidence
from verify.sampling.samplers import coin, feasible_sets
from verify.sampling.samples import Samples

Relation: TypeAlias = Literal["<=", "=", ">="]
Count: TypeAlias = Callable[[int], int]
"""Run this many trials, and count the successes."""


@dataclass(frozen=True)
class Experiment:
    """The claim `quantity relation bound`, with the usual number of trials."""

    quantity: str
    relation: Relation
    bound: fmpq
    trials: int
    count: Count


Design: TypeAlias = Callable[[Generator], Experiment]


@dataclass(frozen=True)
class Check:
    """`claim` is the id of the proved claim or lemma that states the bound.

    If `derived` is set, the bound is worked out for the instance from that claim, and has no certificate.
    """

    id: str
    name: str
    claim: str
    design: Design
    derived: bool = False

    @property
    def key(self) -> str:
        return f"{self.id}:{self.name}"


def check(statement: str, name: str, claim: str, derived: bool = False) -> Callable[[Design], Check]:
    """Make a design the check of a statement. The runner finds it among its module's names."""
    return lambda design: Check(statement, name, claim, design, derived)


def chance(event: Callable[[], object]) -> Count:
    return lambda trials: sum(bool(event()) for _ in range(trials))


def mean(rng: Generator, share: Callable[[], fmpq]) -> Count:
    return chance(lambda: coin(rng, share()))


def mean_value(rng: Generator, draw: Callable[[int], Samples], optimum: fmpq | int) -> Count:
    """Like `mean`, for a batch of valued sets at a time."""

    def count(trials: int) -> int:
        samples = draw(trials)
        return sum(coin(rng, samples.value(index) / optimum) for index in range(trials))

    return count


def observe(rng: Generator, function: Function, k: int, samples: int) -> Evidence:
    return Evidence(function(feasible_sets(rng, function.n, k, samples)), k)


def achieved(rng: Generator, algorithm: Algorithm, function: Function, k: int, samples: int) -> fmpq:
    """The true value of what the algorithm chooses from fresh samples."""
    return function.value(algorithm(observe(rng, function, k, samples), rng).elements)
