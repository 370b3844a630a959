"""Write a deduction step by step. The kernel takes each step at once, so what is written checks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import takewhile
from typing import Any

from flint import fmpq

from verify.kernel import rules
from verify.kernel.deduction import Deduction, Statements, Step
from verify.kernel.notation import FALSE, and_, conjuncts, implies, lam, not_
from verify.kernel.terms import Term, leading_binders, make
from verify.kernel.types import Type, spell

Product = tuple[fmpq, Sequence[Term]]
Equation = tuple[Term, Term]  # a multiplier, and a term that is zero


@cache
def _plain(term: Term) -> Term:
    """Without the names and places that a certificate does not keep."""
    if not term.args:
        return term
    args = [_plain(arg) for arg in term.args]
    if term.op == "named":
        return args[0]
    if term.op == "lam":
        return lam(term.data[1], args[0])
    return make(term.op, *args, data=term.data if term.op in ("set", "seq", "opaque") else None)


@lru_cache(maxsize=2**14)
def instance(universal: Term, *values: Term) -> tuple[Term, Term]:
    """The kernel's guard and body. An instance is wanted to propose a step, to write it and to explain it."""
    return rules.instance(universal, values)


def opening_witnesses(universal: Term) -> list[Term]:
    """Those that are obtained together: of the leading quantifiers over whole types, or else of the first."""
    count = len(list(takewhile(lambda binder: len(binder.args) == 1, leading_binders(universal))))
    return rules.witnesses(universal, max(count, 1))


class Replay(Deduction):
    """A deduction that remembers its instances. No verdict comes from it."""

    def step(self, step: Step) -> Term:
        if step[0] != "instantiate":
            return super().step(step)
        universal = self._normal_term(step[1])
        guard, body = instance(universal, *map(self._term, step[2:]))
        return self._add(implies(and_(universal, guard), body))


class Builder(Replay):
    """Starts from the negated goal. Each rule's method returns the fact that it added, in normal form."""

    def __init__(self, goal: Term, statements: Statements, unroll: bool) -> None:
        super().__init__(goal, statements, unroll)
        self.goal = self.normal(goal)
        self.steps: list[Step] = []
        self._pending: dict[Term, int] = {}  # numbers that the step being written will give out

    @property
    def closed(self) -> bool:
        """Whether the facts in force are contradictory."""
        return self.holds(FALSE)

    def evidence(self) -> dict[str, Any]:
        assert self.closed and not self.suppositions
        return {"unroll": self.normal.unroll, "steps": self.steps}

    def use(self, kind: str, name: str, types: Mapping[Type, Type] | None = None) -> Term:
        return self._take(kind, name, {spell(v): spell(t) for v, t in sorted((types or {}).items())})

    def instantiate(self, universal: Term, *values: Term) -> Term:
        return self._take("instantiate", *map(self._write, (universal, *values)))

    def obtain(self, universal: Term, count: int = 1) -> Term:
        return self._take("obtain", self._write(universal), count)

    def on(self, rule: str, term: Term) -> Term:
        """A rule of one term: suppose, resolve, expand, unfold or evaluate."""
        return self._take(rule, self._write(term))

    def arith(self, products: Sequence[Product], equations: Sequence[Equation] = ()) -> Term:
        rows = [[str(weight), *map(self._write, factors)] for weight, factors in products]
        return self._take("arith", rows, [list(map(self._write, pair)) for pair in equations])

    def clash(self, formula: Term) -> None:
        """Close, when a normal formula and its negation both hold."""
        if not self.closed:
            self.on("resolve", formula if formula.op == "not" else not_(formula))

    @contextmanager
    def proving(self, formula: Term) -> Iterator[None]:
        """Suppose that a normal formula fails. The block must close; after it, the formula holds."""
        self.on("suppose", not_(formula))
        yield
        self._take("discharge")

    def conclude(self, formula: Term, clause: Term) -> None:
        """Establish a normal formula that is the last alternative left open by a known clause."""
        if self.holds(formula):
            return
        opposite = set(conjuncts(not_(formula)))
        if self.closed or any(self.holds(part) for part in opposite) or clause.op != "not":
            with self.proving(formula):
                self.clash(clause)
        else:
            self.on("resolve", clause)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Undo the block's steps if it raises."""
        steps, terms = len(self.steps), len(self.terms)
        facts, suppositions = dict(self.facts), list(self.suppositions)
        try:
            yield
        except Exception:
            for term in self.terms[terms:]:
                del self.numbers[term]
            del self.steps[steps:], self.terms[terms:]
            self.facts, self.suppositions = facts, suppositions
            raise

    def _take(self, *parts: Any) -> Term:
        self._pending = {}
        self.steps.append(list(parts))
        return self.step(self.steps[-1])

    def _write(self, term: Term) -> Any:
        term = term if term in self.numbers else _plain(term)
        number = self.numbers.get(term, self._pending.get(term))
        if number is not None:
            return number
        data: list[Any] = []
        match term.op:
            case "num" | "opaque":
                data = [str(term.data)]
            case "var":
                data = [term.data[0], spell(term.type)]
            case "lam":
                data = [spell(term.data[1])]
            case "set" | "seq":
                data = [spell(term.data)]
            case "witness":
                data = [self._write(term.data[0]), term.data[1]]
        written = [term.op, *data, *map(self._write, term.args)]
        self._pending[term] = len(self.terms) + len(self._pending)
        return written
