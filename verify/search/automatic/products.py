"""Refute inequalities that are not linear, with multipliers that are polynomials in the scalars."""

from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement
from math import comb

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.limits import spend
from verify.kernel.terms import Term
from verify.search.automatic.branch import Branch
from verify.search.automatic.clock import seconds_left
from verify.search.automatic.facts import Fact, absurdity
from verify.search.automatic.relaxation import Rows, row_of
from verify.search.farkas import Row, absurd_combination, exact_weights

_MOST_PRODUCTS = 30_000
Place = tuple[Rows, int]


def live_rows(branch: Branch) -> list[Rows]:
    return [
        r for r in branch.relaxation.stack if r.source in branch.active and r.source not in branch.retired
    ]


def scalars(branch: Branch) -> list[Term]:
    """Atoms whose values would make the rows linear, the most telling first."""
    monomials = dict.fromkeys(m for rows in live_rows(branch) for m in rows.block.monomials)
    found: dict[Term, None] = {}
    for atom in dict.fromkeys(atom for monomial in monomials for atom in monomial):
        if atom.op in ("inv", "pow", "exp", "log", "sqrt") and atom.free:
            found |= dict.fromkeys(a for m in poly.from_term(atom.args[0]) for a in m if a.op != atom.op)
    products = [m for m in monomials if len(m) > 1]
    while products := [m for m in products if sum(a not in found and a.op != "inv" for a in m) > 1]:
        counts = Counter(atom for m in products for atom in m if atom not in found and atom.op != "inv")
        found[max(counts, key=lambda atom: (not atom.args, counts[atom]))] = None
    return list(found)


def _product(rows: list[Row]) -> Row:
    form = reduce(poly.product, [row.form for row in rows])  # type: ignore[arg-type]
    return Row(form, ">" if all(row.relation == ">" for row in rows) else ">=")


def _rewrites(rows: list[Row], equation: poly.Polynomial) -> list[poly.Monomial]:
    """The monomials by which an equation must be multiplied to cancel its quotient from the rows."""
    leading = Counter(max(equation, key=lambda m: (any(a.op in ("inv", "sqrt") for a in m), len(m))))
    found: dict[poly.Monomial, None] = {}
    pending: list[poly.Monomial] = list(dict.fromkeys(m for row in rows for m in row.form))  # type: ignore[misc]
    while pending:
        atoms = Counter(pending.pop())
        if leading <= atoms and (rest := tuple((atoms - leading).elements())) not in found:
            found[rest] = None
            pending += poly.product({rest: fmpq(1)}, equation)
    return list(found)


def refute_by_products(branch: Branch, degree: int) -> Fact | None:
    """Multiply each row by up to `degree` of the inequalities that speak of the scalars alone."""
    places = [(rows, i) for rows in live_rows(branch) for i in range(len(rows.block.matrix))]
    plain = [Row(r.block.polynomial(i), ">" if r.block.matrix.strict[i] else ">=") for r, i in places]  # type: ignore[arg-type]
    factors = {
        atom
        for rows, _ in places
        for m in rows.block.monomials
        if len(m) > 1
        for atom in m
        if not atom.args or atom.op == "ite"
    }
    factors.update(scalars(branch))
    bounds = [j for j, (r, _) in enumerate(places) if all(a in factors for m in r.block.monomials for a in m)]
    if comb(len(bounds) + degree, degree) * len(places) > _MOST_PRODUCTS:
        return None
    choices = [c for d in range(degree + 1) for c in combinations_with_replacement(bounds, d)]
    products = list(
        dict.fromkeys(tuple(sorted((j, *choice))) for choice in choices for j in range(len(places)))
    )
    spend(len(products))
    rows = [_product([plain[j] for j in product]) for product in products]
    equations = [(m, j, k) for j, k in _equations(plain) for m in _rewrites(rows, plain[j].form)]  # type: ignore[arg-type]
    rows += [_multiple(m, plain[j]) for m, j, _ in equations]
    weights = absurd_combination(rows, seconds_left())
    if weights is None:
        return None
    used = [products[j] for j in weights if j < len(products)]
    return _justified(places, used, [equations[j - len(products)] for j in weights if j >= len(products)])


def _multiple(monomial: poly.Monomial, equation: Row) -> Row:
    return Row(poly.product({monomial: fmpq(1)}, equation.form), "==")  # type: ignore[arg-type]


def _equations(rows: list[Row]) -> list[tuple[int, int]]:
    """The pairs of rows that together state an equation about a quotient or a root."""
    special = [
        j
        for j, row in enumerate(rows)
        if row.relation == ">="
        and any(len(m) > 1 and any(a.op in ("inv", "sqrt") for a in m) for m in row.form)
    ]  # type: ignore[attr-defined,arg-type]
    return [
        (j, k) for j in special for k in special if j < k and rows[j].form == poly.scaled(rows[k].form, -1)
    ]  # type: ignore[arg-type]


def _justified(
    places: list[Place], products: list[tuple[int, ...]], equations: list[tuple[poly.Monomial, int, int]]
) -> Fact | None:
    """The weights are found again for the rows as the kernel scales them."""
    needed = dict.fromkeys(
        [j for product in products for j in product] + [j for e in equations for j in e[1:]]
    )
    found = {j: justify(places[j][1]) for j in needed if (justify := places[j][0].justify)}
    rows = [_product([row_of(found[j][0]) for j in product]) for product in products]
    weights = exact_weights(rows + [_multiple(m, row_of(found[j][0])) for m, j, _ in equations])
    if weights is None:
        return None
    multiples = [
        (poly.to_term({m: weight}), poly.to_term(row_of(found[j][0]).form))  # type: ignore[arg-type]
        for index, (m, j, _) in enumerate(equations, len(products))
        if (weight := weights.get(index))
    ]
    terms = [
        (weights[i], [found[j][0] for j in product]) for i, product in enumerate(products) if i in weights
    ]
    return absurdity([fact for _, fact in found.values()], terms, multiples)
