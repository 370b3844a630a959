"""Equal arguments give equal results: add that where the model breaks it."""

from collections import defaultdict
from collections.abc import Hashable
from functools import cache
from itertools import combinations, pairwise

from verify.kernel.notation import and_, implies, lam, not_
from verify.kernel.terms import Term, lift, make, substitute, var
from verify.kernel.types import BOOL, VARIABLES, fits, join
from verify.search.builder import Builder
from verify.search.smt.model import Model
from verify.search.smt.problem import Problem

_CONGRUENT = {"app", "in", "index", "len", "sum", "prod", "max", "inv", "pow", "floor", "exp", "log", "sqrt"}
_CONGRUENT |= {"factorial", "binomial", "lookup", "image", "filter", "tabulate"}
_FIXED = {"in": (1,), "index": (0,), "lookup": (1, 2)}  # extensionality deals with these arguments
_MOST_LEMMAS = 24  # in one round


@cache
def _skeleton(term: Term) -> tuple[Hashable, tuple[Term, ...]]:
    """A term's shape, and the closed values that fill it, in the order in which `_refill` meets them."""
    fillers: list[Term] = []

    def shape(node: Term, is_root: bool) -> Hashable:
        if not is_root and _is_filler(node):
            fillers.append(node)
            return node.type[0] if node.type[0] in ("Set", "Seq", "Bool") else None
        fixed = _FIXED.get(node.op, ()) if is_root else ()
        parts = [arg if i in fixed else shape(arg, False) for i, arg in enumerate(node.args)]
        return (node.op, node.data, *parts) if node.args else node

    return shape(term, True), tuple(fillers)


def _is_filler(node: Term) -> bool:
    return not node.loose and node.type[0] != "Fn"


def _refill(term: Term, fillers: list[Term]) -> Term:
    """The term with other fillers, which may mention variable 0 of a binder around it."""
    supply = iter(fillers)

    def build(node: Term, depth: int, is_root: bool) -> Term:
        if not is_root and _is_filler(node):
            return lift(next(supply), depth)
        fixed, inner = _FIXED.get(node.op, ()) if is_root else (), depth + (node.op == "lam")
        args = [arg if i in fixed else build(arg, inner, False) for i, arg in enumerate(node.args)]
        if node.op in ("set", "seq") and args:
            return make(node.op, *args, data=join(node.data, args[0].type))
        return make(node.op, *args, data=node.data) if args else node

    return build(term, 0, True)


class Congruence:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._done: set[frozenset[Term]] = set()

    def enforce(self, model: Model, eagerly: bool = False, loosely: bool = False) -> bool:
        """`eagerly` also relates results that happen to agree, as a product of them may need the equation.

        `loosely` also tries sets that the model tells apart, since it may be wrong about them.
        """
        groups: dict[Hashable, list[Term]] = defaultdict(list)
        for term in model.terms:
            if term.op in _CONGRUENT and (term.type != BOOL or self._problem.solver.truth(term) is not None):
                shape, fillers = _skeleton(term)
                values = [None if loosely and x.type[0] == "Set" else model.value(x) for x in fillers]
                groups[shape, *values].append(term)
        added = 0
        for group in groups.values():
            group.sort(key=lambda term: (self._problem.generation[term], term.depth))
            for pairs in (pairwise(group), combinations(group, 2)):
                before = added
                for first, second in pairs:
                    differ = model.value(first) != model.value(second) or first.type[0] == "Seq"
                    if (differ or (eagerly and first.type != BOOL)) and added < _MOST_LEMMAS:
                        added += self._relate(first, second)
                if added > before:
                    break
        return self._close_equalities(model) or bool(added)

    def _close_equalities(self, model: Model) -> bool:
        """Transitivity, for elements of a type that has no structure."""
        added = False
        for atom, holds in list(self._problem.solver.assigned()):
            if atom.op == "eq" and not holds and atom.args[0].type in VARIABLES:
                start, end = atom.args
                previous = model.paths_from(start)
                while end in previous and previous[end] is not start:
                    predicate = lam(start.type, make("eq", start, var(0, start.type)))
                    steps = [(predicate, previous[end], end)]
                    added |= self._add(steps, make("eq", start, previous[end]), make("eq", start, end), 0)
                    end = previous[end]
        return added

    def _relate(self, first: Term, second: Term) -> bool:
        if frozenset((first, second)) in self._done:
            return False
        self._done.add(frozenset((first, second)))
        if first.type == BOOL and not self._problem.solver.truth(first):
            first, second = second, first
        if first.type == BOOL:
            self._done.remove(frozenset((first, second)))
        current, target = list(_skeleton(first)[1]), _skeleton(second)[1]
        steps = []
        for i, (old, new) in enumerate(zip(list(current), target, strict=True)):
            if old is not new:
                if not (fits(old.type, new.type) or fits(new.type, old.type)):
                    return False
                current[i] = var(0, join(old.type, new.type))
                moved = _refill(first, current)
                steps.append(
                    (
                        lam(current[i].type, moved if first.type == BOOL else make("eq", first, moved)),
                        old,
                        new,
                    )
                )
                current[i] = new
        premise, result = (first, second) if first.type == BOOL else (and_(), make("eq", first, second))
        generation = max(self._problem.generation[first], self._problem.generation[second])
        return self._add(steps, premise, result, generation)

    def _add(
        self, steps: list[tuple[Term, Term, Term]], premise: Term, result: Term, generation: int
    ) -> bool:
        """Each step carries a predicate from one value to an equal one, and so the premise to the result."""
        normal = self._problem.normal
        fact = normal(implies(and_(premise, *[make("eq", old, new) for _, old, new in steps]), result))

        def justify(builder: Builder) -> None:
            with builder.proving(fact):
                for predicate, old, new in steps:
                    if not builder.closed:
                        axiom = builder.use("axiom", "substitution", {VARIABLES[0]: predicate.data[1]})
                        carried = normal(substitute(predicate.args[0], [new]))
                        builder.conclude(carried, builder.instantiate(axiom, normal(predicate), old, new))
                builder.clash(not_(normal(result)))

        return self._problem.add(fact, justify, generation)
