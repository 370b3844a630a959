"""MargCont: each element's mean marginal contribution to a random set, estimated exactly from samples."""

from dataclasses import dataclass
from functools import cache
from heapq import nlargest

import numpy as np
from flint import fmpq

from verify.kernel.errors import Undecided
from verify.sampling.samples import Array, Samples, Sets


@dataclass(frozen=True, eq=False)
class Marginals:
    """For element i: the mean value of the `size`-sets with i, less that of the sets one smaller without i.

    `holding` and `lacking` count the samples behind the two means. An element in no `size`-set has no
    estimate. If no smaller set lacks it, the mean of all the smaller sets stands in (0 if there are none).
    """

    size: int
    estimates: dict[int, fmpq]
    holding: Array
    lacking: Array

    def top(self, k: int) -> list[int]:
        """The k elements of largest estimate. Ties go to the first; those with no estimate come last."""
        best = nlargest(k, self.estimates, key=self.estimates.__getitem__)
        return sorted(best + np.flatnonzero(self.holding == 0)[: k - len(best)].tolist())

    def bins(self) -> list[list[int]]:
        """Bin j, from 0, holds the elements whose estimate lies in (largest / 2^(j+1), largest / 2^j]."""
        bins: list[list[int]] = [[] for _ in range(bin_count(len(self.holding)))]
        largest = max(self.estimates.values())
        for element, estimate in self.estimates.items():
            if estimate > 0 and (j := (largest / estimate).floor().bit_length() - 1) < len(bins):
                bins[j].append(element)
        return bins


def bin_count(n: int) -> int:
    """⌈log₂ n⌉, and at least 2."""
    return max(2, (n - 1).bit_length())


def estimation_size(sets: Sets, k: int) -> int:
    """The size r whose samples are compared with those of size r − 1; it depends on the sizes alone.

    It is k for k ≤ n/2, as in the paper. Past n/2 uniform samples of size k are rare, and a user's may be
    missing, so the best-filled pair of sizes is taken: up to k if there is one, larger otherwise. With no
    pair that has a sample for each element, it is the size whose samples hold the most elements.
    """
    n = sets.n
    count = np.bincount(sets.sizes, minlength=n + 1).tolist()
    count[0] = len(sets)  # the empty set is worth 0, sampled or not
    filled = {r: min(count[r] * r, count[r - 1] * (n - r + 1)) for r in np.unique(sets.sizes).tolist() if r}
    if not filled:
        raise Undecided("every sample is the empty set, which says nothing about any element")
    if 2 * k <= n and filled.get(k):
        return k
    if usable := [r for r in filled if filled[r] >= n]:
        return int(max(usable, key=lambda r: (r <= k, filled[r], r)))
    return int(max(filled, key=lambda r: count[r] * r))


def estimate_marginals(samples: Samples, size: int) -> Marginals:
    larger, smaller = samples.of_size(size), samples.of_size(size - 1)
    holding = larger.sets.occurrences()
    lacking = len(smaller.sets) - smaller.sets.occurrences()
    smaller_total = int(smaller.numerators.sum())
    stand_in = fmpq(smaller_total, max(len(smaller.sets), 1))

    @cache  # in a large ground set most elements have one of a few tallies
    def estimate(total_with: int, count_with: int, total_without: int, count_without: int) -> fmpq:
        baseline = fmpq(total_without, count_without) if count_without else stand_in
        return (fmpq(total_with, count_with) - baseline) / samples.denominator

    seen = np.flatnonzero(holding)
    tallies = (larger.element_totals(), holding, smaller_total - smaller.element_totals(), lacking)
    estimates = map(estimate, *(tally[seen].tolist() for tally in tallies))
    return Marginals(size, dict(zip(seen.tolist(), estimates, strict=True)), holding, lacking)
