"""Refute inequalities that are not linear, with multipliers that are polynomials in the scalars."""

from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement
from math import comb

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.terms import Term
from verify.search.automatic.branch import Branch
from verify.search.automatic.clock import seconds_left
from verify.search.automatic.facts import Fact, absurdity
from verify.search.automatic.relaxation import Place, Rows, row_of
from verify.search.farkas import Row, absurd_combination, exact_weights

_MOST_PRODUCTS = 30_000
_DEFINED_BY_PRODUCTS = ("inv", "sqrt")
Inequality = tuple[poly.Polynomial, bool]  # and whether it is strict
Multiple = tuple[poly.Monomial, int, int]  # of the equation that two rows state


def live_rows(branch: Branch) -> list[Rows]:
    stack = branch.relaxation.stack
    return [rows for rows in stack if rows.source in branch.active and rows.source not in branch.retired]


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


def _product(factors: list[Inequality]) -> Inequality:
    return reduce(poly.product, [form for form, _ in factors]), all(strict for _, strict in factors)


def _multiple(monomial: poly.Monomial, equation: Inequality) -> Row:
    return Row(row_of(poly.product({monomial: fmpq(1)}, equation[0]), False).form, "==")


def _is_special(monomial: poly.Monomial) -> bool:
    return len(monomial) > 1 and any(atom.op in _DEFINED_BY_PRODUCTS for atom in monomial)


def _equations(rows: list[Inequality]) -> list[tuple[int, int]]:
    """The pairs of rows that together state an equation about a quotient or a root."""
    special = [j for j, (form, strict) in enumerate(rows) if not strict and any(map(_is_special, form))]
    return [(j, k) for j in special for k in special if j < k and rows[j][0] == poly.scaled(rows[k][0], -1)]


def _cancelling(rows: list[Inequality], equation: poly.Polynomial) -> list[poly.Monomial]:
    """The monomials by which an equation must be multiplied to cancel its quotient from the rows."""
    leading = Counter(max(equation, key=lambda monomial: (_is_special(monomial), len(monomial))))
    found: dict[poly.Monomial, None] = {}
    pending = list(dict.fromkeys(monomial for form, _ in rows for monomial in form))
    while pending:
        atoms = Counter(pending.pop())
        if leading <= atoms and (rest := tuple((atoms - leading).elements())) not in found:
            found[rest] = None
            pending += poly.product({rest: fmpq(1)}, equation)
    return list(found)


def refute_by_products(branch: Branch, degree: int) -> Fact | None:
    """Multiply each row by up to `degree` of the inequalities that speak of the scalars alone."""
    live = live_rows(branch)
    in_products = (atom for rows in live for m in rows.block.monomials if len(m) > 1 for atom in m)
    factors = {*scalars(branch), *(atom for atom in in_products if atom.op != "app")}
    places = [(rows, i) for rows in live for i in range(len(rows.block.matrix))]
    bounds = [j for j, (r, _) in enumerate(places) if all(factors.issuperset(m) for m in r.block.monomials)]
    if comb(len(bounds) + degree, degree) * len(places) > _MOST_PRODUCTS:
        return None
    plain = [(rows.block.polynomial(i), bool(rows.block.matrix.strict[i])) for rows, i in places]
    choices = [choice for d in range(degree + 1) for choice in combinations_with_replacement(bounds, d)]
    products = list(dict.fromkeys(tuple(sorted((j, *c))) for c in choices for j in range(len(places))))
    expanded = [_product([plain[j] for j in product]) for product in products]
    multiples = [(m, j, k) for j, k in _equations(plain) for m in _cancelling(expanded, plain[j][0])]
    rows = [row_of(*row) for row in expanded] + [_multiple(m, plain[j]) for m, j, _ in multiples]
    weights = absurd_combination(rows, seconds_left())
    if weights is None:
        return None
    used = [products[j] for j in weights if j < len(products)]
    return _justified(places, used, [multiples[j - len(products)] for j in weights if j >= len(products)])


def _justified(
    places: list[Place], products: list[tuple[int, ...]], multiples: list[Multiple]
) -> Fact | None:
    """The weights are found again for the rows as the kernel scales them."""
    needed = dict.fromkeys(j for group in [*products, *(m[1:] for m in multiples)] for j in group)
    found = {j: justify(places[j][1]) for j in needed if (justify := places[j][0].justify)}
    plain = {j: rules.inequality(formula) for j, (formula, _) in found.items()}
    rows = [row_of(*_product([plain[j] for j in product])) for product in products]
    weights = exact_weights(rows + [_multiple(m, plain[j]) for m, j, _ in multiples])
    if weights is None:
        return None
    equations = [
        (poly.to_term({monomial: weights[i]}), poly.to_term(plain[j][0]))
        for i, (monomial, j, _) in enumerate(multiples, len(products))
        if i in weights
    ]
    terms = [(weights[i], [found[j][0] for j in group]) for i, group in enumerate(products) if i in weights]
    return absurdity([fact for _, fact in found.values()], terms, equations)
