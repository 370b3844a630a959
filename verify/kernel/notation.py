"""Derived notation, spelt out in the primitive operations."""

from verify.kernel.terms import Term, bind, lift, make, num, var
from verify.kernel.types import Type

TRUE = make("and")
FALSE = make("not", TRUE)
ZERO, ONE = num(0), num(1)


def not_(p: Term) -> Term:
    return p.args[0] if p.op == "not" else make("not", p)


def and_(*ps: Term) -> Term:
    return make("and", *ps)


def or_(*ps: Term) -> Term:
    return not_(and_(*map(not_, ps)))


def implies(p: Term, q: Term) -> Term:
    return not_(and_(p, not_(q)))


def conjuncts(p: Term) -> tuple[Term, ...]:
    return p.args if p.op == "and" else (p,)


def negative(x: Term) -> Term:
    return make("mul", num(-1), x)


def minus(x: Term, y: Term) -> Term:
    return make("add", x, negative(y))


def over(x: Term, y: Term, place: str | None = None) -> Term:
    return make("mul", x, make("inv", y, data=place))


def less(x: Term, y: Term) -> Term:
    return not_(make("le", y, x))


def within(i: Term, size: Term) -> Term:
    return make("in", i, make("range", ZERO, size))


def lam(parameter: Type, body: Term) -> Term:
    """A function of a nameless parameter, which is variable 0 of `body`."""
    return make("lam", body, data=("", parameter))


def for_all(name: Term, body: Term, *domain: Term) -> Term:
    """`body` for all values of a symbol: those in the domain, if one is given."""
    return make("all", bind(name, body), *domain)


def exists(parameter: Type, body: Term, domain: Term) -> Term:
    return not_(make("all", lam(parameter, not_(body)), domain))


def equals_member(x: Term, domain: Term) -> Term:
    element = domain.type[1]
    return exists(element, make("eq", lift(x), var(0, element)), domain)
