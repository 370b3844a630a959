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

    `ratio` is the share of the optimum that these samples secure, if any, and `error` bounds the estimates'
    error as a share of the optimum. `samples_needed` extrapolates to more samples drawn in the same way.
    """

    statement: str
    assumes: str
    claim: str
    suffices: bool = False
    reason: str = ""
    ratio: fmpq | None = None
    error: fmpq | None = None
    samples_needed: int | None = None


def _unless_contradicted(guarantee: Guarantee, evidence: Evidence) -> Guarantee:
    if fault := contradiction(evidence.samples):
        reason = f"{fault}, so the function is not as assumed"
        return Guarantee(guarantee.statement, guarantee.assumes, guarantee.claim, reason=reason)
    return guarantee


def _estimation_error(evidence: Evidence, risk: fmpq) -> fmpq | str:
    """Lemma 11's bound on the estimates' error at the counts observed, or why there is none."""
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
    loss_per_error: fmpq,
    ratio: Callable[[fmpq], fmpq | None],
) -> Guarantee:
    """Complete a guarantee that rests on the estimates: they suffice if they cost at most the tolerance."""
    error = _estimation_error(evidence, terms.risk)
    if isinstance(error, str):
        return _unless_contradicted(replace(guarantee, reason=error), evidence)
    loss, needed = loss_per_error * error, None
    if error == 0:
        reason = "they hold every set that the estimates average over, so η = 0"
    else:
        reason = (
            f"if the sets of each size are independent and uniform, η ≤ {decimal(error, 3)} except with "
            f"chance {terms.risk}; that costs {decimal(loss, 3)} of the optimum (tolerance {terms.tolerance})"
        )
    if loss > terms.tolerance:
        needed = int((len(evidence.samples.sets) * (loss / terms.tolerance) ** 2).ceil())
    share = ratio(error)
    completed = replace(
        guarantee,
        suffices=needed is None,
        reason=reason,
        ratio=share if share is not None and share > 0 else None,
        error=error,
        samples_needed=needed,
    )
    return _unless_contradicted(completed, evidence)


def _without_samples(guarantee: Guarantee, ratio: fmpq, evidence: Evidence) -> Guarantee:
    completed = replace(guarantee, suffices=True, reason="a random set needs no samples", ratio=ratio)
    return _unless_contradicted(completed, evidence)


def best_sample(evidence: Evidence, _: Terms) -> Guarantee:
    guarantee = Guarantee(
        "ops.lemma12", "monotone and subadditive", "value ≥ optimum/k; optimal if the function is unit-demand"
    )
    sets = evidence.samples.sets
    if unseen := np.count_nonzero(sets.where(sets.sizes <= evidence.k).occurrences() == 0):
        reason = f"no sample of size at most k holds {unseen:,} of the {sets.n:,} elements"
        return _unless_contradicted(replace(guarantee, reason=reason), evidence)
    reason = "every element is in a sample of size at most k"
    completed = replace(guarantee, suffices=True, reason=reason, ratio=fmpq(1, evidence.k))
    return _unless_contradicted(completed, evidence)


def marg_cont(evidence: Evidence, terms: Terms) -> Guarantee:
    guarantee = Guarantee(
        "ops.lemma11", "monotone and subadditive", "every estimate is within η·optimum of its true mean"
    )
    return _from_estimates(guarantee, evidence, terms, fmpq(1), lambda _: None)


def submodular(evidence: Evidence, terms: Terms) -> Guarantee:
    n, k = evidence.n, evidence.k
    guarantee = Guarantee(
        "ops.theorem4",
        "monotone and submodular",
        "mean value ≥ (1 − (3L + 2)kη)·optimum / (3L·max(L, ∛(5n))), with L bins",
    )
    if 2 * k > n:
        easy = replace(guarantee, claim="mean value ≥ optimum/6, as k > n/2")
        return _without_samples(easy, fmpq(1, 6), evidence)
    if evidence.marginals.size != k:
        return replace(guarantee, reason=f"it needs samples of both sizes {k} and {k - 1}")
    loss = bounds.binning_loss(n, k, fmpq(1))
    return _from_estimates(
        guarantee, evidence, terms, loss, lambda error: bounds.submodular_ratio(n, k, error)
    )


def max_marg_cont(evidence: Evidence, terms: Terms) -> Guarantee:
    k, c = evidence.k, terms.curvature
    guarantee = Guarantee(
        "ops.theorem6",
        f"monotone and subadditive, with curvature at most c{'' if c is None else f' = {c}'}",
        "value ≥ (1 − c + c/k)(1 − c − 2kη)·optimum",
    )
    return _from_estimates(
        guarantee,
        evidence,
        terms,
        fmpq(2 * k),
        lambda error: None if c is None else bounds.curvature_ratio(k, c, error),
    )


def max_marg_cont_star(evidence: Evidence, terms: Terms) -> Guarantee:
    k = evidence.k
    guarantee = Guarantee("ops.theorem7", "budget-additive", "mean value ≥ (1 − 2kη)·optimum/2")
    if evidence.marginals.size > k:
        return replace(guarantee, reason="it needs samples of two consecutive sizes up to k")
    return _from_estimates(guarantee, evidence, terms, fmpq(2 * k), lambda error: (1 - 2 * k * error) / 2)


def subadditive(evidence: Evidence, terms: Terms) -> Guarantee:
    cover = blocks(evidence.n, evidence.k)
    if evidence.k <= cover:
        return replace(best_sample(evidence, terms), statement="ops.theorem9")
    guarantee = Guarantee("ops.theorem9", "monotone and subadditive", "mean value ≥ optimum/⌈n/k⌉")
    return _without_samples(guarantee, fmpq(1, cover), evidence)


def additive(evidence: Evidence, _: Terms) -> Guarantee:
    reason = f"they determine all {len(evidence.weights):,} weights, and every value agrees with them"
    return Guarantee("ops.lemma15", "additive", "value = optimum", True, reason, fmpq(1))
