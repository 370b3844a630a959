"""Exact recovery of an additive function's weights, by FLINT."""

from typing import cast

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from verify.kernel.errors import InputError, LimitError, Undecided
from verify.sampling.samples import Array, Samples, Sets, summable

MAX_ELEMENTS = 2000


def _pair_counts(sets: Sets) -> Array:
    """AᵀA for the incidence matrix A: how many sets hold both i and j."""
    counts = np.zeros(sets.n**2, dtype=np.int64)
    for size in np.unique(sets.sizes[sets.sizes > 0]).tolist():
        rows = sets.where(sets.sizes == size).elements.reshape(-1, size)
        for column in rows.T:
            np.add.at(counts, (column[:, None] * sets.n + rows).ravel(), 1)
    return counts.reshape(sets.n, sets.n)


def recover_weights(samples: Samples) -> list[fmpq]:
    """The only weights whose sums are the samples' values.

    Raises Undecided if the sets do not determine the weights, and InputError if no weights fit.
    """
    sets = samples.sets
    if sets.n > MAX_ELEMENTS:
        raise LimitError(f"exact recovery takes at most {MAX_ELEMENTS:,} elements, not {sets.n:,}")
    # AᵀA has the rank of A and only n rows. Its solution is then tried on every sample.
    totals = fmpz_mat(sets.n, 1, samples.element_totals().tolist())
    try:
        solution = cast(fmpq_mat, fmpz_mat(_pair_counts(sets).tolist()).solve(totals))
    except ZeroDivisionError:
        raise Undecided(
            f"the sampled sets do not determine the {sets.n:,} weights: their incidence matrix has lower rank"
        ) from None
    scaled, denominator = solution.numer_denom()
    weights = summable(np.array([int(weight) for weight in scaled.entries()], dtype=object))
    # Weights that do not fit are long numbers, and almost always fail on the first sample.
    first_fits = sum(weights[sets[0]].tolist()) == int(samples.numerators[0]) * denominator
    if not first_fits or np.any(sets.totals(weights) != samples.numerators.astype(object) * int(denominator)):
        raise InputError("no additive function has exactly these values; if rounded, use max-marg-cont")
    return [weight / samples.denominator for weight in solution.entries()]
