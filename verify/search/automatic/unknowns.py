"""Go through the values of an unknown integer, set or sequence, putting each in its place."""

from abc import abstractmethod
from collections.abc import Sequence

from flint import fmpq

from verify.claimfiles.printing import natural_order
from verify.kernel.calls import apply
from verify.kernel.notation import FALSE, TRUE, for_all, implies, not_
from verify.kernel.terms import Term, listing, make, num, substitute, symbol, var
from verify.kernel.types import INT
from verify.search.automatic.blocks import single
from verify.search.automatic.branch import clause_of
from verify.search.automatic.facts import Fact, by_axiom, by_rule
from verify.search.automatic.splitting import Splitter
from verify.search.automatic.subterms import walk

_FAR = 10**4  # an integer that may lie beyond this counts as unbounded


class Enumerator(Splitter):
    @abstractmethod
    def lemma(self, formula: Term) -> Fact:
        """The fact for a formula that is true by logic and linear arithmetic."""

    def settle(self, term: Term) -> Fact | None:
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
        case = next((c for c in (condition, not_(condition)) if self.support(c) is not None), None)
        if case is None:
            return self.either(condition)
        value = branches[case is not condition]
        equation = self.normal(make("eq", term, value))
        clause = self.normal(implies(case, equation))
        self.activate(case)
        self.pin(
            term, value, equation, [by_rule(equation, [both, *(self.support(case) or [])], lambda _: clause)]
        )
        return self.refute()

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
                return self.settle(component)
        value = listing("seq", [self.pins[entry].value for entry in entries])
        # As the substitution axiom spells it, which depends on the order of the two sides.
        general = self.normal(make("eq", var(1, term.type), var(0, term.type)))
        equation = self.normal(substitute(general, [term, value]))
        if (facts := self.support(equation)) is None:
            return None if self.is_denied(equation) else self.either(not_(equation))
        self.pin(term, value, equation, facts)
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
            return self.either(not_(inside))
        value = symbol("S", term.type)
        never = self.normal(for_all(value, not_(make("eq", term, value)), make("subsets", whole)))
        itself = self.lemma(self.normal(not_(apply(never.args[0], term))))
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
