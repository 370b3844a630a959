"""Refute the solver's inequalities by a combination of their products, found by linear programming."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, islice

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.notation import not_
from verify.kernel.terms import Term
from verify.search.farkas import Row, absurd_combination
from verify.search.smt.problem import Problem

_MOST_FACTORS = 4


def _splits(monomial: poly.Monomial) -> Iterator[tuple[poly.Monomial, poly.Monomial]]:
    """Each way to write a monomial as a product of two that are not constant, in both orders."""
    positions = range(len(monomial))
    halves = (chosen for size in range(1, len(monomial)) for chosen in combinations(positions, size))
    pairs = (
        (tuple(monomial[i] for i in half), tuple(monomial[i] for i in positions if i not in half))
        for half in islice(halves, 126)
    )
    return iter(dict.fromkeys(pairs))


class _Products:
    """Rows that can cancel the monomials met so far: products of inequalities, multiples of equations."""

    def __init__(self, literals: list[Term], width: int) -> None:
        self.width = width  # how many inequalities are tried for one factor of a monomial
        self.readings = [rules.inequality(literal) for literal in literals]
        self.products: dict[tuple[int, ...], poly.Polynomial] = {}
        self.multiples: dict[tuple[int, poly.Monomial], poly.Polynomial] = {}
        self.equations: list[Term] = []
        self._inequalities_with: dict[poly.Monomial, list[int]] = defaultdict(list)
        self._equations_with: dict[poly.Monomial, list[int]] = defaultdict(list)
        self._covers: dict[poly.Monomial, list[tuple[int, ...]]] = {}
        weak = {poly.to_term(p) for p, strict in self.readings if not strict}
        for i, (p, strict) in enumerate(self.readings):
            opposite = poly.to_term(poly.scaled(p, -1))
            if strict or opposite not in weak:
                self.products[(i,)] = p
                for monomial in p:
                    self._inequalities_with[monomial].append(i)
            elif opposite not in self.equations:
                for monomial in p:
                    self._equations_with[monomial].append(len(self.equations))
                self.multiples[len(self.equations), ()] = p
                self.equations.append(poly.to_term(p))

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

    def _product(self, factors: tuple[int, ...]) -> poly.Polynomial:
        if factors in self.products:
            return self.products[factors]
        return poly.product(self._product(factors[:-1]), self.readings[factors[-1]][0])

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
                        self.multiples[e, right] = poly.product(self.multiples[e, ()], {right: fmpq(1)})
                        rows.append(self.multiples[e, right])
            for factors in self._cover(monomial) if len(monomial) > 1 and level[monomial] < depth else ():
                if factors not in self.products:
                    self.products[factors] = self._product(factors)
                    rows.append(self.products[factors])
            for new in dict.fromkeys(m for row in rows for m in row if m not in level):
                level[new] = level[monomial] + 1
                queue.append(new)

    def prune(self) -> None:
        """Drop the rows that have a monomial which nothing can cancel."""
        while True:
            signs = Counter((m, c > 0) for p in self.products.values() for m, c in p.items())
            free = Counter(m for p in self.multiples.values() for m in p)
            before = len(self)
            self.products = {
                key: p
                for key, p in self.products.items()
                if all(not m or free[m] or signs[m, c < 0] for m, c in p.items())
            }
            self.multiples = {
                key: p
                for key, p in self.multiples.items()
                if all(not m or free[m] > 1 or signs[m, True] or signs[m, False] for m in p)
            }
            if len(self) == before:
                return


def refute_by_products(problem: Problem, size: int, width: int, depth: int) -> bool:
    literals = [atom if holds else not_(atom) for atom, holds in problem.solver.assigned() if atom.op == "le"]
    if not any(len(m) > 1 for literal in literals for m in rules.inequality(literal)[0]):
        return False

    def priority(literal: Term) -> tuple[bool, int]:
        atom = literal.args[0] if literal.op == "not" else literal
        return atom not in problem.focus, len(rules.inequality(literal)[0])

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
