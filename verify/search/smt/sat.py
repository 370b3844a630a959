"""A clause-learning SAT solver over normal formulas, with linear arithmetic as its theory.

It decides only what a false conjunction needs, so atoms that do not matter stay unassigned. A literal is
twice its formula's index, plus one if negated. Every clause remembers how the kernel can derive it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from verify.kernel.limits import spend
from verify.kernel.notation import not_
from verify.kernel.terms import Term
from verify.kernel.types import INT
from verify.search.builder import Builder
from verify.search.smt.simplex import Conflict, Simplex

Justify = Callable[[Builder], object]  # writes the steps after which a fact holds

_serials = count()
_HOT_NODES = 24


@dataclass(eq=False, slots=True)
class Clause:
    literals: list[int]
    fact: Term | None = None  # to resolve when every literal is false; a derived clause gets it on replay
    justify: Justify | None = None
    linear: Conflict | None = None
    chain: list[tuple[int, "Clause"]] = field(default_factory=list)  # literals implied in turn, and why
    conflict: "Clause | None" = None  # where the chain of a learned clause ends
    propagates: bool = True  # whether resolving `fact` yields the one literal left
    serial: int = field(default_factory=lambda: next(_serials))


class Solver:
    def __init__(self) -> None:
        self.formulas: list[Term] = []
        self.simplex = Simplex()
        self.trail: list[int] = []
        self.roots: dict[int, Clause] = {}  # the derivation of each variable that is settled outright
        self.refutation: Clause | None = None
        self.conflicts = 0
        self.splits: list[int] = []  # literals to decide although no formula needs them
        self._index: dict[Term, int] = {}
        self._truth: list[bool | None] = []  # by literal
        self._level: list[int] = []
        self._reason: list[Clause | None] = []
        self._watches: list[list[Clause]] = []
        self._children: dict[int, list[int]] = {}  # by the literal of a false conjunction, best choice first
        self._levels: list[tuple[int, int, int]] = []  # trail length, simplex trail length, scan position
        self._waiting: list[Clause] = []
        self._hot: list[int] = []
        self._propagated = self._in_theory = self._scanned = 0

    def formula(self, literal: int) -> Term:
        return not_(self.formulas[literal >> 1]) if literal & 1 else self.formulas[literal >> 1]

    def truth(self, formula: Term) -> bool | None:
        negated = formula.op == "not"
        index = self._index.get(formula.args[0] if negated else formula)
        return None if index is None else self._truth[2 * index + negated]

    def assigned(self) -> Iterator[tuple[Term, bool]]:
        """The atoms that have a value."""
        pairs = ((self.formulas[literal >> 1], not literal & 1) for literal in self.trail)
        return ((atom, value) for atom, value in pairs if atom.op != "and")

    def literal(self, formula: Term) -> int:
        if formula.op == "not":
            return self.literal(formula.args[0]) ^ 1
        if formula not in self._index:
            parts = sorted(formula.args, key=_reluctance) if formula.op == "and" else []
            children = [self.literal(part) for part in parts]
            node = 2 * self._index.setdefault(formula, len(self.formulas))
            self.formulas.append(formula)
            self._truth += [None, None]
            self._watches += [[], []]
            self._level.append(0)
            self._reason.append(None)
            if formula.op == "and":
                self._children[node ^ 1] = children
                self._waiting.append(Clause([node, *(child ^ 1 for child in children)], not_(formula)))
                for part, child in zip(parts, children, strict=True):
                    self._waiting.append(Clause([node ^ 1, child], _negative(part), propagates=False))
        return 2 * self._index[formula]

    def add_fact(self, fact: Term, justify: Justify | None = None) -> None:
        self._waiting.append(Clause([self.literal(fact)], _negative(fact), justify, propagates=False))

    def solve(self, conflict_limit: int) -> bool | None:
        """True with an assignment, False with a refutation, None past the limit."""
        self._backtrack(0)
        conflict, waiting, self._waiting = None, self._waiting, []
        for clause in waiting:
            conflict = conflict or self._attach(clause)
        while self.conflicts <= conflict_limit:
            conflict = conflict or self._propagate() or self._check_theory()
            if conflict is None:
                choice = self._choose()
                if choice is None:
                    return True
                self._levels.append((len(self.trail), len(self.simplex.trail), self._scanned))
                self._assign(choice, None)
            elif not any(self._level[literal >> 1] for literal in conflict.literals):
                self.refutation = Clause([], conflict=conflict)
                return False
            else:
                self.conflicts += 1
                spend(1000)
                self._learn(conflict)
                conflict = None
        return None

    def _attach(self, clause: Clause) -> Clause | None:
        literals = clause.literals
        literals.sort(key=lambda literal: self._truth[literal] is False)
        if self._truth[literals[0]] is False:
            return clause
        if len(literals) > 1 and self._truth[literals[1]] is not False:
            self._watches[literals[0]].append(clause)
            self._watches[literals[1]].append(clause)
        elif self._truth[literals[0]] is None:
            self._assign(literals[0], clause)
        return None

    def _assign(self, literal: int, reason: Clause | None) -> None:
        self._truth[literal], self._truth[literal ^ 1] = True, False
        self._level[literal >> 1], self._reason[literal >> 1] = len(self._levels), reason
        self.trail.append(literal)
        if not self._levels and reason:
            self.roots[literal >> 1] = Clause([literal], chain=[(literal, reason)])

    def _propagate(self) -> Clause | None:
        truth = self._truth
        while self._propagated < len(self.trail):
            false = self.trail[self._propagated] ^ 1
            self._propagated += 1
            watching, self._watches[false] = self._watches[false], []
            for position, clause in enumerate(watching):
                literals = clause.literals
                if literals[0] == false:
                    literals[0], literals[1] = literals[1], false
                if not truth[literals[0]]:
                    for i in range(2, len(literals)):
                        if truth[literals[i]] is not False:
                            literals[1], literals[i] = literals[i], false
                            break
                    else:
                        if truth[literals[0]] is False:
                            self._watches[false] += watching[position:]
                            return clause
                        self._assign(literals[0], clause)
                self._watches[literals[1]].append(clause)
        return None

    def _check_theory(self) -> Clause | None:
        conflict = None
        while conflict is None and self._in_theory < len(self.trail):
            literal = self.trail[self._in_theory]
            if self.formulas[literal >> 1].op == "le":
                conflict = self.simplex.require(self.formula(literal))
            self._in_theory += conflict is None
        conflict = conflict or self.simplex.check()
        if conflict is None:
            return None
        return Clause(
            list(dict.fromkeys(self.literal(reason) ^ 1 for _, reason in conflict)), linear=conflict
        )

    def _open_child(self, literal: int) -> int | None:
        """For a false conjunction with no false conjunct yet, the literal that makes one false."""
        choice = None
        for child in self._children.get(literal, ()):
            if self._truth[child] is False:
                return None
            if choice is None and self._truth[child] is None:
                choice = child ^ 1
        return choice

    def _choose(self) -> int | None:
        for literal in self._hot:
            if self._truth[literal] and (choice := self._open_child(literal)) is not None:
                return choice
        while self._scanned < len(self.trail):
            if (choice := self._open_child(self.trail[self._scanned])) is not None:
                return choice
            self._scanned += 1
        return next((literal for literal in self.splits if self._truth[literal] is None), None)

    def _learn(self, conflict: Clause) -> None:
        """Resolve back to the first unique implication point, and jump to where the new clause is unit."""
        level = max(self._level[literal >> 1] for literal in conflict.literals)
        seen: set[int] = set()
        learned: list[int] = []
        chain: list[tuple[int, Clause]] = []
        clause, position, open_count = conflict, len(self.trail), 0
        while True:
            for literal in clause.literals:
                if literal ^ 1 in self._children and literal ^ 1 not in self._hot:
                    self._hot = [literal ^ 1, *self._hot[:_HOT_NODES]]
                if literal >> 1 not in seen and self._level[literal >> 1]:
                    seen.add(literal >> 1)
                    if self._level[literal >> 1] == level:
                        open_count += 1
                    else:
                        learned.append(literal)
            position -= 1
            while self.trail[position] >> 1 not in seen:
                position -= 1
            implied, open_count = self.trail[position], open_count - 1
            reason = self._reason[implied >> 1]
            if not open_count or reason is None:
                break
            chain.append((implied, clause := reason))
        learned.sort(key=lambda literal: -self._level[literal >> 1])
        self._backtrack(self._level[learned[0] >> 1] if learned else 0)
        lesson = Clause([implied ^ 1, *learned], chain=chain[::-1], conflict=conflict)
        if learned:
            self._watches[implied ^ 1].append(lesson)
            self._watches[learned[0]].append(lesson)
        self._assign(implied ^ 1, lesson)

    def _backtrack(self, level: int) -> None:
        if level < len(self._levels):
            length, bounds, self._scanned = self._levels[level]
            for literal in self.trail[length:]:
                self._truth[literal] = self._truth[literal ^ 1] = None
            del self.trail[length:], self._levels[level:]
            self.simplex.undo(bounds)
            self._propagated = self._in_theory = length


def _negative(formula: Term) -> Term:
    return formula if formula.op == "not" else not_(formula)


def _reluctance(conjunct: Term) -> tuple[int, int]:
    """Falsify first the conjunct whose failure says the most: it is the likely conclusion of the clause."""
    atom = conjunct.args[0] if conjunct.op == "not" else conjunct
    if atom.op == "and":
        rank = 0 if atom is not conjunct else 3
    elif atom.op == "all":
        rank = 3 if atom is not conjunct else 4
    else:
        rank = 1 if atom.op == "le" and atom.args[1].type != INT else 2
    return rank, -atom.depth
