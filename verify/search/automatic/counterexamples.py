"""Counterexamples, on the smallest ground set first."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product, takewhile

from verify.claimfiles.loading import Entry
from verify.kernel.definedness import defined
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.notation import and_, not_
from verify.kernel.obligations import Terms, closure, read_range
from verify.kernel.terms import replace
from verify.kernel.types import INT
from verify.search.automatic.cases import each_case, growing_sizes, region_cases, size_parameters
from verify.search.automatic.clock import is_late
from verify.search.automatic.instances import fails
from verify.search.automatic.models import Texts, find_model, satisfies
from verify.search.certify import evaluates_true

_LARGEST_GROUND_SET = 8
_VENN_ELEMENTS = 4
_MOST_NUMBERS = 1000  # choices that are tried in a claim about integers alone
_WORK_FOR_A_SIZE = 2 * 10**7


class Counterexamples:
    def __init__(self, entry: Entry, ranges: Mapping[str, str]) -> None:
        self.entry, self.claim = entry, entry.claim
        self.domains = read_range(self.claim, ranges)
        self.failure = and_(*self.claim.assumptions, not_(self.claim.conclusion))
        free = [p for p in self.claim.parameters.values() if p not in self.domains]
        self.sizes = [p for p in size_parameters(self.claim) if p in free]
        self._is_arithmetic = bool(free) and not self.sizes and all(p.type == INT for p in free)
        self.sizes = free if self._is_arithmetic else self.sizes
        largest = _MOST_NUMBERS ** (1 / len(free)) if self._is_arithmetic else _LARGEST_GROUND_SET
        self.reached = int(largest)  # up to which the sizes have been searched in full

    def smallest_first(self, thoroughly: bool) -> Iterator[Texts]:
        """`thoroughly` lifts the limit on work for a claim with no free size."""
        limit, is_complete = self.reached, True
        choices = takewhile(lambda choice: choice[0] <= limit, growing_sizes(self.sizes))
        for largest, sizes in [*choices, *[(limit + 1, {})] * self._is_arithmetic]:
            unlimited = thoroughly and not self.sizes
            try:
                with budget(work=float("inf") if unlimited else _WORK_FOR_A_SIZE):
                    found = self._on_regions(sizes) or (self._anywhere(sizes) if is_complete else None)
            except LimitError:
                if unlimited:
                    raise
                found, is_complete, self.reached = None, False, min(self.reached, largest - 1)
                if is_late():
                    return
            if found is not None:
                yield found

    def _on_regions(self, sizes: Terms) -> Texts | None:
        if self.domains or len(sizes) != 1:
            return None
        return self._among(region_cases(self.claim, next(iter(sizes.values())).data, sizes))

    def on_few_elements(self) -> Texts | None:
        """A quick look, where the sets have too many values to go through."""
        cases = product(each_case(self.domains, {}), range(1, _VENN_ELEMENTS + 1))
        return self._among(c for case, size in cases for c in region_cases(self.claim, size, case))

    def _among(self, cases: Iterable[Terms]) -> Texts | None:
        models = (
            find_model(self.claim, self.failure, c) for c in cases if not fails(self.entry, self.failure, c)
        )
        return next(filter(None, models), None)

    def _anywhere(self, sizes: Terms) -> Texts | None:
        for case in each_case(self.domains, sizes, self._may_fail):
            if (found := find_model(self.claim, self.failure, case)) is not None:
                return found
            self._require_defined(case)
        return None

    def _may_fail(self, chosen: Terms) -> bool:
        if not self.claim.body.free <= self.domains.keys():
            return not fails(self.entry, self.failure, chosen)
        rest = closure(self.claim.body, {p: d for p, d in self.domains.items() if p not in chosen}, [])
        with suppress(Undecided):
            return not evaluates_true(self.entry, replace(rest, chosen))
        return True

    def _require_defined(self, case: Terms) -> None:
        if (found := find_model(self.claim, not_(defined(self.claim.body)), case)) is not None:
            try:
                satisfies(self.claim, self.claim.body, found)
            except Undefined as error:
                where = ", ".join(f"{name} = {text}" for name, text in found.items())
                raise Undefined(
                    f"{error}, for example at {where:.300}; add an assumption that rules this out"
                ) from None
