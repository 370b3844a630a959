"""Elements that the rows do not tell apart, and the smaller program in which symmetric unknowns are one.

The group only rotates each class of such elements. That shrinks the program about as many times as the
group has members, and a combination spread over its orbits is still no longer than a basic solution.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from verify.kernel.polynomials import Monomial
from verify.kernel.types import SET
from verify.search.automatic.blocks import Integers, Matrix, from_entries, scramble

_ELEMENTS = 40  # the bits of a code above these number the functions

Move = tuple[Integers, Integers]  # where the columns go, and the rows


@cache
def mask_of(monomial: Monomial) -> int:
    """The set at which a monomial is the value of a function; -1 for any other monomial."""
    if len(monomial) != 1 or monomial[0].op != "app":
        return -1
    members = monomial[0].args[1]
    if not members.literal or members.type != SET or not all(0 <= e.data < _ELEMENTS for e in members.args):
        return -1
    return sum(1 << e.data for e in members.args)


@dataclass(frozen=True)
class Quotient:
    matrix: Matrix  # a row and a column for each orbit
    columns: Integers  # the orbit of each column
    orbits: Sequence[Integers] | None  # for each generator, the row to which it moves each row
    rows: Integers  # a row of each orbit

    @property
    def width(self) -> int:
        return int(self.columns.max()) + 1

    def orbit(self, row: int) -> Integers:
        found = [int(self.rows[row])]
        for member in found:
            found += [image for moved in self.orbits or () if (image := int(moved[member])) not in found]
        return np.array(found)


def unreduced(matrix: Matrix, width: int) -> Quotient:
    return Quotient(matrix, np.arange(width), None, np.arange(len(matrix)))


class _Action:
    """How permutations of the elements move columns and rows."""

    def __init__(self, matrix: Matrix, monomials: Sequence[Monomial]) -> None:
        self.matrix = matrix
        functions: dict[object, int] = {}
        masks = np.array([mask_of(monomial) for monomial in monomials], np.int64)
        owners = [m[0].args[0] if mask >= 0 else m for m, mask in zip(monomials, masks, strict=True)]
        heads = np.array([functions.setdefault(owner, len(functions)) for owner in owners], np.int64)
        self.masks = np.maximum(masks, 0)
        self.codes = heads << _ELEMENTS | self.masks
        self.order = np.argsort(self.codes)
        self.keys = scramble(np.arange(len(monomials), dtype=np.uint64))
        self.prints = matrix.fingerprints(self.keys)
        self.distinct, self.first = np.unique(self.prints, return_index=True)
        once = matrix.take(self.first)
        self.weights: NDArray[np.uint64] = np.zeros(len(monomials), np.uint64)
        np.add.at(self.weights, once.columns, once.scrambled)

    def lookalikes(self) -> list[list[int]]:
        """The elements that occur, grouped by a number that every symmetry keeps."""
        present = int(np.bitwise_or.reduce(self.masks[self.matrix.columns]))
        marks, groups = scramble(self.weights + np.bitwise_count(self.masks)), defaultdict(list)
        for element in (e for e in range(present.bit_length()) if present >> e & 1):
            groups[int(marks[self.masks >> element & 1 == 1].sum())].append(element)
        return [group for group in groups.values() if len(group) > 1]

    def rotations(self, elements: list[int]) -> list[Move]:
        """Of all the elements together if that is a symmetry, or else of each interchangeable class."""
        if moved := self.of_cycle(elements):
            return [moved]
        classes: list[list[int]] = []
        for element in elements:
            alike = next((c for c in classes if self.of_cycle([c[0], element])), None)
            if alike is None:
                classes.append([element])
            else:
                alike.append(element)
        return [moved for members in classes if len(members) > 1 and (moved := self.of_cycle(members))]

    def of_cycle(self, cycle: Sequence[int]) -> Move | None:
        """None unless the cyclic permutation is a symmetry."""
        codes = self.codes & ~sum(1 << e for e in cycle)
        for source, target in zip(cycle, [*cycle[1:], cycle[0]], strict=True):
            codes |= (self.masks >> source & 1) << target
        columns = self.order[np.searchsorted(self.codes, codes, sorter=self.order) % len(codes)]
        if (self.codes[columns] != codes).any() or (self.weights[columns] != self.weights).any():
            return None
        prints = self.matrix.fingerprints(self.keys[columns])
        places = np.searchsorted(self.distinct, prints) % len(self.distinct)
        return (columns, self.first[places]) if (self.distinct[places] == prints).all() else None


def _least_in_orbit(moves: Sequence[Integers], size: int) -> Integers:
    least = np.arange(size)
    while any((least[moved] < least).any() for moved in moves):
        for moved in moves:
            least = np.minimum(least, least[moved])
    return least


def quotient(matrix: Matrix, monomials: Sequence[Monomial]) -> Quotient:
    action = _Action(matrix, monomials)
    moves = [moved for elements in action.lookalikes() for moved in action.rotations(elements)]
    if not moves:
        return unreduced(matrix, len(monomials))
    _, columns = np.unique(_least_in_orbit([c for c, _ in moves], len(monomials)), return_inverse=True)
    rows = np.sort(action.first)
    rows = rows[_least_in_orbit([r for _, r in moves], len(matrix))[rows] == rows]
    some = matrix.take(rows)
    merged = from_entries(some.owners, columns[some.columns], some.values, some.strict)
    kept = merged.distinct()
    return Quotient(merged.take(kept), columns, [r for _, r in moves], rows[kept])
