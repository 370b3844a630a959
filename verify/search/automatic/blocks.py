"""Linear inequalities in the form that HiGHS takes: sparse rows over numbered monomials."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from verify.kernel.polynomials import Monomial, Polynomial

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
EXACT_FLOATS = 2**40
_LARGEST_PLAIN = 2**20


@dataclass(frozen=True, eq=False)
class Matrix:
    """Sparse rows. A row is positive if it is `strict`, and otherwise not negative."""

    starts: Integers  # where each row's entries begin, and where the last ends
    columns: Integers
    values: Floats
    strict: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.strict)

    @cached_property
    def owners(self) -> Integers:
        """The row of each entry."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def scrambled(self) -> NDArray[np.uint64]:
        return scramble(self.values.view(np.uint64))

    def times(self, point: Floats) -> Floats:
        products = self.values * point[self.columns]
        return np.bincount(self.owners, products, len(self)).astype(np.float64)

    def take(self, rows: Integers) -> "Matrix":
        lengths = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        entries = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return Matrix(starts, self.columns[entries], self.values[entries], self.strict[rows])

    def fingerprints(self, keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """A number for each row, given one for each column. Unequal rows are unlikely to share one."""
        sums = np.zeros(len(self.columns) + 1, np.uint64)
        np.cumsum(self.scrambled * keys[self.columns], out=sums[1:])
        return np.diff(sums[self.starts]) + self.strict.astype(np.uint64)

    def distinct(self) -> Integers:
        """The rows that repeat no earlier one and say something."""
        keys = scramble(np.arange(self.columns.max(initial=0) + 1, dtype=np.uint64))
        prints, first = np.unique(self.fingerprints(keys), return_index=True)
        return np.sort(first[prints != 0])


def scramble(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A fixed hash, so that the search is the same on every run."""
    for _ in range(2):
        numbers = (numbers ^ (numbers >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return numbers ^ (numbers >> np.uint64(29))


def from_entries(rows: Integers, columns: Integers, values: Floats, strict: NDArray[np.bool_]) -> Matrix:
    """Entries at one place are added up."""
    width = int(columns.max(initial=0)) + 1
    places, which = np.unique(rows * width + columns, return_inverse=True)
    totals = np.bincount(which, values, len(places)).astype(np.float64)
    places, totals = places[totals != 0], totals[totals != 0]
    return Matrix(np.searchsorted(places, np.arange(len(strict) + 1) * width), places % width, totals, strict)


def stacked(matrices: Sequence[Matrix]) -> Matrix:
    lengths = np.concatenate([[0], *(m.starts[1:] - m.starts[:-1] for m in matrices)])
    return Matrix(
        np.cumsum(lengths, dtype=np.int64),
        np.concatenate([np.zeros(0, np.int64), *(m.columns for m in matrices)]),
        np.concatenate([np.zeros(0), *(m.values for m in matrices)]),
        np.concatenate([np.zeros(0, np.bool_), *(m.strict for m in matrices)]),
    )


@dataclass(frozen=True, eq=False)
class Block:
    """The rows that one formula stands for. The matrix's columns number `monomials`."""

    matrix: Matrix
    monomials: Sequence[Monomial]
    polynomial: Callable[[int], Polynomial]  # a row, exactly
    scale: fmpq = field(default_factory=lambda: fmpq(1))  # by which the matrix multiplies that
    rescaled: bool = False

    @cached_property
    def is_delicate(self) -> bool:
        return self.rescaled or bool(np.abs(self.matrix.values).max(initial=0) > _LARGEST_PLAIN)


def single(polynomial: Polynomial, strict: bool) -> Block:
    """One row: in integers if floats hold them, and otherwise with no entry above 1."""
    scale = fmpq(polynomial.get((), fmpq(1)).q)
    largest = max(map(abs, polynomial.values()), default=fmpq(1))
    if rescaled := largest * scale > _LARGEST_PLAIN:
        scale = 1 / largest
    values = np.array([float(value * scale) for value in polynomial.values()])
    matrix = Matrix(np.array([0, len(values)]), np.arange(len(values)), values, np.array([strict]))
    return Block(matrix, list(polynomial), lambda _: polynomial, scale, rescaled)
