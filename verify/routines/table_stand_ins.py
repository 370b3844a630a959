"""The table analyzer in place of the library's definitions. What it cannot answer exactly, it refuses."""

from collections.abc import Callable
from functools import lru_cache

from flint import fmpq

from verify.kernel.claims import library
from verify.kernel.errors import LimitError, Undecided
from verify.kernel.limits import spend
from verify.kernel.operations import Members, Value
from verify.kernel.terms import Term
from verify.routines import table_properties, table_ratios
from verify.routines.table import MAX_BITS, MAX_ELEMENTS, Table

_CALL_WORK = 10**4


def _exact(number: Value) -> fmpq:
    if not isinstance(number, int | fmpq):
        raise Undecided("the table analyzer needs rational numbers")
    return fmpq(number)


class _Facts:
    """What the definitions say of f on the subsets of N."""

    def __init__(self, f: Callable[[Members], Value], ground: Members) -> None:
        if not 1 <= len(ground) <= MAX_ELEMENTS:
            raise LimitError(f"the table analyzer takes from 1 to {MAX_ELEMENTS} elements")
        spend(_CALL_WORK * len(ground) + (len(ground) << len(ground)))
        members, half = sorted(ground), len(ground) // 2
        low, values, bits = _subsets(members[:half]), [], 0
        for high in _subsets(members[half:]):
            values += [_exact(f(high | part)) for part in low]
            bits += sum(value.height_bits() for value in values[-len(low) :])
            if bits > MAX_BITS:
                raise LimitError(f"past the limit of {MAX_BITS} bits in a table")
        self.table = Table(values)
        self.monotone = table_properties.decrease(self.table) is None
        self.submodular, self.supermodular = (bend is None for bend in table_properties.bends(self.table))

    def subadditive(self) -> bool:
        return (
            table_properties.union_excess(self.table, self.monotone, self.submodular, self.supermodular)
            is None
        )

    def coverage(self) -> bool:
        if self.table.value(0) != 0 or not (self.monotone and self.submodular):
            return False
        return table_properties.negative_weight(self.table) is None

    def curvature_at_most(self, bound: Value) -> bool:
        if self._constant():
            return True
        if self.submodular:  # gains only fall, so ∅ against N − e is the extreme pair
            return table_ratios.total_curvature(self.table).value <= _exact(bound)
        return (0 if self.supermodular else table_ratios.generalized_curvature(self.table).value) <= _exact(
            bound
        )

    def ratio_at_least(self, bound: Value) -> bool:
        if self._constant():
            return True
        return (1 if self.submodular else table_ratios.submodularity_ratio(self.table).value) >= _exact(bound)

    def _constant(self) -> bool:
        """A constant function meets every bound. Any other has a positive gain, and so a ratio equal to 1."""
        if not self.monotone:
            raise Undecided("the table analyzer finds α and γ of monotone functions only")
        return self.table.value(0) == self.table.value(self.table.full)


def _subsets(members: list[int]) -> list[Members]:
    """In the order of their bit masks."""
    sets: list[Members] = [frozenset()]
    for member in members:
        sets += [smaller | {member} for smaller in sets]
    return sets


def stand_ins() -> dict[Term, Value]:
    facts = lru_cache(maxsize=1)(_Facts)  # by the function object, which the cache keeps alive
    meanings: dict[str, Value] = {
        "monotone": lambda f: lambda ground: facts(f, ground).monotone,
        "submodular": lambda f: lambda ground: facts(f, ground).submodular,
        "supermodular": lambda f: lambda ground: facts(f, ground).supermodular,
        "subadditive": lambda f: lambda ground: facts(f, ground).subadditive(),
        "coverage": lambda f: lambda ground: facts(f, ground).coverage(),
        "generalized_curvature_at_most": lambda f: lambda ground: facts(f, ground).curvature_at_most,
        "submodularity_ratio_at_least": lambda f: lambda ground: facts(f, ground).ratio_at_least,
    }
    return {library()[name](): meaning for name, meaning in meanings.items()}
