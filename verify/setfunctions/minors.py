"""All principal minors of a symmetric integer matrix, by one shared fraction-free elimination."""

from collections.abc import Sequence
from math import lcm

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from verify.kernel.errors import LimitError
from verify.progress import progress
from verify.routines.table import MAX_BITS, Array


def whole_multiple(row: Sequence[fmpq]) -> tuple[list[fmpz], int]:
    """The row times its common denominator, and that denominator."""
    common = lcm(*(int(value.q) for value in row))
    return [(value * common).p for value in row], common


def principal(matrix: fmpz_mat, chosen: Sequence[int]) -> fmpz_mat:
    return fmpz_mat(len(chosen), len(chosen), [matrix[i, j] for i in chosen for j in chosen])


def semidefinite(matrix: fmpz_mat) -> bool:
    """Whether a symmetric matrix has no negative eigenvalue: det(tI + M) then has no negative coefficient."""
    return all(coefficient >= 0 for coefficient in (-matrix).charpoly().coeffs())


def refuse_long_minors(matrix: fmpz_mat, n: int) -> None:
    bits = sum(max(abs(entry) for entry in row).bit_length() for row in matrix.tolist())
    if bits << n > MAX_BITS:
        raise LimitError("the exact table would be past the limit of 512 MB; round the data to fewer digits")


def eliminate(matrix: fmpz_mat, n: int) -> list[Array]:
    """For each set S of the first n indices, the minor on S; then, if there is an index n, on S and n.

    An index whose pivot is zero is left out of the minors: in a Gram matrix, it depends on earlier ones.
    """
    size = matrix.nrows()
    entries = {(i, j): np.array([matrix[i, j]], object) for i in range(size) for j in range(i, size)}
    minors = np.array([fmpz(1)], object)
    for e in progress(range(n), "minors"):
        pivot, *column = (entries.pop((e, j)) for j in range(e, size))
        dependent = pivot == fmpz(0)
        for (i, j), entry in entries.items():
            taken = (pivot * entry - column[i - e - 1] * column[j - e - 1]) // minors
            taken[dependent] = entry[dependent]
            entries[i, j] = np.concatenate([entry, taken])
        minors = np.concatenate([minors, np.where(dependent, minors, pivot)])
    return [minors, *entries.values()]
