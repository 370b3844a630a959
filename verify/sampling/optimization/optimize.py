"""`optimize`: run one algorithm on a user's samples, and say what it guarantees."""

import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError
from verify.rationals import Number, brief, integer, rational
from verify.sampling.optimization import algorithms, guarantees
from verify.sampling.optimization.algorithms import Algorithm, Evidence
from verify.sampling.optimization.guarantees import Guarantee, Terms
from verify.sampling.optimization.loading import Source, load
from verify.setfunctions.reading import Name

ALGORITHMS: dict[str, tuple[Algorithm, Callable[[Evidence, Terms], Guarantee]]] = {
    "max-marg-cont": (algorithms.max_marg_cont, guarantees.max_marg_cont),
    "max-marg-cont-star": (algorithms.max_marg_cont_star, guarantees.max_marg_cont_star),
    "marg-cont": (algorithms.marg_cont, guarantees.marg_cont),
    "submodular": (algorithms.submodular, guarantees.submodular),
    "subadditive": (algorithms.subadditive, guarantees.subadditive),
    "best-sample": (algorithms.best_sample, guarantees.best_sample),
    "additive": (algorithms.additive, guarantees.additive),
}


@dataclass(frozen=True)
class Optimized:
    """The chosen set, the rule that chose it, and its guarantee. `value` is None unless the samples give it.

    `estimates` (of marginal contributions, or the recovered weights) follow the order of `elements`. They
    and `bins` are given by the algorithms that are about them.
    """

    selection: list[Name]
    value: fmpq | None
    algorithm: str
    rule: str
    k: int
    seed: int
    samples: int
    guarantee: Guarantee
    elements: list[Name]
    estimates: list[fmpq | None] | None
    bins: list[list[Name]] | None


def _terms(curvature: Number | None, risk: Number, tolerance: Number) -> Terms:
    terms = Terms(
        None if curvature is None else rational(curvature, "the curvature"),
        rational(risk, "the risk"),
        rational(tolerance, "the tolerance"),
    )
    if terms.curvature is not None and not 0 <= terms.curvature <= 1:
        raise InputError(f"the curvature must lie between 0 and 1, not {brief(terms.curvature)}")
    for name, share in (("risk", terms.risk), ("tolerance", terms.tolerance)):
        if not 0 < share < 1:
            raise InputError(f"the {name} must lie strictly between 0 and 1, not {brief(share)}")
    return terms


def _sampled_value(evidence: Evidence, chosen: list[int]) -> fmpq | None:
    sets = evidence.samples.sets
    matches = np.flatnonzero((sets.sizes == len(chosen)) & (sets.overlaps(chosen) == len(chosen)))
    values = evidence.samples.numerators[matches]
    return evidence.samples.value(matches[0]) if len(matches) and np.all(values == values[0]) else None


def optimize(
    samples: Source,
    k: int,
    algorithm: str = "max-marg-cont",
    *,
    curvature: Number | None = None,
    risk: Number = "1/20",
    tolerance: Number = "1/10",
    seed: int = 0,
    columns: Sequence[str | int] | None = None,
) -> Optimized:
    """Choose at most k elements from `samples`: a `set,value` CSV file, or (set, value) pairs.

    The ground set is the elements that occur. `algorithm` is a key of ALGORITHMS, and `seed` drives the
    randomized ones. `curvature`, if known, turns MaxMargCont's guarantee into a number. The samples suffice
    if, except with chance `risk`, the estimates' error costs at most `tolerance` of the optimum.
    `columns` picks a file's column of sets and its column of values.
    """
    if algorithm not in ALGORITHMS:
        raise InputError(
            f"no algorithm is named {reprlib.repr(algorithm)}; choose from {', '.join(ALGORITHMS)}"
        )
    k, seed = integer(k, "k", least=1), integer(seed, "the seed", least=0)
    terms = _terms(curvature, risk, tolerance)
    names, loaded = load(samples, columns)
    if k > len(names):
        raise InputError(f"k is {brief(k)}, but the samples hold only {len(names):,} elements")
    evidence = Evidence(loaded, k)
    choose, vouch = ALGORITHMS[algorithm]
    choice = choose(evidence, np.random.default_rng(seed))
    value = _sampled_value(evidence, choice.elements)
    estimates: list[fmpq | None] | None = None
    if algorithm == "additive":
        estimates = [*evidence.weights]
        value = sum((evidence.weights[i] for i in choice.elements), fmpq(0))
    elif algorithm not in ("best-sample", "subadditive"):
        estimates = [evidence.marginals.estimates.get(i) for i in range(len(names))]
    binned = algorithm in ("marg-cont", "submodular")
    return Optimized(
        selection=[names[i] for i in choice.elements],
        value=value,
        algorithm=algorithm,
        rule=choice.rule,
        k=k,
        seed=seed,
        samples=len(loaded.sets),
        guarantee=vouch(evidence, terms),
        elements=names,
        estimates=estimates,
        bins=[[names[i] for i in members] for members in evidence.bins] if binned else None,
    )
