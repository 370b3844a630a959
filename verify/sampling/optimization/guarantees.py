"""Which guarantee an algorithm has, and whether the samples at hand suffice for it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq

from verify.rationals import decimal
from verify.sampling import bounds
from verify.sampling.optimization.algorithms import Evidence, blocks
from verify.sampling.optimization.diagnostics import contradiction, is_complete, looks_uniform
from verify.sampling.precision import REALS, rounded_up


@dataclass(frozen=True)
class Terms:
    """What the user knows of the function, and asks of the estimates."""

    curvature: fmpq | None
    risk: fmpq
    tolerance: fmpq


@dataclass(frozen=True)
class Guarantee:
    """`claim` holds if the function is as `assumes` says; samples cannot show that it is.

    `statement` is the id of the proved claim or lemma that it follows from. `ratio` is the share of the
    optimum that these samples secure, if any, and `error` bounds the estimates' error as a share of the
    optimum. If `estimated` is set, both rest on a confidence bound that no certificate covers.
    `samples_needed` extrapolates to more samples drawn in the same way.
    """

    statement: str
    assumes: str
    claim: str
    suffices: bool = False
    reason: str = ""
    ratio: fmpq | None = None
    error: fmpq | None = None
    estimated: bool = False
    samples_needed: int | None = None


def _unless_contradicted(guarantee: Guarantee, evidence: Evidence) -> Guarantee:
    if fault := contradiction(evidence.samples):
        reason = f"{fault}, so the function is not as assumed"
        return Guarantee(guarantee.statement, guarantee.assumes, guarantee.claim, reason=reason)
    return guarantee


def _estimation_error(evidence: Evidence, risk: fmpq) -> fmpq | str:
    """A confidence bound on the estimates' error at the counts observed, or why there is none.

    The proved Lemma 11 is for samples uniform on all sets of size at most k, which a user's need not be.
    """
    marginals, n = evidence.marginals, evidence.n
    r = marginals.size
    if r == 1 and marginals.holding.all():
        return fmpq(0)
    if missing := np.count_nonzero((marginals.holding == 0) | ((marginals.lacking == 0) & (r > 1))):
        return (
            f"for {missing:,} of the {n:,} elements, no sample of size {r} holds it "
            f"or no sample of size {r - 1} lacks it"
        )
    layers = [(evidence.samples.of_size(size).sets, size) for size in (r, r - 1)]
    if all(is_complete(*layer) for layer in layers):
        return fmpq(0)
    if not all(looks_uniform(*layer) for layer in layers):
        return (
            f"the sets of sizes {r} and {r - 1} do not look uniform: an element is too frequent or too rare"
        )
    # Hoeffding's inequality for each of 2n means. By subadditivity an r-set is worth at most ⌈r/k⌉ optima.
    fewest = REALS.array([int(marginals.holding.min()), int(marginals.lacking.min())])
    return rounded_up(blocks(r, evidence.k) * REALS.root(REALS.log(4 * n / risk) / (2 * fewest)).sum())


def _from_estimates(
    guarantee: Guarantee,
    evidence: Evidence,
    terms: Terms,
    allowed: fmpq,
    ratio: Callable[[fmpq], fmpq | None],
) -> Guarantee:
    """Complete a guarantee that rests on the estimates: they suffice if their error is at most `allowed`."""
    error = _estimation_error(evidence, terms.risk)
    if isinstance(error, str):
        return _unless_contradicted(replace(guarantee, reason=error), evidence)
    needed = None
    if error == 0:
        reason = "they hold every set that the estimates average over, so η = 0"
    else:
        reason = (
            f"η ≤ {decimal(allowed, 3)} is wanted, and the estimate is η ≤ {decimal(error, 3)}, "
            f"except with chance {terms.risk} if the sets of each size are independent and uniform"
        )
    if error > allowed:
        needed = int((len(evidence.samples.sets) * (error / allowed) ** 2).ceil())
    share = ratio(error)
    completed = replace(
        guarantee,
        suffices=needed is None,
        reason=reason,
        ratio=share if share is not None and share > 0 else None,
        error=error,
        estimated=error > 0,
        samples_needed=needed,
    )
    return _unless_contradicted(completed, evidence)


def _without_samples(guarantee: Guarantee, ratio: fmpq, evidence: Evidence) -> Guarantee:
    completed = replace(guarantee, suffices=True, reason="a random set needs no samples", ratio=ratio)
    return _unless_contradicted(completed, evidence)


def best_sample(evidence: Evidence, _: Terms) -> Guarantee:
    guarantee = Guarantee("ops.lemma12.valuable_element", "monotone and subadditive", "value ≥ optimum/k")
    sets = evidence.samples.sets
    if unseen := np.count_nonzero(sets.where(sets.sizes <= evidence.k).occurrences() == 0):
        reason = f"no sample of size at most k holds {unseen:,} of the {sets.n:,} elements"
        return _unless_contradicted(replace(guarantee, reason=reason), evidence)
    reason = "every element is in a sample of size at most k"
    completed = replace(guarantee, suffices=True, reason=reason, ratio=fmpq(1, evidence.k))
    return _unless_contradicted(completed, evidence)


def marg_cont(evidence: Evidence, terms: Terms) -> Guarantee:
    guarantee = Guarantee(
        "ops.accuracy.bucket_facts",
        "monotone and subadditive",
        "every estimate is within η·optimum of its true mean",
    )
    return _from_estimates(guarantee, evidence, terms, terms.tolerance, lambda _: None)


def submodular(evidence: Evidence, terms: Terms) -> Guarantee:
    n, k = evidence.n, evidence.k
    guarantee = Guarantee(
        "ops.theorem4.algorithm2_earns",
        "monotone and submodular",
        "mean value ≥ optimum / (12L·max(L, ∛n)), with L bins, if η ≤ 1/(10kL)",
    )
    if 2 * k > n:
        claim = "mean value ≥ optimum/6: the random set has chance 1/3, and earns k/n > 1/2"
        easy = Guarantee("ops.lemma14.for_submodular", guarantee.assumes, claim)
        return _without_samples(easy, fmpq(1, 6), evidence)
    if evidence.marginals.size != k:
        return replace(guarantee, reason=f"it needs samples of both sizes {k} and {k - 1}")
    # The lemma also needs a sample worth optimum/k. With an estimate for every element, there is one.
    allowed, ratio = bounds.binning_error(n, k), bounds.submodular_ratio(n)
    return _from_estimates(
        guarantee, evidence, terms, allowed, lambda error: ratio if error <= allowed else None
    )


def max_marg_cont(evidence: Evidence, terms: Terms) -> Guarantee:
    k, c = evidence.k, terms.curvature
    guarantee = Guarantee(
        "ops.theorem6.heaviest_earns",
        f"monotone and subadditive, with curvature at most c{'' if c is None else f' = {c}'}",
        "value ≥ (1 − c + c/k)(1 − c − 2kη)·optimum",
    )
    return _from_estimates(
        guarantee,
        evidence,
        terms,
        terms.tolerance / (2 * k),
        lambda error: None if c is None else bounds.curvature_ratio(k, c, error),
    )


def max_marg_cont_star(evidence: Evidence, terms: Terms) -> Guarantee:
    k = evidence.k
    guarantee = Guarantee(
        "ops.budget_additive.one_candidate_is_good", "budget-additive", "mean value ≥ (1 − 2kη)·optimum/2"
    )
    if evidence.marginals.size > k:
        return replace(guarantee, reason="it needs samples of two consecutive sizes up to k")
    return _from_estimates(
        guarantee, evidence, terms, terms.tolerance / (2 * k), lambda error: (1 - 2 * k * error) / 2
    )


def subadditive(evidence: Evidence, terms: Terms) -> Guarantee:
    cover = blocks(evidence.n, evidence.k)
    if evidence.k <= cover:
        return best_sample(evidence, terms)
    guarantee = Guarantee("ops.lemma14.repair", "monotone and subadditive", "mean value ≥ optimum/⌈n/k⌉")
    return _without_samples(guarantee, fmpq(1, cover), evidence)


def additive(evidence: Evidence, _: Terms) -> Guarantee:
    reason = f"they determine all {len(evidence.weights):,} weights, and every value agrees with them"
    return Guarantee("ops.solving.determined_values", "additive", "value = optimum", True, reason, fmpq(1))
