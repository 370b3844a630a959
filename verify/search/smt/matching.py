"""Match a normal pattern, whose loose variables are its holes, against a closed normal term."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations

from verify.kernel import polynomials as poly
from verify.kernel.calls import spine
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import ZERO, minus
from verify.kernel.rules import inequality
from verify.kernel.terms import Term, listing, make, substitute
from verify.kernel.types import INT

Binding = dict[int, Term]  # by the hole's de Bruijn index
_MOST_PARTS = 6


@cache
def holes(pattern: Term, depth: int = 0) -> frozenset[int]:
    indices = (leaf.data[0] for leaf in pattern.free if leaf.op == "var")
    return frozenset(index - depth for index in indices if index >= depth)


def lowered(term: Term, depth: int) -> Term | None:
    """A term as seen from outside `depth` binders, unless it uses them."""
    if not depth or not term.loose:
        return term
    if any(leaf.op == "var" and leaf.data[0] < depth for leaf in term.free):
        return None
    return substitute(term, [ZERO] * depth)


def solve_for_hole(pattern: Term, depth: int = 0) -> tuple[Term, Term] | None:
    """For a polynomial `rest + hole` or `rest - hole`, the hole and its summand."""
    for monomial, coefficient in poly.from_term(pattern).items():
        hole = monomial[0] if len(monomial) == 1 and abs(coefficient) == 1 else pattern
        if hole.op == "var" and hole.data[0] >= depth:
            return hole, poly.to_term({monomial: coefficient})
    return None


def _is_integer_bound(formula: Term) -> bool:
    atom = formula.args[0] if formula.op == "not" else formula
    return atom.op == "le" and atom.args[1].type == INT


class Matcher:
    def __init__(self, normal: Normalizer) -> None:
        self._normal = normal

    def match(self, pattern: Term, term: Term, binding: Binding, depth: int = 0) -> Iterator[Binding]:
        if pattern.loose <= depth:
            if pattern is term:
                yield binding
        elif pattern.op == "var":
            if not term.loose and binding.get(pattern.data[0] - depth, term) is term:
                yield binding | {pattern.data[0] - depth: term}
        elif _is_integer_bound(pattern) and _is_integer_bound(term):  # either may have the sign turned
            p, q = (poly.to_term(inequality(formula)[0]) for formula in (pattern, term))
            yield from self.match(p, q, binding, depth)
        elif pattern.op == "lam":
            yield from self._function(pattern, term, binding, depth)
        elif pattern.op in ("add", "mul"):
            yield from self._polynomial(pattern, term, binding, depth)
        elif pattern.op in ("union", "inter"):
            yield from self._unordered(pattern, term, binding, depth)
        elif pattern.op == term.op and len(pattern.args) == len(term.args):
            yield from self.match_all(pattern.args, term.args, binding, depth)

    def match_all(
        self, patterns: Sequence[Term], terms: Sequence[Term], binding: Binding, depth: int = 0
    ) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        for extended in self.match(patterns[0], terms[0], binding, depth):
            yield from self.match_all(patterns[1:], terms[1:], extended, depth)

    def match_loosely(self, pattern: Term, term: Term) -> Iterator[Binding]:
        """Match argument by argument, and let those without holes differ: they may yet be equal."""
        (head, patterns), (other, terms) = spine(pattern), spine(term)
        if pattern.op in ("in", "index", "pow"):
            patterns, terms = list(pattern.args), list(term.args)
        elif pattern.op != "app" or head is not other or len(patterns) != len(terms):
            return self.match(pattern, term, {})
        pairs = [(p, t) for p, t in zip(patterns, terms, strict=True) if p.loose]
        return self.match_all([p for p, _ in pairs], [t for _, t in pairs], {})

    def _function(self, pattern: Term, term: Term, binding: Binding, depth: int) -> Iterator[Binding]:
        body = pattern.args[0]
        if body.op == "app" and body.args[0].op == "var" and body.args[0].data[0] > depth:
            index, argument = body.args[0].data[0] - depth - 1, body.args[1]
            if argument.op == "var" and argument.data[0] == 0:  # `lambda x: hole(x)` is any function
                if not term.loose and binding.get(index, term) is term:
                    yield binding | {index: term}
                return
        if term.op == "lam":
            yield from self.match(body, term.args[0], binding, depth + 1)

    def _polynomial(self, pattern: Term, term: Term, binding: Binding, depth: int) -> Iterator[Binding]:
        solvable = solve_for_hole(pattern, depth)
        if solvable and term.type[0] in ("Int", "Real"):
            hole, summand = solvable
            rest = self._normal(minus(pattern, summand))
            if rest.loose <= depth:
                value = minus(term, rest) if summand is hole else minus(rest, term)
                yield from self.match(hole, self._normal(value), binding, depth)
                return
        if pattern.op == term.op and len(pattern.args) == len(term.args) <= 4:
            for order in permutations(term.args):
                yield from self.match_all(pattern.args, order, binding, depth)

    def _unordered(self, pattern: Term, term: Term, binding: Binding, depth: int) -> Iterator[Binding]:
        """One hole takes whatever parts the other patterns leave."""
        if term.type[0] != "Set":
            return
        parts = list(term.args) if term.op == pattern.op else [term]
        if pattern.op == "union":
            split = (
                [listing("set", [x]) for x in part.args] if part.op == "set" else [part] for part in parts
            )
            parts = [piece for pieces in split for piece in pieces]
        taker = next((p for p in pattern.args if p.op == "var" and p.data[0] >= depth), None)
        patterns = [p for p in pattern.args if p is not taker]
        for chosen in permutations(parts[:_MOST_PARTS], len(patterns)):
            rest = [part for part in parts if part not in chosen]
            for extended in self.match_all(patterns, chosen, binding, depth):
                if taker is None:
                    if not rest:
                        yield extended
                elif rest or pattern.op == "union":
                    whole = make(pattern.op, *rest) if rest else listing("set", [], term.type[1])
                    yield from self.match(taker, self._normal(whole), extended, depth)
