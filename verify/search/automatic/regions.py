"""The Venn diagram of a few unknown sets, as a ground set with one element for each region."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product

from verify.kernel.errors import Undecided
from verify.kernel.notation import and_
from verify.kernel.terms import Term, listing, make, num, substitute
from verify.kernel.types import SET
from verify.search.automatic.subterms import GROUND, abstraction, contains, walk

_MOST_SETS = 4  # with the ground set
_MOST_REGIONS = 8
_LONGEST_EXPRESSION = 16  # operations

Region = tuple[bool, ...]  # for each set, whether it holds the region


def _literal(mask: int) -> Term:
    return listing("set", [num(i) for i in range(mask.bit_length()) if mask >> i & 1])


class Diagram:
    """The sets and single elements that some formulas pass to functions."""

    def __init__(self, formulas: Sequence[Term]) -> None:
        terms = list(walk(and_(*formulas)))
        calls = [term.args[1] for term in terms if term.op == "app" and term.args[1].type == SET]
        parts = [part for part in walk(listing("seq", calls)) if not part.loose]
        self.wholes = list(dict.fromkeys(t.args[0] for t in terms if t.op == "subsets" and not t.loose))
        self.passed = [part for part in parts if part.op in ("witness", "range") and part.type == SET]
        self.sets = list(dict.fromkeys([*self.passed, *self.wholes]))
        self.elements = [x for part in parts if part.op == "set" for x in part.args if x.op == "witness"]
        if len(self.sets) > _MOST_SETS or any(s.op not in ("witness", "range") for s in self.sets):
            raise Undecided("it is not about three arbitrary sets")
        self._values: dict[Term, Term] = {}
        self._masks: dict[Term, int] = {}

    def lay_out(self, follows: Callable[[Term], bool]) -> None:
        """Number the elements, and then the regions that the assumptions do not show to be empty."""
        regions = [tuple(follows(make("in", x, members)) for members in self.sets) for x in self.elements]
        for region in product((True, False), repeat=len(self.sets)):
            if any(region[: len(self.passed)]) and not follows(self._is_empty(region)):
                regions.append(region)
        if len(regions) > _MOST_REGIONS:
            raise Undecided("its sets have too many regions")
        masks = {s: sum(region[j] << i for i, region in enumerate(regions)) for j, s in enumerate(self.sets)}
        self._values = {s: _literal(mask) for s, mask in masks.items()}
        self._values |= {x: num(i) for i, x in enumerate(self.elements)}
        self._masks = {s: masks[s] for s in self.passed}  # a ground set that no call mentions may hold more
        self._masks |= {listing("set", [x]): 1 << i for i, x in enumerate(self.elements)}

    def _is_empty(self, region: Region) -> Term:
        inside = make("inter", *[s for s, holds in zip(self.sets, region, strict=True) if holds])
        outside = [s for s, holds in zip(self.sets, region, strict=True) if not holds]
        return make("subset", reduce(lambda a, b: make("diff", a, b), outside, inside), _literal(0))

    def mentions(self, formula: Term) -> bool:
        return any(contains(formula, term) for term in self._values)

    def grounded(self, term: Term) -> Term:
        for part, value in self._values.items():
            term = substitute(abstraction(term, part).args[0], [value])
        return GROUND(term)

    def expressions(self) -> dict[Term, Term]:
        """For each ground set and single element, a shortest expression that it stands for."""
        found = {0: _literal(0)} | {mask: term for term, mask in reversed(self._masks.items())}
        by_size = [dict(found)]
        while len(by_size) < _LONGEST_EXPRESSION and len(found) < 2 ** max(found).bit_length():
            by_size.append({})
            for first, second in zip(by_size[:-1], reversed(by_size[:-1]), strict=True):
                for (a, x), (b, y) in product(first.items(), second.items()):
                    for op, mask in (("union", a | b), ("inter", a & b), ("diff", a & ~b)):
                        if mask not in found:
                            found[mask] = by_size[-1][mask] = make(op, x, y)
        unions = {GROUND(_literal(mask)): term for mask, term in found.items()}
        return unions | {num(i): x for i, x in enumerate(self.elements)}
