"""The search for a refutation: solve the linear program, and make the case distinction that it ignores.

A refutation that does not rest on the last supposition closes the branch above it as well.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.errors import Undecided
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import FALSE, TRUE, apply, for_all, implies, not_
from verify.kernel.terms import Term, listing, make, num, substitute, symbol, var
from verify.kernel.types import INT
from verify.search.automatic.blocks import single
from verify.search.automatic.branch import Branch, Clause, clause_of
from verify.search.automatic.facts import Fact, by_axiom, by_rule, discharged
from verify.search.automatic.meanings import add_meaning
from verify.search.automatic.products import live_rows, refute_by_products, scalars
from verify.search.automatic.subterms import is_inequality, natural_order, obstacles, walk

_FAR = 10**4  # an integer that may lie beyond this counts as unbounded
_MOST_GUESSES = 7  # values tried on one branch for unknowns that have infinitely many
_SHORT_CLAUSE = 4
_SLACK = 1e-6
_UNBOUNDED = "an unknown set or integer in it has no finite range"


class OpenBranch(Undecided):
    """A branch that nothing closes; the message says what stood in the way."""

    @property
    def is_unbounded(self) -> bool:
        return str(self) == _UNBOUNDED


class Tableau(Branch):
    degrees: tuple[int, ...] = (1, 2, 3)  # of the polynomial multipliers that are tried
    large_sets_first = False

    def __init__(self, normal: Normalizer, use_lemmas: bool = True) -> None:
        super().__init__(normal)
        self._use_lemmas = use_lemmas
        self._lemmas: dict[Term, Fact] = {}
        self.guesses = 0

    def explain(self, atom: Term) -> None:
        add_meaning(self, atom, self._lemma if self._use_lemmas else None)

    def _lemma(self, formula: Term) -> Fact:
        """The fact for a formula that is true by logic and linear arithmetic."""
        if formula not in self._lemmas:
            self._lemmas[formula] = Tableau(self.normal, use_lemmas=False).case(not_(formula))
        return self._lemmas[formula]

    def refute(self) -> Fact:
        """A refutation of the branch. Raises OpenBranch where the search ends without one."""
        if (refutation := self.saturate() or self.relaxation.refute()) is not None:
            return refutation
        pending = list(dict.fromkeys(t for f in self.blocked if f not in self.retired for t in obstacles(f)))
        for term in pending:
            if term not in self.pins and (refutation := self._settle(term)) is not None:
                return refutation
        if (clause := self._worst_clause(bool(pending))) is not None:
            return self.split(clause)
        return self._finish([term for term in pending if term not in self.pins])

    def case(self, formula: Term, enter: Callable[[Fact], None] | None = None) -> Fact:
        """Refute a supposition: the result is its negation, or a refutation that did not need it."""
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
            return max(0.0, (2 * _SLACK if strict else -_SLACK) - self.relaxation.value(form))
        if formula.op == "and":
            return sum(map(self._shortfall, formula.args))
        if formula.op == "not" and formula.args[0].op == "and":
            return min((self._shortfall(not_(part)) for part in formula.args[0].args), default=1.0)
        return 0.0 if formula in self.known else 1.0

    def _worst_clause(self, has_obstacles: bool) -> Clause | None:
        """A violated clause with few alternatives; before that, one that may bound an integer."""

        def urgency(entry: tuple[Clause, list[Term]]) -> tuple[bool, bool, int, float]:
            clause, options = entry
            discrete = has_obstacles and all(leaf.type == INT for leaf in clause.source.free)
            shortfall = min(map(self._shortfall, options))
            return not discrete, shortfall == 0, len(options), -shortfall

        found = min(self.open_clauses(), key=urgency, default=None)
        return None if found is None else found[0]

    # Unknown sets and integers

    def _settle(self, term: Term) -> Fact | None:
        """Go through the values of a term, if it has finitely many."""
        if term.op == "ite":
            return self._settle_conditional(term)
        if term.type == INT:
            self.explain_once(term)
            if self.saturate() is not None or (self.relaxation.refute()) is not None:
                return self.refute()
            bounded = not any(
                self.relaxation.allows(single({(term,): fmpq(s), (): fmpq(-_FAR)}, False)) for s in (1, -1)
            )
            return self.try_value(term, self.nearest(term)) if bounded else None
        if term.type[0] == "Seq":
            return self._settle_sequence(term)
        members = self._possible_members(term)
        return None if members is None else self.settle_set(term, members)

    def _settle_conditional(self, term: Term) -> Fact:
        condition, *branches = term.args
        both = by_axiom(self.normal, "conditional", [term.type], *term.args)
        for case, value in zip((condition, not_(condition)), branches, strict=True):
            if (facts := self.support(case)) is not None:
                equation, clause = (
                    self.normal(make("eq", term, value)),
                    self.normal(implies(case, make("eq", term, value))),
                )
                self.activate(case)
                self.pin(term, value, equation, [by_rule(equation, [both, *facts], lambda _: clause)])
                return self.refute()
        return self._either(condition)

    def components(self, sequence: Term) -> list[Term]:
        """The length of a sequence and, once that has a value, its entries."""
        length = make("length", sequence)
        count = self.pins[length].value.data if length in self.pins else 0
        return [length, *(make("index", sequence, num(i)) for i in range(count))]

    def _settle_sequence(self, term: Term) -> Fact | None:
        length, *entries = self.components(term)
        if length not in self.atoms:
            self.atoms[length] = None
            self.add(by_axiom(self.normal, "length_nonnegative", [term.type[1]], term))
        for component in (length, *entries):
            if component not in self.pins:
                return self._settle(component)
        value = listing("seq", [self.pins[entry].value for entry in entries])
        # As the substitution axiom spells it, which depends on the order of the two sides.
        general = self.normal(make("eq", var(1, term.type), var(0, term.type)))
        equation = self.normal(substitute(general, [term, value]))
        if (facts := self.support(equation)) is None:
            return None if self.is_denied(equation) else self._either(not_(equation))
        self.pin(term, value, equation, facts)
        return self.refute()

    def _either(self, formula: Term, enter: Callable[[Fact], None] | None = None) -> Fact:
        """Refute the branch where a formula holds, and then go on where it fails."""
        result = self.case(formula, enter)
        if result.formula is FALSE:
            return result
        self.add(result)
        return self.refute()

    def _possible_members(self, term: Term) -> list[Term] | None:
        """Literals that seem to include all the members of an unknown set."""
        listed = self.candidates(term)
        if listed is not None:
            return listed if all(member.literal for member in listed) else None
        for universal in self.waiting:
            f, *domain = universal.args
            if universal not in self.retired and domain == [term] and not f.free:
                members = self._solutions(f)
                if members is not None:
                    return members
        return None

    def _solutions(self, predicate: Term) -> list[Term] | None:
        """The integers that satisfy a closed predicate, if they lie among the numbers that it mentions."""
        reach = 1 + max((int(abs(t.data)) for t in walk(predicate) if t.op == "num"), default=0)
        if predicate.data[1] != INT or reach > _FAR:
            return None
        found = [x for x in range(-reach - 1, reach + 2) if self.normal(apply(predicate, num(x))) is TRUE]
        return None if found and max(map(abs, found)) > reach else list(map(num, found))

    def settle_set(self, term: Term, members: Sequence[Term]) -> Fact | None:
        """A case for each subset of the members."""
        whole = self.normal(listing("set", sorted(members, key=natural_order), term.type[1]))
        inside = self.normal(make("subset", term, whole))
        if (facts := self.support(inside)) is None:
            if self.is_denied(inside):
                return None
            return self._either(not_(inside))
        value = symbol("S", term.type)
        never = self.normal(for_all(value, not_(make("eq", term, value)), make("subsets", whole)))
        itself = self._lemma(self.normal(not_(apply(never.args[0], term))))
        some = by_rule(not_(never), [*facts, itself], lambda builder: builder.instantiate(never, term))
        clause = self.expansion(never, some)
        values = {self.normal(not_(apply(never.args[0], v))): v for v in self.candidates(never.args[1]) or []}

        def enter(equation: Fact) -> None:
            self.add(equation, active=self.candidates(term) is not None)
            self.pin(term, values[equation.formula], equation.formula, [equation])

        return self.split(clause, enter)

    def nearest(self, term: Term) -> Term:
        return num(round(self.relaxation.value({(term,): fmpq(1)})))

    def try_value(self, term: Term, value: Term, pinning: bool = True) -> Fact:
        """The cases that a number equals a value, lies below it, and lies above it."""
        equation = self.normal(make("eq", term, value))

        def enter(*facts: Fact) -> None:
            for fact in facts:
                self.add(fact)
            self.activate(equation)
            if pinning:
                self.pin(term, value, equation, list(facts))

        if (facts := self.support(equation)) is not None:
            enter(*facts)
            return self.refute()
        if not self.is_denied(equation):
            result = self.case(equation, enter)
            if result.formula is FALSE:
                return result
            self.add(result, active=False)
        return self.conflict or self.split(clause_of(not_(equation), self.denial(equation)[0]))

    # A branch on which every clause is satisfied

    def _finish(self, unbounded: list[Term]) -> Fact:
        if unbounded:
            return self.unbounded(unbounded[0])
        if factors := scalars(self):
            return self._nonlinear(factors[0])
        for rows in live_rows(self):
            for monomial in rows.block.monomials:
                if len(monomial) == 1 and monomial[0].type == INT and self.must_fix(monomial[0]):
                    return self.guess(monomial[0], self.nearest(monomial[0]), pinning=False)
        return self.leaf()

    def must_fix(self, integer: Term) -> bool:
        value = self.relaxation.value({(integer,): fmpq(1)})
        return abs(value - round(value)) > _SLACK

    def guess(self, term: Term, value: Term, pinning: bool = True) -> Fact:
        """Try one of infinitely many values."""
        if self.guesses >= _MOST_GUESSES * (1 if pinning else 30):
            return self.stuck("it is not linear, and polynomial multipliers of low degree do not prove it")
        self.guesses += 1
        try:
            return self.try_value(term, value, pinning)
        finally:
            self.guesses -= 1

    def _nonlinear(self, scalar: Term) -> Fact:
        for degree in self.degrees:
            with suppress(Undecided):
                if (refutation := refute_by_products(self, degree)) is not None:
                    return refutation
        return self.guess(scalar, num(self._trial_value(scalar)))

    def _trial_value(self, scalar: Term) -> fmpq:
        """An end of the scalar's interval, or else its middle."""
        lows, highs = [], []
        for rows in self.relaxation.stack:
            if set(rows.block.monomials) - {()} == {(scalar,)}:
                form: poly.Polynomial = rows.block.polynomial(0)
                end, strict = -form.get((), fmpq(0)) / form[scalar,], bool(rows.block.matrix.strict[0])
                if form[scalar,] > 0:
                    lows.append((end, strict))
                else:
                    highs.append((-end, strict))
        ends = [(sign * max(found)[0], max(found)[1]) for sign, found in ((1, lows), (-1, highs)) if found]
        for end, strict in ends:
            if not strict:
                return end
        if len(ends) == 2:
            return (ends[0][0] + ends[1][0]) / 2
        return ends[0][0] + (1 if lows else -1) * max(abs(ends[0][0]), fmpq(1)) if ends else fmpq(0)

    def unbounded(self, term: Term) -> Fact:
        return self.stuck(_UNBOUNDED)

    def leaf(self) -> Fact:
        if self.relaxation.is_delicate and (refutation := self.relaxation.refute_exactly()) is not None:
            return refutation
        if any(universal not in self.retired for universal in self.waiting):
            return self.stuck(_UNBOUNDED)
        return self.stuck("linear reasoning leaves a case open")

    def stuck(self, reason: str) -> Fact:
        raise OpenBranch(reason)
