"""Trusted: is the compact coverage function ζ^z symmetric on sets of size at most ℓ?

A child is a polynomial h over F_p of degree below ℓ that is one-to-one on {0, …, z−1}. The elements that
cover it are its *block* {h(0), …, h(z−1)}. Four facts make the exhaustive test short:

1. By inclusion–exclusion, sets of each size up to s cover equally many children exactly when sets of each
   size up to s lie inside equally many blocks; and likewise inside the blocks' complements.
2. The maps v → av + c (a ≠ 0) permute the children. A non-constant polynomial has p(p−1) images, of which
   exactly one is monic with no constant term. Only that one is enumerated.
3. Exactly one such map sends a given pair of distinct elements to (0, 1). So sets of size at most 2 are all
   alike, and of the larger sets only those that contain 0 and 1 need be compared.
4. For z ≤ ℓ, by interpolation, any z values are those of exactly p^(ℓ−z) polynomials. So all sets of z
   elements are blocks equally often, and nothing need be enumerated.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from math import comb, perm
from operator import and_
from struct import iter_unpack
from typing import NamedTuple

from verify.kernel.errors import InputError, LimitError

MAX_P = 251
MAX_TABLE = 30_000_000
"""The largest p^(ℓ−1), which is about the number of polynomial values held in memory."""


class Cover(NamedTuple):
    """A set of elements, and how many children it covers."""

    set: tuple[int, ...]
    covered: int


def is_symmetric(p: int, ell: int, z: int) -> bool:
    """Whether all sets of equal size, at most ell, cover equally many children of ζ^z."""
    return witness(p, ell, z) is None


def children(p: int, ell: int, z: int) -> int:
    """The number of children of ζ^z. Past z = 1, no constant polynomial is one."""
    check_parameters(p, ell, z)
    if z <= ell:
        return perm(p, z) * int(p ** (ell - z))
    return len(_monic_children(p, ell, z)) * p * (p - 1)


def witness(p: int, ell: int, z: int) -> tuple[Cover, Cover] | None:
    """Two sets of the least size, at most ell, that cover different numbers of children; or None."""
    total, complemented = children(p, ell, z), 2 * z > p
    if z <= ell or not total:
        return None
    holders = _holders(p, _monic_children(p, ell, z), z, complemented)

    def covered(size: int, inside: int) -> int:
        if complemented:
            return total - inside
        # Smaller sets passed the test, so each lies inside the mean number of blocks.
        counts = [total * comb(z, r) // comb(p, r) for r in range(size)] + [inside]
        return sum((1 if r % 2 else -1) * comb(size, r) * counts[r] for r in range(1, size + 1))

    # A set that is larger than the blocks lies inside none.
    for size in range(3, min(ell, z, p - z) + 1):
        sets = ((0, 1, *rest) for rest in combinations(range(2, p), size - 2))
        first = next(sets)
        inside = _count_inside(holders, first)
        for other in sets:
            if (count := _count_inside(holders, other)) != inside:
                return Cover(first, covered(size, inside)), Cover(other, covered(size, count))
    return None


def check_parameters(p: int, ell: int, z: int = 1) -> None:
    """Raise InputError unless p is prime, ell ≥ 1 and 1 ≤ z ≤ p, and LimitError if the job is too large."""
    if p < 2 or (p < 2**64 and any(p % divisor == 0 for divisor in range(2, min(p, MAX_P)))):
        raise InputError(f"p must be prime, and {p if p > -(2**64) else 'a negative number'} is not")
    if ell < 1:
        raise InputError("ell must be at least 1")
    if not 1 <= z <= p:
        raise InputError("z must be between 1 and p")
    if p > MAX_P or p ** min(ell - 1, 64) > MAX_TABLE:
        raise LimitError(f"zeta is limited to p ≤ {MAX_P} and p^(ell−1) ≤ {MAX_TABLE:,}")


@lru_cache(maxsize=1)
def _monic_children(p: int, ell: int, z: int) -> list[bytes]:
    """The values h(0), …, h(p−1) of each child h that is monic with no constant term."""
    if z == 1:
        return [row for degree in range(1, ell) for row in _monic_values(p, degree)]
    last = z - 1
    return [row for row in _monic_children(p, ell, last) if row.find(row[last]) == last]


def _monic_values(p: int, degree: int) -> list[bytes]:
    plus = [(bytes(range(p)) * 2)[c : c + p].ljust(256) for c in range(p)]  # tables that add c modulo p
    rows = bytearray(p**degree)
    for x in range(p):
        column = bytes([pow(x, degree, p)])
        for power in (pow(x, lower, p) for lower in range(1, degree)):
            column = b"".join([column.translate(plus[a * power % p]) for a in range(p)])
        rows[x::p] = column
    return [row for (row,) in iter_unpack(f"{p}s", rows)]


def _holders(p: int, rows: list[bytes], z: int, complemented: bool) -> list[int]:
    """For each element, the bit mask of the rows whose block, or else its complement, contains it."""
    # Entry v of a row's translation table is 255, which is no element, if v is in the block, and v if not.
    marks = b"\xff" * z
    marked = b"".join([bytes.maketrans(row[:z], marks)[:p] for row in rows])
    digits = marked.translate(b"1" * 255 + b"0" if complemented else b"0" * 255 + b"1")
    return [int(digits[v::p], 2) for v in range(p)]


def _count_inside(holders: list[int], chosen: tuple[int, ...]) -> int:
    """The number of pairs (block, map v → av + c) such that the block contains the image of the set."""
    p, count = len(holders), 0
    for a in range(1, p):
        common: Iterable[int] = holders  # by c, which is the image of the first element, 0
        for start in (a * v % p for v in chosen[1:]):
            common = map(and_, common, holders[start:] + holders[:start])
        count += sum(map(int.bit_count, common))
    return count
