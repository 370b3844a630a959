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


def semidefinite(matrix: fmpz_mat) -> bool:
    """Whether a symmetric matrix has no negative eigenvalue: det(tI + M) then has no negative coefficient."""
    return all(coefficient >= 0 for coefficient in (-matrix).charpoly().coeffs())


def eliminate(matrix: fmpz_mat, n: int, slopes: Sequence[fmpz] | None = None) -> tuple[Array, Array | None]:
    """For each set S of the first n indices: the minor on S, and on S and index n if there is one.

    Both have a row of 2^n values. With `slopes`, a second row holds the derivatives at t = 0 of the minors
    of matrix + t·diag(slopes). An index whose pivot is zero is left out of the minors: in a Gram matrix, it
    depends on earlier ones.
    """
    size = matrix.nrows()
    if sum(max(abs(entry) for entry in row).bit_length() for row in matrix.tolist()) << n > 2 * MAX_BITS:
        raise LimitError("the exact table would be past the limit of 512 MB; round the data to fewer digits")

    def start(value: fmpz, slope: fmpz) -> Array:
        return np.array([[value], [slope]] if slopes else [[value]], object)

    entries = {
        (i, j): start(matrix[i, j], slopes[i] if slopes and i == j else fmpz(0))
        for i in range(size)
        for j in range(i, size)
    }
    minors = start(fmpz(1), fmpz(0))
    for e in progress(range(n), "minors"):
        pivot, *column = (entries.pop((e, j)) for j in range(e, size))
        dependent = pivot[0] == 0
        for (i, j), entry in entries.items():
            taken = _product(pivot, entry) - _product(column[i - e - 1], column[j - e - 1])
            taken[0] //= minors[0]
            if slopes:
                taken[1] = (taken[1] - taken[0] * minors[1]) // minors[0]
            taken[:, dependent] = entry[:, dependent]
            entries[i, j] = np.hstack([entry, taken])
        minors = np.hstack([minors, np.where(dependent, minors, pivot)])
    return minors, entries.get((n, n))


def _product(left: Array, right: Array) -> Array:
    result = left * right[0]
    if len(left) == 2:
        result[1] += left[0] * right[1]
    return np.asarray(result)
