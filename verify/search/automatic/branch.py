"""One branch of the search: its facts, taken apart until only inequalities and clauses are left."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from verify.claimfiles.printing import natural_order
from verify.kernel import rules
from verify.kernel.calls import apply
from verify.kernel.limits import spend
from verify.kernel.normalize import Normalizer, conjoin
from verify.kernel.notation import FALSE, TRUE, and_, conjuncts, not_
from verify.kernel.terms import Term, substitute
from verify.search.automatic.blocks import Block, single
from verify.search.automatic.facts import Fact, axiom, by_rule, clash, discharged, instantiated
from verify.search.automatic.families import Family, family_of
from verify.search.automatic.relaxation import Relaxation, Rows
from verify.search.automatic.subterms import abstraction, contains, is_clause, is_inequality, obstacles
from verify.search.builder import instance, opening_witnesses


@dataclass(frozen=True, eq=False)
class Clause:
    """One of the alternatives holds. `fact` says so; `source` is the formula that it spells out."""

    source: Term
    fact: Fact
    formula: Term
    alternatives: tuple[Term, ...]


def clause_of(formula: Term, fact: Fact) -> Clause:
    return Clause(formula, fact, formula, tuple(map(not_, conjuncts(not_(formula)))))


@dataclass(frozen=True, eq=False)
class Pin:
    """A term that has been given a value, which takes its place in every fact."""

    value: Term
    equation: Term
    facts: tuple[Fact, ...]


@cache
def _block(inequality: Term) -> Block:
    return single(*rules.inequality(inequality))


class Branch(ABC):
    def __init__(self, normal: Normalizer) -> None:
        self.normal = normal
        self.level = 0
        self.conflict: Fact | None = None
        self.relaxation = Relaxation()
        self.known: dict[Term, Fact] = {}  # never a conjunction
        self.active: dict[Term, Fact] = {}  # those that a model must be made to satisfy; they imply the rest
        self.retired: dict[Term, None] = {}  # those that a pin has rewritten
        self.clauses: list[Clause] = []
        self.blocked: dict[Term, None] = {}  # formulas with obstacles
        self.waiting: dict[Term, Fact] = {}  # universals whose instances cannot be listed
        self.pins: dict[Term, Pin] = {}
        self.atoms: dict[Term, None] = {}  # those whose meaning has been added
        self.ignored: set[Term] = set()  # facts to do without
        self.suppositions: list[Fact] = []
        self._queue: deque[Term] = deque()
        self.family = cache(family_of)

    @abstractmethod
    def explain(self, atom: Term) -> None:
        """Add what an operation means, when it first occurs in an inequality."""

    @contextmanager
    def supposing(self, formula: Term) -> Iterator[Fact]:
        """Everything that the block adds is dropped after it."""
        tables: list[dict[Term, Any]] = [self.known, self.active, self.retired, self.blocked]
        tables += [self.waiting, self.pins, self.atoms]
        sizes, clauses, rows = list(map(len, tables)), len(self.clauses), len(self.relaxation.stack)
        self.level += 1
        self.suppositions.append(Fact(formula, level=self.level))
        try:
            yield self.suppositions[-1]
        finally:
            for table, size in zip(tables, sizes, strict=True):
                while len(table) > size:
                    table.popitem()
            del self.clauses[clauses:]
            self.relaxation.truncate(rows)
            self.suppositions.pop()
            self._queue.clear()
            self.level, self.conflict = self.level - 1, None

    def support(self, formula: Term) -> list[Fact] | None:
        """The facts by which a normal formula holds, if it does."""
        parts = conjuncts(formula)
        return [self.known[part] for part in parts] if all(part in self.known for part in parts) else None

    def is_denied(self, formula: Term) -> bool:
        if formula is FALSE or not_(formula) in self.known:
            return True
        return any(self.support(not_(part)) is not None for part in conjuncts(formula))

    def denial(self, formula: Term) -> list[Fact]:
        """The facts by which the negation of a denied formula holds."""
        if (facts := self.support(not_(formula))) is not None:
            return facts
        part, facts = next((p, f) for p in conjuncts(formula) if (f := self.support(not_(p))) is not None)
        supposition = Fact(formula, level=self.level + 1)
        return [discharged(supposition, clash(part, [supposition, *facts]))]

    def add(self, fact: Fact, active: bool = True) -> None:
        for part in conjuncts(fact.formula):
            if self.conflict is not None:
                return
            if part in self.ignored:
                continue
            if part not in self.known:
                self.known[part] = fact
                if (opposite := self.support(not_(part))) is not None:
                    self.conflict = fact if part is FALSE else clash(part, [fact, *opposite])
            if active and part not in self.active:
                self.active[part] = self.known[part]
                self._queue.append(part)

    def add_row(self, formula: Term, fact: Fact) -> None:
        self.relaxation.stack.append(Rows(formula, _block(formula), lambda _: (formula, fact)))

    def saturate(self) -> Fact | None:
        """Draw every conclusion that needs no case distinction. Returns a refutation if one turns up."""
        while self.conflict is None:
            if not self._queue and not self._propagate():
                break
            while self._queue and self.conflict is None:
                spend(50)
                self._take_apart(self._queue.popleft())
        return self.conflict

    def open_clauses(self) -> Iterator[tuple[Clause, list[Term]]]:
        """The clauses that no active fact satisfies, each with its alternatives that are not denied."""
        spend(20 * len(self.clauses))
        for clause in list(self.clauses):
            if clause.source not in self.retired and not any(map(self._is_active, clause.alternatives)):
                yield clause, [option for option in clause.alternatives if not self.is_denied(option)]

    def _is_active(self, formula: Term) -> bool:
        return formula in self.active or (formula.op == "and" and all(p in self.active for p in formula.args))

    def exhausted(self, clause: Clause) -> Fact:
        """The refutation of a clause whose alternatives are all denied."""
        denials = [fact for option in clause.alternatives for fact in self.denial(option)]
        return clash(clause.formula, [clause.fact, *denials])

    def _propagate(self) -> bool:
        progress = False
        for clause, options in self.open_clauses():
            if self.conflict is not None:
                break
            held = next((option for option in options if self.support(option) is not None), None)
            if held is not None:
                self.activate(held)
            elif not options:
                self.conflict = self.exhausted(clause)
            elif len(options) == 1:
                self.add(self._last_option(clause, options[0]))
            else:
                continue
            progress = True
        return progress

    def activate(self, formula: Term) -> None:
        for part in conjuncts(formula):
            if part not in self.active:
                self.active[part] = self.known[part]
                self._queue.append(part)

    def _last_option(self, clause: Clause, option: Term) -> Fact:
        denials = [
            fact for other in clause.alternatives if other is not option for fact in self.denial(other)
        ]
        return by_rule(option, [clause.fact, *denials], lambda _: clause.formula)

    def pin(self, term: Term, value: Term, equation: Term, facts: list[Fact]) -> None:
        """Put a value in place of a term, by an equation that the facts give."""
        self.pins[term] = Pin(value, equation, tuple(facts))
        satisfied = [c.source for c in self.clauses if any(map(self._is_active, c.alternatives))]
        self.retired |= dict.fromkeys(satisfied)
        for formula in [f for f in self.active if f not in self.retired and f not in self._queue]:
            self._rewritten(formula, term)

    def _rewritten(self, formula: Term, term: Term) -> bool:
        pin = self.pins[term]
        if not contains(formula, term) or formula in conjuncts(pin.equation):
            return False
        predicate, rule = abstraction(formula, term), axiom(self.normal, "substitution", term.type)
        self.retired[formula] = None
        self.add(
            by_rule(
                self.normal(apply(predicate, pin.value)),
                [rule, *pin.facts, self.known[formula]],
                lambda builder: builder.instantiate(rule.formula, predicate, term, pin.value),
            )
        )
        return True

    def _take_apart(self, formula: Term) -> None:
        if formula in self.retired or any(self._rewritten(formula, term) for term in self.pins):
            return
        fact, inner = self.known[formula], formula.args[0] if formula.op == "not" else formula
        if formula.op == "all" and self._universal(formula, fact):
            return
        if obstacles(formula):
            self.blocked[formula] = None
        if is_inequality(formula):
            self.add_row(formula, fact)
            self._explain_atoms(_block(formula))
        elif is_clause(formula):
            self.clauses.append(clause_of(formula, fact))
        elif formula.op == "not" and inner.op == "all":
            self._failed_universal(inner, fact)
        elif formula.op == "in":
            for universal in list(self.waiting):
                self._match(universal, formula)

    def _match(self, universal: Term, membership: Term) -> None:
        """Instantiate a universal over an unknown set at a known member."""
        if universal.args[1:] == membership.args[1:] and universal not in self.retired:
            self.add(instantiated(self.normal, universal, self.known[universal], membership.args[0]))

    def _explain_atoms(self, block: Block) -> None:
        for monomial in block.monomials:
            for atom in monomial:
                if atom.op != "app":
                    self.explain_once(atom)

    def explain_once(self, atom: Term) -> None:
        if atom not in self.atoms and not obstacles(atom, True):
            self.atoms[atom] = None
            self.explain(atom)

    def _universal(self, formula: Term, fact: Fact) -> bool:
        """Whether its instances have taken the place of a universal."""
        if not obstacles(formula) and (family := self.family(formula)) is not None:
            rows = Rows(formula, family.block, cache(lambda row: self._row(formula, fact, family, row)))
            self.relaxation.stack.append(rows)
            self._explain_atoms(family.block)
            return True
        members = self.candidates(formula.args[1]) if len(formula.args) == 2 else None
        if members is None:
            self.waiting[formula] = fact
            for membership in [f for f in self.active if f.op == "in" and f not in self.retired]:
                self._match(formula, membership)
            return False
        self.retired[formula] = None
        for member in members:
            self.add(instantiated(self.normal, formula, fact, member))
        return True

    def _row(self, universal: Term, fact: Fact, family: Family, row: int) -> tuple[Term, Fact]:
        values = family.values(row)
        found = instantiated(self.normal, universal, fact, *values)
        if family.is_single:
            return found.formula, found
        return self.normal(substitute(family.part(row), values)), found

    def candidates(self, domain: Term) -> list[Term] | None:
        """Terms among which are all the members of a set."""
        if not domain.free:
            return sorted(self.normal.members(domain), key=natural_order)
        match domain.op, domain.args:
            case "set", members:
                return list(members)
            case ("filter", [_, inner]) | ("diff", [inner, _]):
                return self.candidates(inner)
            case "image", [f, inner] if (found := self.candidates(inner)) is not None:
                return list(dict.fromkeys(self.normal(apply(f, member)) for member in found))
            case "inter", parts:
                return next((found for part in parts if (found := self.candidates(part)) is not None), None)
            case ("union", parts) | ("ite", [_, *parts]):
                return self._joined(list(parts))
            case "flatten", [family] if (found := self.candidates(family)) is not None:
                return self._joined(found)
        return None

    def _joined(self, sets: list[Term]) -> list[Term] | None:
        lists = [self.candidates(part) for part in sets]
        return None if None in lists else list(dict.fromkeys(x for found in lists for x in found or []))

    def _failed_universal(self, universal: Term, fact: Fact) -> None:
        if len(universal.args) == 2 and not universal.args[1].free:
            self.clauses.append(self.expansion(universal, fact))
            return
        witnesses = opening_witnesses(universal)
        guard, body = instance(universal, *witnesses)
        self.retired[not_(universal)] = None
        formula = self.normal(and_(guard, not_(body)))
        self.add(by_rule(formula, [fact], lambda builder: builder.obtain(universal, len(witnesses))))

    def expansion(self, universal: Term, fact: Fact) -> Clause:
        """The clause that a failed universal over a closed set fails at one of its members."""
        members = self.candidates(universal.args[1]) or []
        instances = [self.normal(substitute(universal.args[0].args[0], [member])) for member in members]
        formula = not_(conjoin(instances))
        expansion = by_rule(formula, [fact], lambda builder: builder.on("expand", universal))
        options = [not_(instance) for instance in instances if instance is not TRUE]
        return Clause(not_(universal), expansion, formula, tuple(dict.fromkeys(options)))
