"""Trusted: is the compact coverage function ζ^z symmetric on sets of size at most ℓ?

A child is a polynomial h over F_p of degree below ℓ that is one-to-one on {0, …, z−1}. The elements that
cover it are its *block* {h(0), …, h(z−1)}. Three facts make the exhaustive test short:

1. By inclusion–exclusion, sets of each size up to s cover equally many children exactly when sets of each
   size up to s lie inside equally many blocks; and likewise inside the blocks' complements.
2. The maps v → av + c (a ≠ 0) permute the children. A non-constant polynomial has p(p−1) images, of which
   exactly one is monic with no constant term. Only that one is enumerated.
3. Exactly one such map sends a given pair of distinct elements to (0, 1). So sets of size at most 2 are all
   alike, and of the larger sets only those that contain 0 and 1 need be compared.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, permutations
from math import comb
from typing import NamedTuple

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from verify.kernel.errors import InputError, LimitError

MAX_P = 251
MAX_TABLE = 30_000_000
"""The largest p^(ℓ−1), which is about the number of polynomial values held in memory."""

_CHUNK = 1 << 16

Integers = NDArray[np.integer]


class Cover(NamedTuple):
    """A set of elements, and how many children it covers."""

    set: tuple[int, ...]
    covered: int


def is_symmetric(p: int, ell: int, z: int) -> bool:
    """Whether all sets of equal size, at most ell, cover equally many children of ζ^z."""
    return witness(p, ell, z) is None


def children(p: int, ell: int, z: int) -> int:
    """The number of children of ζ^z. The p constant polynomials are children only for z = 1."""
    return len(_blocks(p, ell, z)) * p * (p - 1) + (p if z == 1 else 0)


def witness(p: int, ell: int, z: int) -> tuple[Cover, Cover] | None:
    """Two sets of the least size, at most ell, that cover different numbers of children; or None."""
    blocks, total = _blocks(p, ell, z), children(p, ell, z)
    complemented = 2 * z > p
    if complemented:
        outside = np.ones((len(blocks), p), dtype=bool)
        np.put_along_axis(outside, blocks, False, axis=1)
        blocks = np.nonzero(outside)[1].reshape(len(blocks), p - z)

    def covered(size: int, inside: int) -> int:
        if complemented:
            return total - inside
        # Smaller sets passed the test, so each lies inside the mean number of blocks.
        counts = [total * comb(z, r) // comb(p, r) for r in range(size)] + [inside]
        return sum((1 if r % 2 else -1) * comb(size, r) * counts[r] for r in range(1, size + 1))

    # A set that is larger than the blocks lies inside none.
    for size in range(3, min(ell, blocks.shape[1]) + 1):
        sets = [(0, 1, *rest) for rest in combinations(range(2, p), size - 2)]
        inside = _count_inside(p, np.array(sets), blocks)
        for other, count in zip(sets, inside, strict=True):
            if count != inside[0]:
                return Cover(sets[0], covered(size, inside[0])), Cover(other, covered(size, count))
    return None


def check_parameters(p: int, ell: int, z: int = 1) -> None:
    """Raise InputError unless p is prime, ell ≥ 1 and 1 ≤ z ≤ p, and LimitError if the job is too large."""
    if p < 2 or (p < 2**64 and not fmpz(p).is_prime()):
        raise InputError(f"p must be prime, and {fmpz(p)} is not")
    if ell < 1:
        raise InputError("ell must be at least 1")
    if not 1 <= z <= p:
        raise InputError("z must be between 1 and p")
    if p > MAX_P or p ** min(ell - 1, 64) > MAX_TABLE:
        raise LimitError(f"zeta is limited to p ≤ {MAX_P} and p^(ell−1) ≤ {MAX_TABLE:,}")


def _blocks(p: int, ell: int, z: int) -> Integers:
    """A row h(0), …, h(z−1) for each child h that is monic with no constant term."""
    check_parameters(p, ell, z)
    values, reach = _polynomials(p, ell)
    return values[reach >= z, :z]


@lru_cache(maxsize=1)
def _polynomials(p: int, ell: int) -> tuple[Integers, Integers]:
    """The values of each monic h with h(0) = 0, and the largest z for which it is a child."""
    values = np.zeros((0, p), dtype=np.int16)
    for degree in range(1, ell):
        rows = np.array([[pow(x, degree, p) for x in range(p)]], dtype=np.int16)
        for lower in range(1, degree):
            terms = np.array([[a * pow(x, lower, p) % p for x in range(p)] for a in range(p)], dtype=np.int16)
            rows = ((rows[:, None] + terms) % p).reshape(-1, p)
        values = np.concatenate([values, rows])

    reach = np.zeros(len(values), dtype=np.int16)
    seen = np.zeros(values.shape, dtype=bool)
    alive = np.arange(len(values))
    for x in range(p):
        alive = alive[~seen[alive, values[alive, x]]]
        seen[alive, values[alive, x]] = True
        reach[alive] += 1
    return values, reach


def _count_inside(p: int, sets: Integers, blocks: Integers) -> list[int]:
    """For each set, the number of pairs (block, map v → av + c) such that the block's image contains it.

    Each such pair matches one subset of the block, read left to right, with one ordering of the set.
    """
    size = sets.shape[1]
    subsets_by_shape = np.zeros(p ** (size - 2), dtype=np.int64)
    for shapes in _shapes(p, blocks, combinations(range(blocks.shape[1]), size)):
        np.add.at(subsets_by_shape, shapes, 1)
    return [
        count
        for shapes in _shapes(p, sets, permutations(range(size)))
        for count in subsets_by_shape[shapes].sum(axis=1).tolist()
    ]


def _shapes(p: int, rows: Integers, choices: Iterable[tuple[int, ...]]) -> Iterator[Integers]:
    """The shape of each row at each choice of columns, a few rows at a time.

    A tuple's shape is its image under the map that sends its first two entries to 0 and 1, as a number in
    base p. One tuple can be mapped to another exactly when their shapes agree, and then in one way only.
    """
    first, second, *others = np.array(list(choices)).T
    inverse = np.array([0] + [pow(a, -1, p) for a in range(1, p)])
    step = 1 + _CHUNK // len(first)
    for start in range(0, len(rows), step):
        chunk = rows[start : start + step]
        origin = chunk[:, first]
        scale = inverse[(chunk[:, second] - origin) % p]
        shapes = np.zeros_like(scale)
        for column in others:
            shapes = shapes * p + (chunk[:, column] - origin) * scale % p
        yield shapes
