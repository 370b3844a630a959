"""Random sets with exactly the stated law, given uniform random bits: no probability is ever a float."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from flint import fmpq
from numpy.random import Generator

from verify.sampling.samples import Array, Sets


def uniform_below(rng: Generator, bound: int) -> int:
    """A uniform integer in [0, bound), of any size."""
    bits = (bound - 1).bit_length()
    while True:
        draw = int.from_bytes(rng.bytes(bits // 8 + 1)) & ((1 << bits) - 1)
        if draw < bound:
            return draw


def coin(rng: Generator, probability: fmpq) -> bool:
    """True with exactly this probability."""
    if not 0 <= probability <= 1:
        raise ValueError(f"{probability} is not a probability")
    return uniform_below(rng, int(probability.q)) < int(probability.p)


def weighted_indices(rng: Generator, cumulative: Sequence[int], count: int, bits: int = 62) -> Array:
    """Draw indices in proportion to integer weights of any size, given by their running sums.

    A draw is a uniform real in [0, 1). Its first `bits` bits settle the index, unless a boundary between two
    indices has the same first bits; only then is the rest of the real drawn.
    """
    total = cumulative[-1]
    boundaries = np.array([(partial << bits) // total for partial in cumulative])
    leading = rng.integers(1 << bits, size=count)
    indices = np.searchsorted(boundaries, leading)
    for tied in np.flatnonzero(boundaries[indices] == leading):
        point = (int(leading[tied]) * total + uniform_below(rng, total)) >> bits
        indices[tied] = bisect_right(cumulative, point)
    return indices


@lru_cache(maxsize=16)
def sets_up_to(n: int, k: int) -> tuple[int, ...]:
    """For each j ≤ k, the number of subsets of n elements that have size at most j."""
    binomials = accumulate(range(k), lambda previous, j: previous * (n - j) // (j + 1), initial=1)
    return tuple(accumulate(binomials))


def _distinct_rows(rng: Generator, n: int, size: int, count: int) -> Array:
    """A matrix whose rows are independent uniform `size`-subsets."""
    if 3 * size > n:
        return rng.permuted(np.tile(np.arange(n), (count, 1)), axis=1)[:, :size]
    # Drawing repeats again treats all elements alike, so every subset is equally likely.
    rows = rng.integers(n, size=(count, size))
    unsettled = np.arange(count)
    while len(unsettled):
        block = np.sort(rows[unsettled], axis=1)
        row, column = np.nonzero(block[:, 1:] == block[:, :-1])
        block[row, column] = rng.integers(n, size=len(row))
        rows[unsettled] = block
        unsettled = unsettled[np.unique(row)]
    return rows


def sets_of_size(rng: Generator, n: int, size: int, count: int) -> Sets:
    """Independent sets, uniform among those of exactly this size."""
    return Sets(n, np.full(count, size), _distinct_rows(rng, n, size, count).ravel())


def feasible_sets(rng: Generator, n: int, k: int, count: int) -> Sets:
    """Independent sets, uniform among all subsets of n elements that have size at most k."""
    sizes = weighted_indices(rng, sets_up_to(n, k), count)
    starts = np.cumsum(sizes) - sizes
    elements = np.empty(sizes.sum(), dtype=np.int64)
    for size in np.unique(sizes).tolist():
        places = starts[sizes == size, None] + np.arange(size)
        elements[places] = _distinct_rows(rng, n, size, len(places))
    return Sets(n, sizes, elements)


def product_sets(rng: Generator, n: int, probability: fmpq, count: int) -> Sets:
    """Independent sets that hold each element independently with this probability."""
    members = rng.integers(int(probability.q), size=(count, n)) < int(probability.p)
    return Sets(n, members.sum(axis=1), np.nonzero(members)[1])


def random_subset(rng: Generator, pool: Sequence[int], size: int) -> list[int]:
    """A uniform subset of the pool of this size, or the whole pool if it is smaller."""
    return sorted(pool[index] for index in rng.choice(len(pool), min(size, len(pool)), replace=False))
