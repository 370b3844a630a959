"""Which classes a table belongs to, each failure with a witness in the user's names."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.errors import LimitError
from verify.rationals import decimal, rational
from verify.routines import table_properties
from verify.routines.table import Table, Violation, elements, subset_sums, subsets
from verify.setfunctions import parts
from verify.setfunctions.objectives import Objective
from verify.setfunctions.simplex import Tableau

MAX_XOS = 8
MAX_GROSS_SUBSTITUTES = 14

_ROUNDING = fmpq(1, 2**44)  # 256 roundings of a double, or a few at a spreadsheet's 15 digits


@dataclass(frozen=True)
class Witness:
    """Why a property fails.

    For an inequality, the values at the sets `left` sum to `amount` more than those at the sets `right`.
    Otherwise `right` is empty, and `reason` says what is wrong with the one set in `left`.
    """

    left: list[list[Hashable]]
    right: list[list[Hashable]]
    amount: fmpq
    reason: str = ""
    rounding: bool = False
    """Whether the failure looks like the rounding of floats."""


@dataclass
class Properties:
    """`holds` has None for a property that was not decided at this size."""

    holds: dict[str, bool | None] = field(default_factory=dict)
    witnesses: dict[str, Witness] = field(default_factory=dict)
    violations: dict[str, Violation] = field(default_factory=dict)
    weights: list[dict[str, Any]] | None = None
    notes: list[str] = field(default_factory=list)


def classify(table: Table, objective: Objective, split: list[parts.Part]) -> Properties:
    found = Properties()

    def record(name: str, violation: Violation | None, reason: str = "", terms: int = 1) -> None:
        found.holds[name] = violation is None
        if violation is not None:
            left, right = ([*map(objective.named, side)] for side in (violation.plus, violation.minus))
            rounding = objective.may_be_rounded and _looks_rounded(table, violation, terms)
            found.violations[name] = violation
            found.witnesses[name] = Witness(left, right, violation.amount, reason, rounding)

    record("monotone", None if objective.monotone else table_properties.decrease(table))
    bends = parts.bends(split, objective.supermodular)
    for name, violation in zip(("submodular", "supermodular"), bends, strict=True):
        record(name, violation)
    monotone, submodular, supermodular = map(bool, found.holds.values())
    record("subadditive", parts.union_excess(split, monotone, submodular, supermodular))

    offset = Violation((0,), (), abs(table.value(0))) if table.value(0) else None
    if offset:
        record("coverage", offset, "has a value other than 0")
    else:
        try:
            if negative := parts.negative_weight(split, table.n):
                mask, weight, order = negative
                reason = "needs a negative weight for what exactly these elements cover"
                if not order:
                    reason += ", and may not be the worst"
                elif order < table.n:
                    reason += f", the worst among sets of at most {order} elements"
                record("coverage", Violation((mask,), (), -weight), reason, 1 << mask.bit_count())
            else:
                record("coverage", None)
                _list_weights(split, objective, found)
        except LimitError as error:
            if monotone and submodular:
                found.holds["coverage"] = None
                found.notes.append(f"Coverage is not decided: {error}.")
            else:
                record("coverage", found.violations["submodular" if monotone else "monotone"])

    if offset:
        record("xos", offset, "has a value other than 0")
    elif not (monotone and found.holds["subadditive"]):
        record("xos", found.violations["subadditive" if monotone else "monotone"])
    elif submodular or table.n <= MAX_XOS:
        reason = "is worth more than any additive function below f gives it"
        record("xos", None if submodular else _unsupported_set(table), reason)
    else:
        found.holds["xos"] = None

    if not submodular:
        record("gross_substitutes", found.violations["submodular"])
    elif supermodular or table.n <= MAX_GROSS_SUBSTITUTES:
        record("gross_substitutes", None if supermodular else _lone_maximum(table))
    else:
        found.holds["gross_substitutes"] = None
    return found


def _list_weights(split: list[parts.Part], objective: Objective, found: Properties) -> None:
    try:
        weights = parts.coverage_weights(split)
        found.weights = [{"set": objective.named(mask), "weight": weight} for mask, weight in weights]
    except LimitError as error:
        found.notes.append(str(error))


def _unsupported_set(table: Table) -> Violation | None:
    """Against XOS: the S whose value most exceeds the best x(S) with x ≥ 0 and x(T) ≤ f(T) for all T ⊆ S."""
    worst = None
    for mask in range(1, table.full + 1):
        members = elements(mask)
        rows = [
            [*(fmpq(part >> e & 1) for e in members), table.value(part)]
            for part in subsets(mask)[1:].tolist()
        ]
        gap = table.value(mask) - Tableau.at_origin([fmpq(1)] * len(members), rows).solved().value
        if gap > (worst.amount if worst else 0):
            worst = Violation((mask,), (), gap)
    return worst


def _lone_maximum(table: Table) -> Violation | None:
    """Against gross substitutes, for a submodular table.

    Over the three ways to split {i, j, k} into a pair and one element, the largest f(S+i+j) + f(S+k) must
    occur twice. The violation sets the largest against the second largest.
    """
    values, worst = table.exact if table.error else table.rough, None
    for triple in combinations([1 << e for e in range(table.n)], 3):
        whole = sum(triple)
        bases = subset_sums([1 << e for e in elements(table.full ^ whole)])
        sums = np.array([values[bases | whole ^ one] + values[bases | one] for one in triple])
        order = np.argsort(sums, axis=0)
        second, first = np.take_along_axis(sums, order[1:], axis=0)
        gaps = first - second
        at = int(gaps.argmax())
        if (amount := table.scale * gaps.item(at)) > (worst.amount if worst else 0):
            base = int(bases[at])
            minus, plus = ((base | whole ^ triple[i], base | triple[i]) for i in order[1:, at])
            worst = Violation(plus, minus, amount)
    return worst


def _looks_rounded(table: Table, violation: Violation, terms: int) -> bool:
    """Whether the values could have been floats, and the failure is within their last few digits."""
    values = [table.value(mask) for mask in (*violation.plus, *violation.minus, table.full)]
    largest = max(abs(table.value(int(mask))) for mask in (table.rough.argmax(), table.rough.argmin()))
    if violation.amount > largest * terms * _ROUNDING or (
        table.scale.q == 1 and table.whole and largest < 2**53
    ):
        return False
    return largest < 2**1023 and all(
        value == rational(decimal(value, 20))
        or value == fmpq(*(int(value.p) / int(value.q)).as_integer_ratio())
        for value in values
    )
