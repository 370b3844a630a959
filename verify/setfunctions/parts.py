"""A function that is a sum over disjoint parts of its ground set, analyzed part by part.

The whole table repeats each extreme of one part at every set of the others, and no filter breaks such ties.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from operator import attrgetter
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.errors import LimitError
from verify.routines import table_properties, table_ratios
from verify.routines.table import Array, Table, Violation, cleared, elements, subsets
from verify.routines.table_ratios import Extreme

MAX_WEIGHTS = 2**16
_MAX_UNLIKE = 12  # past this many elements, sums of fractions with no common denominator take long


@dataclass(frozen=True)
class Part:
    """The table of f on the subsets of the mask `members`.

    Over all parts P, f(S) − f(∅) = Σ (f(S ∩ P) − f(∅)). Unless f(∅) = 0, all parts but one are constant.
    With more than one part, f is nowhere negative.
    """

    table: Table
    members: int
    items: int = 0
    """If its definition makes the part a coverage function, the number of its positive weights."""

    def lift(self, *masks: int) -> tuple[int, ...]:
        """The part's sets, as sets of the whole."""
        members = elements(self.members)
        return tuple(sum(1 << members[e] for e in elements(mask)) for mask in masks)

    def lifted(self, found: Violation | None) -> Violation | None:
        return found and Violation(self.lift(*found.plus), self.lift(*found.minus), found.amount)


def components(linked: Array) -> list[int]:
    """The masks of the connected components of a graph, given its symmetric matrix of truth values."""
    reach = np.linalg.matrix_power(linked | np.eye(len(linked), dtype=bool), len(linked))
    return sorted(set((reach @ (1 << np.arange(len(linked)))).tolist()))


def summed(parts: Sequence[Part], factor: int) -> tuple[list[Any], int]:
    """All values of the whole function times `factor`, in the form that `cleared` gives."""
    values, common = cleared([*chain(*(part.table.exact * (part.table.scale * factor) for part in parts))])
    ends = np.cumsum([part.table.full + 1 for part in parts])
    totals, masks = np.array(values[:1], object), np.zeros(1, np.int64)
    for part, own in zip(parts, np.split(np.fromiter(values, object), ends[:-1]), strict=True):
        totals = np.add.outer(own - own[0], totals).ravel()
        masks = np.add.outer(subsets(part.members), masks).ravel()
    return totals[masks.argsort()].tolist(), common


def bends(parts: Sequence[Part], supermodular: bool) -> tuple[Violation | None, ...]:
    found = [map(part.lifted, table_properties.bends(part.table, supermodular)) for part in parts]
    return tuple(map(_largest, zip(*found, strict=True)))


def _largest(violations: Iterable[Violation | None]) -> Violation | None:
    return max(filter(None, violations), key=attrgetter("amount"), default=None)


def union_excess(parts: Sequence[Part], *flags: bool) -> Violation | None:
    """The parts' worst pairs, joined."""
    found = [
        *filter(None, (part.lifted(table_properties.union_excess(part.table, *flags)) for part in parts))
    ]
    if not found:
        return None
    union, *pair = map(sum, zip(*(one.plus + one.minus for one in found), strict=True))
    return Violation((union,), tuple(pair), sum((one.amount for one in found), fmpq(0)))


def negative_weight(parts: Sequence[Part], n: int) -> tuple[int, fmpq, int] | None:
    """A set that meets two parts weighs nothing. A part past the limit on work vouches for no size."""
    found, order, refusal = [], n, None
    for part in (part for part in parts if not part.items):
        try:
            if negative := table_properties.negative_weight(part.table):
                mask, weight, size = negative
                found.append((weight, part.lift(mask)[0]))
                order = min(order, size if size < part.table.n else n)
        except LimitError as error:
            order, refusal = 0, error
    if found:
        weight, mask = min(found)
        return mask, weight, order
    if refusal:
        raise refusal
    return None


def coverage_weights(parts: Sequence[Part]) -> list[tuple[int, fmpq]]:
    """The positive weights of a coverage function, by mask. Raises LimitError if they are past listing."""
    weights = cache(table_properties.coverage_weights)
    count = sum(part.items or np.count_nonzero(weights(part.table)) for part in parts)
    if count > MAX_WEIGHTS:
        raise LimitError(f"The {count:,} coverage weights are past the {MAX_WEIGHTS:,} that are listed.")
    if any(part.items and not part.table.whole and part.table.n > _MAX_UNLIKE for part in parts):
        raise LimitError(f"The {count:,} coverage weights are fractions too long to list.")
    return sorted(
        (part.lift(mask)[0], part.table.scale * weights(part.table).item(mask))
        for part in parts
        for mask in np.flatnonzero(weights(part.table)).tolist()
    )


def generalized_curvature(parts: Sequence[Part]) -> Extreme:
    each = ((table_ratios.generalized_curvature(part.table), part) for part in parts)
    found, part = max(each, key=lambda pair: pair[0].value)
    return Extreme(found.value, found.at and (elements(part.members)[found.at[0]], *part.lift(*found.at[1:])))


def submodularity_ratio(parts: Sequence[Part]) -> Extreme:
    """A ratio across parts is a mediant of ratios within them."""
    each = ((table_ratios.submodularity_ratio(part.table), part) for part in parts)
    found, part = min(each, key=lambda pair: pair[0].value)
    return Extreme(found.value, part.lift(*found.at))
