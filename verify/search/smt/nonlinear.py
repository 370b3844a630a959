"""Refute the solver's inequalities by a combination of their products, found by linear programming."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import chain, combinations, islice

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.notation import ZERO, conjuncts, not_
from verify.kernel.terms import Term, make
from verify.search.farkas import Row, absurd_combination
from verify.search.smt.problem import Problem
from verify.search.smt.triggers import apply_lemma

_MOST_FACTORS = 4
_REMEMBERED = 20_000  # the steps of one proof meet the same literals again and again

_inequality = lru_cache(_REMEMBERED)(rules.inequality)


@lru_cache(_REMEMBERED)
def _splits(monomial: poly.Monomial) -> tuple[tuple[poly.Monomial, poly.Monomial], ...]:
    """Each way to write a monomial as a product of two that are not constant, in both orders."""
    positions = range(len(monomial))
    halves = (chosen for size in range(1, len(monomial)) for chosen in combinations(positions, size))
    pairs = (
        (tuple(monomial[i] for i in half), tuple(monomial[i] for i in positions if i not in half))
        for half in islice(halves, 126)
    )
    return tuple(dict.fromkeys(pairs))


@lru_cache(_REMEMBERED)
def _product(literals: tuple[Term, ...]) -> poly.Polynomial:
    last = _inequality(literals[-1])[0]
    return poly.product(_product(literals[:-1]), last) if len(literals) > 1 else last


@lru_cache(_REMEMBERED)
def _multiple(equation: Term, monomial: poly.Monomial) -> poly.Polynomial:
    return poly.product(poly.from_term(equation), {monomial: fmpq(1)})


@lru_cache(_REMEMBERED)
def _both_signs(literal: Term) -> tuple[Term, Term]:
    p = _inequality(literal)[0]
    return poly.to_term(p), poly.to_term(poly.scaled(p, -1))


class _Products:
    """Rows that can cancel the monomials met so far: products of inequalities, multiples of equations."""

    def __init__(self, literals: list[Term], width: int) -> None:
        self.width = width  # how many inequalities are tried for one factor of a monomial
        self.literals = literals
        self.readings = [_inequality(literal) for literal in literals]
        self.products: dict[tuple[int, ...], poly.Polynomial] = {}
        self.multiples: dict[tuple[int, poly.Monomial], poly.Polynomial] = {}
        self.equations: list[Term] = []
        self._inequalities_with: dict[poly.Monomial, list[int]] = defaultdict(list)
        self._equations_with: dict[poly.Monomial, list[int]] = defaultdict(list)
        self._covers: dict[poly.Monomial, list[tuple[int, ...]]] = {}
        sides = list(map(_both_signs, literals))
        weak = {sides[i][0] for i, (_, strict) in enumerate(self.readings) if not strict}
        for i, (p, strict) in enumerate(self.readings):
            own, opposite = sides[i]
            if strict or opposite not in weak:
                self.products[(i,)] = p
                for monomial in p:
                    self._inequalities_with[monomial].append(i)
            elif opposite not in self.equations:
                for monomial in p:
                    self._equations_with[monomial].append(len(self.equations))
                self.multiples[len(self.equations), ()] = p
                self.equations.append(own)

    def __len__(self) -> int:
        return len(self.products) + len(self.multiples)

    def _cover(self, monomial: poly.Monomial) -> list[tuple[int, ...]]:
        """Products in which the monomial occurs, those of few factors first."""
        if monomial not in self._covers:
            found: list[tuple[int, ...]] = [
                (i,) for i in self._inequalities_with.get(monomial, [])[: self.width]
            ]
            for left, right in _splits(monomial):
                for i in self._inequalities_with.get(left, [])[: self.width]:
                    found += [
                        tuple(sorted((i, *rest))) for rest in self._cover(right) if len(rest) < _MOST_FACTORS
                    ]
            self._covers[monomial] = sorted(dict.fromkeys(found), key=lambda c: (len(c), sum(c)))[
                : self.width**2
            ]
        return self._covers[monomial]

    def grow(self, size: int, depth: int) -> None:
        """Equations are followed further than products, as rewriting with them branches less."""
        in_order = (monomial for p, _ in self.readings for monomial in p)
        level = dict.fromkeys(in_order, 0)
        queue = list(level)
        for monomial in queue:
            if len(self) >= size:
                break
            rows = []
            for left, right in _splits(monomial) if level[monomial] < depth + 3 else ():
                for e in self._equations_with.get(left, []):
                    if (e, right) not in self.multiples:
                        self.multiples[e, right] = _multiple(self.equations[e], right)
                        rows.append(self.multiples[e, right])
            for factors in self._cover(monomial) if len(monomial) > 1 and level[monomial] < depth else ():
                if factors not in self.products:
                    self.products[factors] = _product(tuple([self.literals[i] for i in factors]))
                    rows.append(self.products[factors])
            for new in dict.fromkeys(m for row in rows for m in row if m not in level):
                level[new] = level[monomial] + 1
                queue.append(new)

    def prune(self) -> None:
        """Drop the rows that have a monomial which nothing can cancel."""
        rows: dict[Hashable, poly.Polynomial] = dict(chain(self.products.items(), self.multiples.items()))
        holders: dict[poly.Monomial, dict[Hashable, int]] = defaultdict(dict)  # signs; an equation's is 0
        for key, p in rows.items():
            free = key in self.multiples
            for monomial, coefficient in p.items():
                holders[monomial][key] = 0 if free else 1 if coefficient > 0 else -1
        pending = list(holders)
        while pending:
            monomial = pending.pop()
            signs = holders[monomial]
            if monomial and signs and (len(signs) == 1 or abs(sum(signs.values())) == len(signs)):
                for key in list(signs):
                    for other in rows.pop(key):
                        del holders[other][key]
                        pending.append(other)
        self.products = {key: p for key, p in self.products.items() if key in rows}
        self.multiples = {key: p for key, p in self.multiples.items() if key in rows}


def refute_by_products(problem: Problem, size: int, width: int, depth: int) -> bool:
    literals = [atom if holds else not_(atom) for atom, holds in problem.solver.assigned() if atom.op == "le"]
    if not any(len(m) > 1 for literal in literals for m in _inequality(literal)[0]):
        return False

    def priority(literal: Term) -> tuple[bool, int]:
        atom = literal.args[0] if literal.op == "not" else literal
        return atom not in problem.focus, len(_inequality(literal)[0])

    literals.sort(key=priority)
    rows = _Products(literals, width)
    rows.grow(len(rows) + size, depth)
    rows.prune()
    if all(len(key) == 1 for key in rows.products) and not any(monomial for _, monomial in rows.multiples):
        return False
    strict = [all(rows.readings[i][1] for i in key) for key in rows.products]
    weights = absurd_combination(
        [
            Row(dict(p.items()), ">" if s else ">=")
            for p, s in zip(rows.products.values(), strict, strict=True)
        ]
        + [Row(dict(p.items()), "==") for p in rows.multiples.values()]
    )
    if weights is None:
        return False
    products = [
        (weights[j], [literals[i] for i in key]) for j, key in enumerate(rows.products) if j in weights
    ]
    multipliers: dict[int, dict[poly.Monomial, fmpq]] = defaultdict(dict)
    for j, (e, monomial) in enumerate(rows.multiples, len(rows.products)):
        if j in weights:
            multipliers[e][monomial] = weights[j]
    equations = [(poly.to_term(multiplier), rows.equations[e]) for e, multiplier in multipliers.items()]
    fact = problem.normal(rules.arith(problem.normal, products, equations))
    return problem.add(fact, lambda builder: builder.arith(products, equations))


def split_zero_products(problem: Problem) -> bool:
    """Where the goal's case makes a product zero, so is one of its factors. This shows quotients defined."""
    lemma, added = problem.library("product_nonzero"), False
    for atom in list(problem.focus):
        if lemma and atom.op == "le" and len(p := poly.from_term(atom.args[1])) == 1:
            [factors] = p
            zero = problem.normal(make("eq", atom.args[1], ZERO))
            if len(factors) > 1 and all(map(problem.solver.truth, conjuncts(zero))):
                for i, factor in enumerate(factors[:-1]):
                    rest = poly.to_term({factors[i + 1 :]: fmpq(1)})
                    added |= apply_lemma(problem, lemma, [factor, rest], problem.generation[atom])
    return added
