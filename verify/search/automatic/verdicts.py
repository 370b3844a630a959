"""Which verdict to try for a claim, in which order, and what to say when none can be reached."""

from contextlib import suppress
from typing import Any

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.obligations import read_range
from verify.kernel.terms import Term
from verify.search.automatic import NO_INSTANCE, best, instances
from verify.search.automatic.cases import growing_sizes, size_parameters
from verify.search.automatic.clock import is_late
from verify.search.automatic.deduce import deduce
from verify.search.automatic.subterms import is_evaluable
from verify.search.automatic.tableau import OpenBranch
from verify.search.certify import Evidence, certify, evaluates_true

_LARGEST_SIZE = 8  # of a ground set in a counterexample, where no range is given
_WORK_FOR_A_SIZE = 2 * 10**7


class Decision:
    def __init__(self, entry: Entry, ranges: dict[str, str]) -> None:
        self.entry, self.claim, self.ranges = entry, entry.claim, ranges
        self.domains = read_range(self.claim, ranges)
        self.free_sizes = [p for p in size_parameters(self.claim) if p not in self.domains]
        self.affirmed: dict[str, Any] = {"verdict": "checked" if ranges else "proved", "range": ranges}

    def certificate(self) -> Certificate:
        if self.claim.best is not None and (found := best.extreme(self.claim, self.domains)) is not None:
            return self._with_best_constant(found)
        values = instances.instance(self.entry, self.ranges)
        if values is None:
            with suppress(OpenBranch):
                return certify(self.entry, self._meet, verdict="vacuous", range=self.ranges)
            raise Undecided(NO_INSTANCE)
        if self.claim.best is not None:
            raise Undecided("no constant is best: the side that it multiplies is never positive")
        try:
            return certify(self.entry, self._meet_searched, values=values, **self.affirmed)
        except OpenBranch as error:
            return self._refutation(str(error))

    def _meet(self, name: str, obligation: Term) -> Evidence:
        try:
            holds = evaluates_true(self.entry, obligation)
        except Undefined:
            raise
        except Undecided:
            return self._deduction(obligation)
        if holds:
            return "evaluate"
        if name == "instance":
            raise Undecided("the example breaks an assumption, or lies outside the range")
        raise OpenBranch(f"the {name} evaluates to False")

    def _meet_searched(self, name: str, obligation: Term) -> Evidence:
        """Values that the search found have been evaluated already."""
        searched = name == "instance" and not self.entry.directives("example") and self.claim.parameters
        return "evaluate" if searched and is_evaluable(obligation) else self._meet(name, obligation)

    def _deduction(self, obligation: Term) -> Evidence:
        try:
            return deduce(self.entry, obligation)
        except OpenBranch as error:
            if not error.is_unbounded:
                raise
            from verify.search.automatic.venn import by_regions

            evidence = by_regions(self.entry, obligation)
            if evidence is None:
                raise
            return evidence

    def _refutation(self, obstacle: str) -> Certificate:
        """A counterexample at the smallest size, as far as the sizes are free."""
        searched, exhaustive = _LARGEST_SIZE, True
        for largest, sizes in growing_sizes(self.free_sizes):
            if largest > _LARGEST_SIZE:
                break
            found = None
            try:
                with budget(work=_WORK_FOR_A_SIZE if sizes else float("inf")):
                    found = instances.counterexample_on_regions(self.entry, self.ranges, sizes)
                    if found is None and exhaustive:
                        found = instances.counterexample(self.entry, self.ranges, sizes)
            except LimitError:
                if not sizes:
                    raise
                searched, exhaustive = min(searched, largest - 1), False
                if is_late():
                    break
            if found is not None:
                with suppress(OpenBranch):
                    return certify(self.entry, self._meet, verdict="refuted", values=found)
        if not self.free_sizes:
            raise Undecided(
                f"{obstacle}, and no counterexample was found; fix more parameters, or write a proof"
            )
        names = [parameter.data[0] for parameter in self.free_sizes]
        looked = f"no counterexample was found with {', '.join(names)} up to {searched}, and " * (
            searched >= 0
        )
        raise Undecided(
            f"{looked}nothing automatic covers every size; check some with `--set {names[0]}=2..6`, or write a proof"
        )

    def _with_best_constant(self, found: best.Extreme) -> Certificate:
        def meet(name: str, obligation: Term) -> Evidence:
            if name == "optimal":
                return deduce(
                    self.entry, obligation, lambda b: best.approach(self.entry, self.ranges, found, b)
                )
            if name == "instance" and attaining is not None and is_evaluable(obligation):
                return "evaluate"
            if name == "statement" and found.promising:
                return deduce(self.entry, obligation, promising=found.promising)
            return self._meet(name, obligation)

        attaining = best.attaining(self.claim, self.domains, found)
        values = instances.instance(self.entry, self.ranges) if attaining is None else attaining
        if values is None:
            raise Undecided(NO_INSTANCE)
        header = {
            "best": str(best.constant(self.claim, found)),
            "attained": attaining is not None,
            "values": values,
        }
        try:
            return certify(self.entry, meet, **header, **self.affirmed)
        except OpenBranch:
            raise Undecided(
                "no constant works: the claim fails, or is undefined, where the side that it multiplies is not positive"
            ) from None
