"""What is known at a point of a proof, and the moves that add to it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from verify.claimfiles.printing import to_text
from verify.kernel import rules
from verify.kernel.errors import Undecided
from verify.kernel.normalize import conjoin
from verify.kernel.notation import FALSE, TRUE, conjuncts, not_
from verify.kernel.terms import Term
from verify.kernel.types import Type
from verify.search.builder import Builder, instance
from verify.search.hints.lemmas import Visible
from verify.search.smt.engine import Engine, Stuck
from verify.search.smt.problem import Lemma

_SHOWN_FACTS = 30
_SHOWN_WIDTH = 300
_MOST_FAILURES = 4


class Context:
    """A step that fails is noted and taken as true, so that one run reports the later failures as well."""

    def __init__(self, builder: Builder, visible: Visible) -> None:
        self.builder, self.visible, self.normal = builder, visible, builder.normal
        self.known: list[Term] = []
        self.names: dict[Term, str] = {}
        self.place = ""  # the step being proved, for messages
        self.failures: list[str] = []
        self._triggers = visible.triggers

    def derive(self, fact: Term, *sources: Term) -> None:
        """Make a normal formula hold that follows at once from some that do."""
        if sources and not self.builder.holds(fact):
            sources = (self.settled(sources[0]), *sources[1:])
        if not self.builder.holds(fact):
            with self.case(fact):
                self.refute([not_(fact)], sources)

    def learn(self, fact: Term, *sources: Term) -> None:
        """Derive a fact, and keep it for the steps to come."""
        self.derive(fact := self.normal(fact), *sources)
        self.known += [part for part in conjuncts(fact) if part not in self.known]

    @contextmanager
    def case(self, formula: Term) -> Iterator[None]:
        """Suppose that a normal formula fails. What the block learns ends with it."""
        count = len(self.known)
        with self.builder.proving(formula):
            yield
            self.refute([not_(formula)])
        del self.known[count:]

    def witness(self, failed: Term, name: str = "") -> tuple[Term, Term]:
        """For a universal that fails here: its witness, and the body that fails there."""
        (witness,), body = self.witnesses(failed, [name])
        return witness, body

    def witnesses(self, failed: Term, names: Sequence[str]) -> tuple[list[Term], Term]:
        """The same for a leading quantifier with each name, in one step."""
        if not names:
            return [], failed
        witnesses = rules.witnesses(failed, len(names))
        self.names |= {witness: name for witness, name in zip(witnesses, names, strict=True) if name}
        guard, body = map(self.normal, instance(failed, *witnesses))
        self.derive(conjoin([guard, not_(body)]), self.builder.obtain(failed, len(names)), not_(failed))
        self.learn(guard)
        return witnesses, body

    def prove(self, goal: Term) -> None:
        """Make a normal formula hold, taking its conjunctions and quantifiers apart first."""
        if self.builder.holds(goal):
            return
        if goal.op == "and" and not all(map(_is_comparison, goal.args)) and not self.builder.closed:
            for part in goal.args:
                self.prove(part)
            return
        with self.case(goal):
            if self.builder.closed or goal in self.known:
                return
            if goal.op == "all":
                if any(goal in _atoms(fact) for fact in self.known):  # it may follow as it stands
                    self.known.append(not_(goal))
                body = self.witness(goal, self._unused_name(goal.args[0].data[1]))[1]
                self.prove(body)
                self.refute([not_(body)])
                return
            denied = conjuncts(not_(goal))
            compound = [p for p in denied if p.op == "not" and _is_compound(p.args[0])]
            if len(compound) == 1 and len(denied) > 1:
                self.known += [part for part in denied if part is not compound[0]]
                self.prove(not_(compound[0]))

    def use(self, lemma: Lemma, types: Mapping[Type, Type], values: Sequence[Term]) -> Term:
        """A clause that holds, and that says: the lemma's assumptions at these values give its conclusion."""
        statement = self.builder.use(lemma.kind, lemma.id, types)
        if not values or statement.op != "all":
            return statement
        return self.settled(self.builder.instantiate(statement, *map(self.normal, values)))

    def settled(self, clause: Term) -> Term:
        return self.builder.on("resolve", clause) if clause.op == "not" and clause is not FALSE else clause

    def refute(self, goals: Sequence[Term], extra: Sequence[Term] = ()) -> None:
        """Close the current case from what is known, the negated goals and some more facts that hold."""
        builder = self.builder
        for goal in goals:
            for part in (goal, *conjuncts(goal)):
                if part is not TRUE and builder.holds(not_(part)):
                    builder.clash(part)
        if builder.closed:
            return
        try:
            Engine(builder, self.visible.from_core, self._triggers).refute(goals, [*extra, *self.known[::-1]])
        except Stuck as stuck:
            self.failures.append(self._report(goals, stuck))
            if len(self.failures) >= _MOST_FAILURES:
                raise self.failure() from None
            builder.facts[FALSE] = None

    def failure(self) -> Undecided:
        return Undecided("\n".join(self.failures))

    def show(self, term: Term) -> str:
        text = to_text(term, self.names)
        return text if len(text) <= _SHOWN_WIDTH else text[:_SHOWN_WIDTH] + " ..."

    def _report(self, goals: Sequence[Term], stuck: Stuck) -> str:
        lines = [f"{self.place}: {stuck.reason}"]
        lines += [f"  to prove: {self.show(not_(goal))}" for goal in goals]
        if len(stuck.case) > 1:
            lines += [f"  open case: {self.show(literal)}" for literal in stuck.case[:6]]
        if not self.failures:
            lines += [f"  known: {self.show(fact)}" for fact in self.known[-_SHOWN_FACTS:]]
        return "\n".join(lines)

    def _unused_name(self, type_: Type) -> str:
        return f"{'S' if type_[0] in ('Set', 'Seq') else 'x'}_{len(self.names)}"


def _atoms(formula: Term) -> list[Term]:
    return (
        [atom for part in formula.args for atom in _atoms(part)]
        if formula.op in ("and", "not")
        else [formula]
    )


def _is_comparison(formula: Term) -> bool:
    return (formula.args[0] if formula.op == "not" else formula).op == "le"


def _is_compound(formula: Term) -> bool:
    return formula.op == "all" or (
        formula.op == "and" and formula is not TRUE and not all(map(_is_comparison, formula.args))
    )
