"""The solver's assignment, read as values of terms. Two terms of one value may have to be equal."""

from collections import defaultdict
from collections.abc import Hashable

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.terms import Term, make
from verify.kernel.types import BOOL, REAL, VARIABLES, Type, fits
from verify.search.smt.problem import Problem, closed_subterms


class Model:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        assigned = list(problem.solver.assigned())
        self.terms = list(dict.fromkeys(term for atom, _ in assigned for term in closed_subterms(atom)))
        self.equal: dict[Term, list[Term]] = defaultdict(list)  # neighbours by a true `eq`
        self._probes: dict[Type, dict[Term, None]] = defaultdict(dict)  # elements that tell sets apart
        self._members: dict[Term, list[Term]] = defaultdict(list)
        self._values: dict[Term, Hashable] = {}
        self._unconstrained: dict[poly.Monomial, int] = {}
        for atom, holds in assigned:
            if atom.op == "eq" and holds:
                self.equal[atom.args[0]].append(atom.args[1])
                self.equal[atom.args[1]].append(atom.args[0])
            elif atom.op == "in" and holds:
                self._members[atom.args[1]].append(atom.args[0])
            elif atom.op == "all" and not holds:
                self._probe(rules.witness(atom))
        for term in self.terms:
            for element in (
                term.args[:1] if term.op == "in" else term.args if term.op in ("set", "range") else ()
            ):
                self._probe(element)

    def _probe(self, element: Term) -> None:
        self._probes[element.type][element] = None

    def value(self, term: Term) -> Hashable:
        """All sequences get one value, so any two may be equal."""
        if term not in self._values:
            self._values[term] = self._compute(term)
        return self._values[term]

    def _compute(self, term: Term) -> Hashable:
        if fits(term.type, REAL):
            number = self.number(term)
            return int(number.p), int(number.q)
        if term.type == BOOL:
            return self._truth(term)
        if term.type in VARIABLES:
            return min(member.order() for member in self.paths_from(term))
        if term.type[0] == "Set":
            return tuple(
                self.value(self._problem.normal(make("in", x, term))) for x in self._probes[term.type[1]]
            )
        return None

    def number(self, term: Term) -> fmpq:
        simplex, total = self._problem.solver.simplex, fmpq(0)
        for monomial, coefficient in poly.from_term(term).items():
            if monomial in simplex.columns:
                total += coefficient * simplex.values[simplex.columns[monomial]]
            else:  # as unlike every other value as can be
                rank = self._unconstrained.setdefault(monomial, len(self._unconstrained) + 1)
                total += coefficient * (1009 * rank**3 + 7 if monomial else 1)
        return total

    def paths_from(self, start: Term) -> dict[Term, Term]:
        """The terms that true equations join to `start`, each with its neighbour on the way back."""
        previous, queue = {start: start}, [start]
        for term in queue:
            for neighbour in self.equal.get(term, ()):
                if neighbour not in previous:
                    previous[neighbour] = term
                    queue.append(neighbour)
        return previous

    def _truth(self, formula: Term) -> bool:
        assigned = self._problem.solver.truth(formula)
        if assigned is not None:
            return assigned
        match formula.op, formula.args:
            case "not", [inner]:
                return not self.value(inner)
            case "and", parts:
                return all(map(self.value, parts))
            case "le", [_, p]:
                return self.number(p) >= 0
            case "eq", [x, y]:
                return self.value(x) == self.value(y)
            case "in", [x, members]:
                return any(self.value(x) == self.value(member) for member in self._members.get(members, ()))
        return formula.op == "all"
