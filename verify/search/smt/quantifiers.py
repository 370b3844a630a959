"""Choose instances of the universal facts: first those that bring no new term, then those that bring few."""

from collections.abc import Iterator
from itertools import islice

from verify.kernel import rules
from verify.kernel.notation import ONE, minus, negative
from verify.kernel.terms import Term, lift, make, substitute, var
from verify.kernel.types import REAL, Type, fits
from verify.search.smt.matching import Binding, holes, lowered, solve_for_hole
from verify.search.smt.problem import LAST_GENERATION, Problem, closed_subterms

Values = tuple[Term, ...]

_TRIGGERS = {"app", "in", "index", "len", "length", "sum", "prod", "max", "inv", "pow", "floor", "exp", "log"}
_TRIGGERS |= {"sqrt", "factorial", "binomial"}
_MOST_BINDINGS = 300  # tried for one universal in one round
_MOST_GUESSES = 12  # for a variable that no trigger binds
_DARING_INSTANCES = 16  # that bring new terms, in one round
_LAST_DARING_GENERATION = 3


class _Universal:
    """A run of leading quantifiers, with the subterms of its body that suggest values for them."""

    def __init__(self, problem: Problem, formula: Term) -> None:
        self.problem, self.formula = problem, formula
        self.types: list[Type] = []  # by de Bruijn index
        parts: list[Term] = []
        while formula.op == "all":
            f, *domain = formula.args
            self.types.insert(0, f.data[1])
            parts = [lift(part) for part in parts] + [make("in", var(0, f.data[1]), lift(d)) for d in domain]
            formula = f.args[0]
        self.matches: dict[Term, dict[frozenset[tuple[int, Term]], Binding]] = {}  # by trigger
        self.boundaries: dict[int, dict[Term, None]] = {i: {} for i in range(len(self.types))}
        visited: set[tuple[Term, int]] = set()
        for part in (formula, *parts):
            self._scan(problem.normal(part), 0, visited)
        self.cursors = dict.fromkeys(self.matches, 0)
        self.tried: set[Values] = set()
        self.pending: dict[Values, tuple[list[Term], list[Term]]] = {}  # the terms and atoms that each brings

    def _scan(self, term: Term, depth: int, visited: set[tuple[Term, int]]) -> None:
        if term.loose <= depth or (term, depth) in visited:
            return
        visited.add((term, depth))
        if term.type[0] != "Fn" and (pattern := lowered(term, depth)) is not None:
            if term.op in _TRIGGERS:
                self.matches[self.problem.normal(pattern)] = {}
            elif term.op in ("le", "eq"):
                self._note_boundary(pattern)
        for arg in term.args:
            self._scan(arg, depth + (term.op == "lam"), visited)

    def _note_boundary(self, atom: Term) -> None:
        """A comparison of a variable with a closed term suggests that term."""
        if atom.op == "eq":
            for hole, value in (atom.args, atom.args[::-1]):
                if hole.op == "var" and not value.loose:
                    self.boundaries[hole.data[0]][value] = None
        elif solvable := solve_for_hole(atom.args[1]):
            hole, summand = solvable
            rest = self.problem.normal(minus(atom.args[1], summand))
            if not rest.loose:
                value = negative(rest) if summand is hole else rest
                beyond = minus(value, ONE) if summand is hole else make("add", value, ONE)
                for guess in (value,) if hole.type == REAL else (value, beyond):
                    self.boundaries[hole.data[0]][self.problem.normal(guess)] = None

    def refresh(self, guessing: bool) -> None:
        """Match the triggers with new terms, and list the instances that this suggests."""
        problem, grown = self.problem, guessing
        for trigger, found in self.matches.items():
            terms = problem.by_op.get(trigger.op, [])
            for term in terms[self.cursors[trigger] :]:
                if problem.generation[term] <= LAST_GENERATION:
                    for binding in problem.matcher.match_loosely(trigger, term):
                        if all(fits(value.type, self.types[i]) for i, value in binding.items()):
                            found[frozenset(binding.items())], grown = binding, True
            self.cursors[trigger] = len(terms)
        if grown:
            fresh = (values for values in self._candidates(guessing) if values not in self.tried)
            for values in islice(fresh, _MOST_BINDINGS):
                self.tried.add(values)
                self.pending[values] = self._brought_by(values)

    def _candidates(self, guessing: bool) -> Iterator[Values]:
        triggers = sorted(self.matches, key=lambda t: (t.op == "in", -len(holes(t))))
        starts = [binding for trigger in triggers for binding in self.matches[trigger].values()]
        for start in starts:
            yield from islice(self._completions(start, triggers, guessing), _MOST_BINDINGS)
        if guessing:
            yield from self._completions({}, [], guessing)

    def _completions(self, binding: Binding, triggers: list[Term], guessing: bool) -> Iterator[Values]:
        missing = [i for i in range(len(self.types)) if i not in binding]
        if not missing:
            yield tuple(binding[i] for i in reversed(range(len(self.types))))
            return
        options = [
            other
            for trigger in triggers
            if missing[-1] in holes(trigger)
            for other in self.matches[trigger].values()
            if all(binding.get(i, value) is value for i, value in other.items())
        ]
        if guessing and not options:
            options = [{missing[-1]: guess} for guess in self._guesses(missing[-1])]
        for option in {frozenset((binding | o).items()): binding | o for o in options}.values():
            yield from self._completions(option, triggers, guessing)

    def _guesses(self, index: int) -> list[Term]:
        witnesses = sorted(self.problem.by_op["witness"], key=lambda w: -self.problem.generation[w])
        guesses = [*self.boundaries[index], *witnesses]
        if self.types[index][0] == "Set":
            guesses.append(make("set", data=self.types[index][1]))
        return [guess for guess in guesses if fits(guess.type, self.types[index])][:_MOST_GUESSES]

    def _brought_by(self, values: Values) -> tuple[list[Term], list[Term]]:
        found = [
            term
            for trigger in self.matches
            for term in closed_subterms(self.problem.normal(substitute(trigger, values)))
            if term.op in _TRIGGERS
        ]
        return [t for t in found if t.op != "in"], [t for t in found if t.op == "in"]

    def novelty(self, values: Values) -> tuple[int, int]:
        """How many new terms an instance brings, and the generation that it would have."""
        known = self.problem.generation
        terms, atoms = self.pending[values]
        ages = [known[term] for term in (*terms, *atoms) if term in known]
        new = len({term for term in terms if term not in known})
        value_ages = [known.get(term, 0) for value in values for term in closed_subterms(value)]
        return new + (not ages), max([min(ages, default=0), *value_ages, *(known.get(t, 0) for t in terms)])


class Quantifiers:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._universals: dict[Term, _Universal] = {}
        self._obtained: set[Term] = set()
        self._active: list[_Universal] = []

    def review(self) -> bool:
        """Take note of the universals that hold, and name a witness for each that fails."""
        problem, added, self._active = self._problem, False, []
        for atom, holds in list(problem.solver.assigned()):
            if atom.op != "all" or atom in problem.inert:
                continue
            if holds:
                if atom not in self._universals:
                    self._universals[atom] = _Universal(problem, atom)
                self._active.append(self._universals[atom])
            elif atom not in self._obtained and problem.generation[atom] <= LAST_GENERATION:
                self._obtain(atom)
                added = True
        return added

    def _obtain(self, atom: Term) -> None:
        self._obtained.add(atom)
        problem = self._problem
        fact = problem.normal(rules.obtain(atom))
        problem.add(fact, lambda builder: builder.obtain(atom), problem.generation[atom] + 1, focus=True)

    def instantiate_safely(self) -> bool:
        added = False
        for universal in self._active:
            universal.refresh(guessing=False)
            for values in list(universal.pending):
                new, generation = universal.novelty(values)
                if not new:
                    added |= self._instantiate(universal, values, generation)
        return added

    def instantiate_daringly(self) -> bool:
        """A few instances that bring new terms, shared out among the universals."""
        ranked = []
        for universal in self._active:
            universal.refresh(guessing=True)
            scored = [(universal.novelty(values), values) for values in universal.pending]
            scored = [entry for entry in scored if entry[0][1] <= _LAST_DARING_GENERATION]
            scored.sort(key=lambda entry: (sum(entry[0]), entry[0][0]))
            head_start = 2 * (universal.formula in self._problem.focus)
            for place, ((new, generation), values) in enumerate(scored[:_DARING_INSTANCES]):
                ranked.append((new + generation + place / 2 - head_start, universal, values, generation))
        ranked.sort(key=lambda entry: entry[0])
        for _, universal, values, generation in ranked[:_DARING_INSTANCES]:
            self._instantiate(universal, values, generation + 1)
        return bool(ranked)

    def _instantiate(self, universal: _Universal, values: Values, generation: int) -> bool:
        del universal.pending[values]
        age = max(generation, self._problem.generation[universal.formula])
        return self._problem.instantiate(universal.formula, values, age)
