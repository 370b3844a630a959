"""Library lemmas that are applied wherever a term matches their `trigger(...)`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verify.kernel.expressions import infer
from verify.kernel.terms import Term
from verify.kernel.types import Type, TypeMismatch, fits, specialize
from verify.search.smt.matching import Binding
from verify.search.smt.problem import Lemma, Problem

_LAST_GENERATION = 4


@dataclass(frozen=True, eq=False)
class Trigger:
    """All the patterns must match. Their holes are the lemma's parameters, the last one first."""

    lemma: Lemma
    patterns: tuple[Term, ...]


def apply_lemma(problem: Problem, lemma: Lemma, values: Sequence[Term], generation: int) -> bool:
    """Instantiate a lemma, if the values' types allow it."""
    wanted = [parameter.type for parameter in lemma.claim.parameters.values()]
    choice: dict[Type, Type] = {}
    try:
        for type_, value in zip(wanted, values, strict=True):
            infer(type_, value.type, choice)
    except TypeMismatch:
        return False
    if not all(
        fits(value.type, specialize(type_, choice)) for type_, value in zip(wanted, values, strict=True)
    ):
        return False
    return problem.apply(lemma, values, choice, generation)


class Triggers:
    def __init__(self, problem: Problem, triggers: Sequence[Trigger]) -> None:
        self._problem = problem
        self._seen = {trigger: [0] * len(trigger.patterns) for trigger in triggers}

    def fire(self) -> bool:
        """Apply the lemmas to the terms that have arrived since the last call."""
        added = False
        for trigger, seen in self._seen.items():
            counts = [len(self._problem.by_op[pattern.op]) for pattern in trigger.patterns]
            if counts != seen and all(counts):
                self._seen[trigger] = counts
                for binding, generation in list(self._matches(trigger.patterns, seen, {}, 0)):
                    values = [binding[i] for i in reversed(range(len(trigger.lemma.claim.parameters)))]
                    added |= apply_lemma(self._problem, trigger.lemma, values, generation + 1)
        return added

    def _matches(
        self, patterns: Sequence[Term], seen: Sequence[int] | None, binding: Binding, generation: int
    ) -> Iterator[tuple[Binding, int]]:
        """`seen` is None once a new term is among those matched."""
        if not patterns:
            yield binding, generation
            return
        terms = self._problem.by_op[patterns[0].op]
        for position in range(seen[0] if seen and len(patterns) == 1 else 0, len(terms)):
            age = max(generation, self._problem.generation[terms[position]])
            if age <= _LAST_GENERATION:
                later = seen[1:] if seen and position < seen[0] else None
                for extended in self._problem.matcher.match(patterns[0], terms[position], binding):
                    yield from self._matches(patterns[1:], later, extended, age)
