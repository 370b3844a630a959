"""Refute a list of facts: solve, add the cheapest lemmas that the assignment breaks, and solve again.

All limits are counts, so that a proof that is found here is found on every machine.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from verify.kernel.errors import LimitError, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.normalize import literal
from verify.kernel.notation import ZERO, not_
from verify.kernel.terms import Term, make, num
from verify.kernel.types import BOOL, INT, REAL, fits
from verify.search.builder import Builder
from verify.search.smt.congruence import Congruence
from verify.search.smt.model import Model
from verify.search.smt.nonlinear import refute_by_products, split_zero_products
from verify.search.smt.problem import Lemma, Problem
from verify.search.smt.quantifiers import Quantifiers
from verify.search.smt.replay import replay
from verify.search.smt.sums import compare_termwise, equate_termwise
from verify.search.smt.triggers import Trigger, Triggers

_ROUNDS = 150
_BOLD_ROUNDS = 6
_CONFLICTS = 3000
_FACTS = 2500
_CONSTANT_WORK = 10**6


class Stuck(Undecided):
    """No refutation was found. `case` holds the goal's literals in the last assignment."""

    def __init__(self, reason: str, case: list[Term]) -> None:
        super().__init__(reason, case)
        self.reason, self.case = reason, case


class Engine:
    def __init__(self, builder: Builder, library: Callable[[str], Lemma | None], triggers: Sequence[Trigger]):
        self._builder = builder
        self._problem = Problem(builder.normal, library)
        self._triggers = Triggers(self._problem, triggers)
        self._quantifiers = Quantifiers(self._problem)
        self._congruence = Congruence(self._problem)
        self._evaluated = self._quiet_rounds = self._bold_rounds = 0

    def refute(self, goals: Sequence[Term], context: Sequence[Term]) -> None:
        """Close the builder's current case. All the formulas hold there; `goals` are worked on first."""
        problem, solver = self._problem, self._problem.solver
        for fact in goals:
            problem.add(fact, focus=True)
        for fact in context:
            problem.add(fact)
        reason = "the search grew too large"
        for _ in range(_ROUNDS):
            satisfiable = solver.solve(_CONFLICTS)
            if satisfiable is False:
                return replay(solver, self._builder)
            if satisfiable is None or len(problem.facts) > _FACTS:
                break
            if not self._improve():
                reason = "the automation ran out of ideas"
                break
        values = [(atom, solver.truth(atom)) for atom in problem.focus if problem.generation[atom] <= 1]
        raise Stuck(reason, [atom if holds else not_(atom) for atom, holds in values if holds is not None])

    def _improve(self) -> bool:
        problem = self._problem
        if self._saturate() or split_zero_products(problem):
            return True
        model = Model(problem)
        self._quiet_rounds += 1
        early = self._quiet_rounds.bit_count() == 1  # products go first now and then, so that they get a turn
        if early and refute_by_products(problem, size=400, width=4, depth=1):
            return True
        if self._congruence.enforce(model):
            return True
        if not early and refute_by_products(problem, size=400, width=4, depth=1):
            return True
        nonlinear = any(len(monomial) > 1 for monomial in problem.solver.simplex.columns)
        if (nonlinear and self._congruence.enforce(model, eagerly=True)) or compare_termwise(problem):
            return True
        self._bold_rounds += 1
        if self._bold_rounds > _BOLD_ROUNDS:
            return False
        if self._bold_rounds % 2 and refute_by_products(problem, size=2500, width=8, depth=2):
            self._bold_rounds -= 1
            return True
        attempts = [
            equate_termwise(problem, model),
            self._bold_rounds > 1 and self._congruence.enforce(model, nonlinear, loosely=True),
            self._split_fractions(model),
            self._quantifiers.instantiate_daringly(),
        ]
        return any(attempts) or self._bold_rounds == 1

    def _saturate(self) -> bool:
        added = self._quantifiers.review()
        while len(self._problem.facts) <= _FACTS:
            if not any(
                [self._evaluate_constants(), self._triggers.fire(), self._quantifiers.instantiate_safely()]
            ):
                break
            added = True
        return added

    def _evaluate_constants(self) -> bool:
        problem, added = self._problem, False
        terms = list(problem.generation)
        for term in terms[self._evaluated :]:
            if not term.free and term not in problem.inert and (term.type == BOOL or fits(term.type, REAL)):
                with suppress(Undecided, LimitError), budget(_CONSTANT_WORK):
                    fact = make("eq", term, literal(Evaluator()(term), term.type))
                    added |= problem.add(problem.normal(fact), _by_evaluation(fact))
        self._evaluated = len(terms)
        return added

    def _split_fractions(self, model: Model) -> bool:
        """Branch on the integers that the model gives a fractional value."""
        problem, count = self._problem, len(self._problem.solver.splits)
        for term in model.terms:
            if term.type == INT and (value := model.number(term)).q != 1:
                above = problem.normal(make("le", ZERO, make("add", term, num(-value.ceil()))))
                problem.split_on(above)
        return len(problem.solver.splits) > count


def _by_evaluation(fact: Term) -> Callable[[Builder], Term]:
    return lambda builder: builder.on("evaluate", fact)
