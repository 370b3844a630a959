"""Polynomials with rational coefficients over opaque terms, and their canonical form as terms."""

from collections.abc import Iterable, Mapping
from functools import cache, reduce

from flint import fmpq

from verify.kernel.limits import check_bits, spend
from verify.kernel.terms import Term, make, num

Monomial = tuple[Term, ...]  # factors in canonical order; () is the constant 1
Polynomial = Mapping[Monomial, fmpq]  # no coefficient is zero

_ZERO, _ONE = fmpq(0), fmpq(1)
_MONOMIAL_WORK = 20


def constant(value: int | fmpq) -> Polynomial:
    return {(): fmpq(value)} if value else {}


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: dict[Monomial, fmpq] = {}
    for polynomial in polynomials:
        spend(_MONOMIAL_WORK * len(polynomial))
        for monomial, coefficient in polynomial.items():
            result[monomial] = _bounded(result[monomial] + coefficient) if monomial in result else coefficient
            if not result[monomial]:
                del result[monomial]
    return result


def _bounded(coefficient: fmpq) -> fmpq:
    if (bits := coefficient.height_bits()) > 256:
        check_bits(bits)
    return coefficient


def scaled(polynomial: Polynomial, factor: int | fmpq) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()} if factor else {}


def product(first: Polynomial, second: Polynomial) -> Polynomial:
    atoms = len(first) * sum(map(len, second)) + len(second) * sum(map(len, first))
    spend(atoms + _MONOMIAL_WORK * len(first) * len(second))
    rows = (_multiple(second, m, a) for m, a in first.items())
    return next(rows) if len(first) == 1 else total(rows)


def _multiple(polynomial: Polynomial, m: Monomial, a: fmpq) -> Polynomial:
    return {
        tuple(sorted(m + n, key=Term.order)) if m and n else m + n: _bounded(a * b)
        for n, b in polynomial.items()
    }


def monomials(polynomial: Polynomial) -> list[Monomial]:
    """In canonical order, with the constant last."""
    return sorted(polynomial, key=_rank)


@cache
def _rank(monomial: Monomial) -> tuple[bool, list[bytes]]:
    return not monomial, [atom.order() for atom in monomial]


def content(polynomial: Polynomial) -> fmpq:
    """The positive number that divides the non-constant coefficients into coprime integers."""
    coefficients = [coefficient for monomial, coefficient in polynomial.items() if monomial]
    return reduce(lambda common, coefficient: _bounded(common.gcd(coefficient)), coefficients, _ZERO)


@cache
def from_term(term: Term) -> Polynomial:
    if term.op == "num":
        return constant(term.data)
    return combined(term.op, term.args) if term.op in ("add", "mul") else {(term,): _ONE}


def combined(op: str, terms: Iterable[Term]) -> Polynomial:
    """Their sum or their product."""
    return total(map(from_term, terms)) if op == "add" else reduce(product, map(from_term, terms))


def to_term(polynomial: Polynomial) -> Term:
    summands = []
    for monomial in monomials(polynomial):
        coefficient = polynomial[monomial]
        factors = monomial if monomial and coefficient == 1 else (num(coefficient), *monomial)
        summands.append(factors[0] if len(factors) == 1 else make("mul", *factors))
    return make("add", *summands) if len(summands) > 1 else summands[0] if summands else num(0)
