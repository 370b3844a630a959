"""Polynomials with rational coefficients over opaque terms, and their canonical form as terms."""

from collections.abc import Iterable, Mapping
from functools import cache, reduce

from flint import fmpq, fmpz

from verify.kernel.limits import check_bits, spend
from verify.kernel.terms import Term, make, num

Monomial = tuple[Term, ...]  # factors in canonical order; () is the constant 1
Polynomial = Mapping[Monomial, fmpq]  # no coefficient is zero

_ONE = fmpq(1)
_MONOMIAL_WORK = 20


def constant(value: int | fmpq) -> Polynomial:
    return {(): fmpq(value)} if value else {}


def total(polynomials: Iterable[Polynomial]) -> Polynomial:
    result: dict[Monomial, fmpq] = {}
    for polynomial in polynomials:
        spend(_MONOMIAL_WORK * len(polynomial))
        for monomial, coefficient in polynomial.items():
            result[monomial] = result[monomial] + coefficient if monomial in result else coefficient
            if (bits := result[monomial].height_bits()) > 256:
                check_bits(bits)
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def scaled(polynomial: Polynomial, factor: int | fmpq) -> Polynomial:
    return {monomial: coefficient * factor for monomial, coefficient in polynomial.items()} if factor else {}


def product(first: Polynomial, second: Polynomial) -> Polynomial:
    spend(len(first) * sum(map(len, second)) + len(second) * sum(map(len, first)))
    return total(
        {tuple(sorted(m + n, key=Term.order)) if m and n else m + n: a * b for n, b in second.items()}
        for m, a in first.items()
    )


def monomials(polynomial: Polynomial) -> list[Monomial]:
    """In canonical order, with the constant last."""
    return sorted(polynomial, key=_rank)


@cache
def _rank(monomial: Monomial) -> tuple[bool, list[bytes]]:
    return not monomial, [atom.order() for atom in monomial]


def content(polynomial: Polynomial) -> fmpq:
    """The positive number that divides the non-constant coefficients into coprime integers."""
    coefficients = [coefficient for monomial, coefficient in polynomial.items() if monomial]
    return fmpq(
        reduce(fmpz.gcd, [c.p for c in coefficients], fmpz(0)),
        reduce(fmpz.lcm, [c.q for c in coefficients], fmpz(1)),
    )


@cache
def from_term(term: Term) -> Polynomial:
    if term.op == "num":
        return constant(term.data)
    if term.op == "add":
        return total(map(from_term, term.args))
    if term.op == "mul":
        return reduce(product, map(from_term, term.args))
    return {(term,): _ONE}


def to_term(polynomial: Polynomial) -> Term:
    summands = []
    for monomial in monomials(polynomial):
        coefficient = polynomial[monomial]
        factors = monomial if monomial and coefficient == 1 else (num(coefficient), *monomial)
        summands.append(factors[0] if len(factors) == 1 else make("mul", *factors))
    return make("add", *summands) if len(summands) > 1 else summands[0] if summands else num(0)
