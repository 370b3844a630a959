"""Case distinctions. A refutation that does not rest on the last supposition closes its parent too."""

from abc import abstractmethod
from collections.abc import Callable

from verify.kernel import rules
from verify.kernel.errors import LimitError
from verify.kernel.notation import FALSE, not_
from verify.kernel.terms import Term
from verify.kernel.types import INT
from verify.search.automatic.branch import Branch, Clause
from verify.search.automatic.facts import Fact, discharged
from verify.search.automatic.subterms import is_clause, is_inequality

SLACK = 1e-6
_SHORT_CLAUSE = 4


class TooManyCases(LimitError):
    """Cases are counted, and not timed, so that every machine makes the same choice."""


class Splitter(Branch):
    large_sets_first = False
    cases_left = float("inf")

    @abstractmethod
    def refute(self) -> Fact:
        """A refutation of the branch."""

    def case(self, formula: Term, enter: Callable[[Fact], None] | None = None) -> Fact:
        """Refute a supposition: the result is its negation, or a refutation that did not need it."""
        self.cases_left -= 1
        if self.cases_left < 0:
            raise TooManyCases("past the limit on cases")
        with self.supposing(formula) as supposition:
            (enter or self.add)(supposition)
            refutation = self.refute()
        return refutation if refutation.level < supposition.level else discharged(supposition, refutation)

    def split(self, clause: Clause, enter: Callable[[Fact], None] | None = None) -> Fact:
        """Refute each alternative of a clause in turn."""
        options = list(clause.alternatives)
        short = len(options) <= _SHORT_CLAUSE
        if short and enter is None:
            options.sort(key=self._shortfall)
        elif enter is not None and self.large_sets_first:
            options.reverse()
        for option in options:
            if self.is_denied(option):
                continue
            result = self.case(option, enter)
            if result.formula is FALSE:
                return result
            self.add(result, active=False)
            if self.conflict is not None:
                return self.conflict
            if short and is_inequality(option):
                self.add_row(result.formula, result)
        return self.exhausted(clause)

    def _shortfall(self, formula: Term) -> float:
        """How far the last solution is from satisfying a formula; 0 if it does."""
        if is_inequality(formula):
            form, strict = rules.inequality(formula)
            return max(0.0, (2 * SLACK if strict else -SLACK) - self.relaxation.value(form))
        if formula.op == "and":
            return sum(map(self._shortfall, formula.args))
        if is_clause(formula):
            return min((self._shortfall(not_(part)) for part in formula.args[0].args), default=1.0)
        return 0.0 if formula in self.known else 1.0

    def worst_clause(self, has_obstacles: bool) -> Clause | None:
        """A violated clause with few alternatives; before that, one that may bound an integer."""

        def urgency(entry: tuple[Clause, list[Term]]) -> tuple[bool, bool, int, float]:
            clause, options = entry
            discrete = has_obstacles and all(leaf.type == INT for leaf in clause.source.free)
            shortfall = min(map(self._shortfall, options))
            return not discrete, shortfall == 0, len(options), -shortfall

        found = min(self.open_clauses(), key=urgency, default=None)
        return None if found is None else found[0]

    def either(self, formula: Term, enter: Callable[[Fact], None] | None = None) -> Fact:
        """Refute the branch where a formula holds, and then go on where it fails."""
        result = self.case(formula, enter)
        if result.formula is FALSE:
            return result
        self.add(result)
        return self.refute()
