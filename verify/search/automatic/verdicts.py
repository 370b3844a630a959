"""Which verdict to try for a claim, in which order, and what to say when none can be reached."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from verify.claimfiles.loading import Entry
from verify.kernel.certificate import Certificate
from verify.kernel.errors import LimitError, Undecided, Undefined
from verify.kernel.limits import budget
from verify.kernel.notation import and_, conjuncts, not_
from verify.kernel.obligations import Terms, read_range
from verify.kernel.terms import Term, num
from verify.search.automatic import NO_INSTANCE, best, find_instance, instances
from verify.search.automatic.assumptions import opened_cases
from verify.search.automatic.cases import each_case, region_cases, set_parameters, size_parameters
from verify.search.automatic.clock import is_late
from verify.search.automatic.counterexamples import Counterexamples
from verify.search.automatic.deduce import deduce
from verify.search.automatic.models import Texts
from verify.search.automatic.splitting import TooManyCases
from verify.search.automatic.subterms import GROUND, is_evaluable
from verify.search.automatic.tableau import PLAIN, OpenBranch
from verify.search.certify import Evidence, certify, evaluates_true

_EXTRA_WORK = 5 * 10**7  # for an attempt that the verdict may not need
_REGIONS = 8
_CASES_FOR_SETS = 2000  # after which their regions are tried


class _Refuted(Exception):
    """The search for a proof has met a counterexample, which is the argument."""


def _by_regions(entry: Entry, obligation: Term) -> Evidence | None:
    from verify.search.automatic.venn import by_regions

    return by_regions(entry, obligation)


class Decision:
    def __init__(self, entry: Entry, ranges: dict[str, str]) -> None:
        self.entry, self.claim, self.ranges = entry, entry.claim, ranges
        self.domains = read_range(self.claim, ranges)
        self.affirmed: dict[str, Any] = {"verdict": "checked" if ranges else "proved", "range": ranges}

    def certificate(self) -> Certificate:
        if self.claim.best is not None and (found := best.extreme(self.claim, self._cases())) is not None:
            return self._with_best_constant(found)
        values = instances.instance(self.entry, self.ranges)
        if values is None:
            with suppress(OpenBranch, _Refuted):
                return certify(self.entry, self._least_conflict, verdict="vacuous", range=self.ranges)
            raise Undecided(NO_INSTANCE)
        if self.claim.best is not None:
            raise Undecided("no constant is best: the side that it multiplies is never positive")
        try:
            return certify(self.entry, self._meet_searched, values=values, **self.affirmed)
        except OpenBranch as error:
            return self._after_failure(error, values)
        except _Refuted as refuted:
            return certify(self.entry, self._meet, verdict="refuted", values=refuted.args[0])

    def _cases(self) -> Iterable[Terms]:
        """Where a best constant is sought: for a few sets on a ground set of any size, on their regions."""
        sizes = [] if self.domains else size_parameters(self.claim)
        counts = range(_REGIONS + 1) if len(sizes) == 1 else ()
        on_regions = [case for n in counts for case in region_cases(self.claim, n, {sizes[0]: num(n)})]
        return on_regions or each_case(self.domains, {})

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
        raise OpenBranch(PLAIN)

    def _meet_searched(self, name: str, obligation: Term) -> Evidence:
        """Values that the search found have been evaluated already."""
        searched = name == "instance" and not self.entry.directives("example") and self.claim.parameters
        return "evaluate" if searched and is_evaluable(obligation) else self._meet(name, obligation)

    def _deduction(self, obligation: Term) -> Evidence:
        """Venn regions serve where the sets have no finite range, or too many values to go through."""
        has_sets = sum(p not in self.domains for p in set_parameters(self.claim)) > 1
        try:
            return deduce(self.entry, obligation, most_cases=_CASES_FOR_SETS if has_sets else float("inf"))
        except OpenBranch as error:
            if error.is_unbounded and (evidence := _by_regions(self.entry, obligation)):
                return evidence
            raise
        except TooManyCases:
            pass
        if evidence := _by_regions(self.entry, obligation):
            return evidence
        if self.claim.best is None and (found := Counterexamples(self.entry, self.ranges).on_few_elements()):
            raise _Refuted(found)
        return deduce(self.entry, obligation)

    def _least_conflict(self, name: str, obligation: Term) -> Evidence:
        """A contradiction that does without each assumption in turn, where it can."""
        evidence, assumptions = self._meet(name, obligation), self.claim.assumptions
        if isinstance(evidence, str) or not evidence["unroll"]:
            return evidence
        cases = list(
            filter(
                None, opened_cases(GROUND, self.claim, not_(and_(*assumptions)), self.domains, assumptions)
            )
        )
        ignored: list[Term] = []
        for i in reversed(range(len(assumptions))):
            fewer = [*ignored, *(part for case in cases for part in conjuncts(case.formulas[i]))]
            with suppress(Undecided, LimitError), budget(work=_EXTRA_WORK):
                evidence, ignored = deduce(self.entry, obligation, ignored=fewer), fewer
        return evidence

    def _after_failure(self, obstacle: OpenBranch, values: Texts) -> Certificate:
        """A counterexample at the smallest size; failing that, the automation behind proofs from hints."""
        search = Counterexamples(self.entry, self.ranges)
        for found in search.smallest_first(thoroughly=obstacle.is_plain):
            with suppress(OpenBranch):
                return certify(self.entry, self._meet, verdict="refuted", values=found)
        if not self.ranges and not self.entry.directives("check") and not is_late():
            from verify.search.hints.proof import prove_from_hints

            def meet(name: str, owed: Term) -> Evidence:
                return (
                    self._meet_searched(name, owed)
                    if name == "instance"
                    else prove_from_hints(self.entry, owed)
                )

            with suppress(Undecided, LimitError), budget(work=_EXTRA_WORK):
                return certify(self.entry, meet, values=values, **self.affirmed)
        if not search.sizes:
            raise Undecided(f"{obstacle}, and no counterexample was found; use --set, or write a proof")
        names = [parameter.data[0] for parameter in search.sizes]
        looked = f"no counterexample was found with {', '.join(names)} up to {search.reached}, and "
        advice = f"check some with `--set {names[0]}=2..6`, or write a proof"
        raise Undecided(f"{looked * (search.reached >= 0)}nothing automatic covers every value; {advice}")

    def _with_best_constant(self, found: best.Extreme) -> Certificate:
        """A constant that the limit point meets is attained; any other is first taken not to be."""
        try:
            if found.inner is not None:
                with suppress(OpenBranch):
                    return self._at_best_constant(found, None)
            return self._at_best_constant(found, best.attaining(self.claim, self.domains, found))
        except OpenBranch as error:
            if error.is_plain:
                raise Undecided(
                    "no constant works: the claim fails or is undefined where its factor is not positive"
                ) from None
            raise Undecided(
                f"{best.constant(self.claim, found)} may be best, but {error}; use --set"
            ) from None

    def _at_best_constant(self, found: best.Extreme, attaining: Texts | None) -> Certificate:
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

        values = find_instance(self.entry, self.ranges) if attaining is None else attaining
        header = {"best": str(best.constant(self.claim, found)), "attained": attaining is not None}
        return certify(self.entry, meet, values=values, **header, **self.affirmed)
