"""The rules that add a fact outright. Each returns a formula that is true whatever its inputs are."""

from collections.abc import Sequence

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.calls import apply, spine
from verify.kernel.errors import Rejected
from verify.kernel.evaluate import Evaluator
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import ZERO, and_, implies, not_
from verify.kernel.terms import Term, make, substitute
from verify.kernel.types import BOOL, INT, fits, spell


def _universal(formula: Term) -> tuple[Term, list[Term]]:
    if formula.op != "all":
        raise Rejected("the formula is not universal")
    return formula.args[0], list(formula.args[1:])


def instance(universal: Term, values: Sequence[Term]) -> tuple[Term, Term]:
    """That the values lie in the domains of the leading quantifiers, and the body at those values."""
    guards = []
    for given, value in enumerate(values):
        f, domain = _universal(universal)
        if not fits(value.type, f.data[1]):
            raise Rejected(f"expected {spell(f.data[1])}, got {spell(value.type)}")
        guards += [make("in", value, substitute(members, values[:given])) for members in domain]
        universal = f.args[0]
    return and_(*guards), substitute(universal, values)


def instantiate(universal: Term, *values: Term) -> Term:
    guard, body = instance(universal, values)
    return implies(and_(universal, guard), body)


def witness(universal: Term, position: int = 0) -> Term:
    return make("witness", data=(universal, position))


def witnesses(universal: Term, count: int) -> list[Term]:
    return [witness(universal, position) for position in range(count)]


def obtain(universal: Term, count: int = 1) -> Term:
    """A universal formula that fails, fails at the witnesses of so many of its leading quantifiers."""
    guard, body = instance(universal, witnesses(universal, count))
    return implies(not_(universal), and_(guard, not_(body)))


def expand(normal: Normalizer, universal: Term) -> Term:
    """A universal formula over a closed set follows from its instances."""
    f, domain = _universal(universal)
    if not domain:
        raise Rejected("the formula ranges over a whole type")
    return implies(and_(*[substitute(f.args[0], [x]) for x in normal.members(domain[0])]), universal)


def unfold(call: Term) -> Term:
    """A call of an opaque definition equals its body."""
    head, arguments = spine(call)
    if head.op != "opaque":
        raise Rejected("the term calls no opaque definition")
    return make("eq", call, apply(head.args[0], *arguments))


def evaluate(formula: Term) -> Term:
    if formula.type != BOOL or not Evaluator()(formula):
        raise Rejected("the formula does not evaluate to True")
    return formula


def inequality(formula: Term) -> tuple[poly.Polynomial, bool]:
    """A normal comparison as p >= 0, or as p > 0 if the flag is set."""
    atom = not_(formula) if formula.op == "not" else formula
    if atom.op != "le" or atom.args[0] is not ZERO:
        raise Rejected("a factor is not an inequality")
    p = poly.from_term(atom.args[1])
    if atom is formula:
        return p, False
    if atom.args[1].type == INT:
        return poly.total([poly.scaled(p, -1), poly.constant(-1)]), False
    return poly.scaled(p, -1), True


def arith(
    normal: Normalizer,
    products: Sequence[tuple[fmpq, Sequence[Term]]],
    equations: Sequence[tuple[Term, Term]],
) -> Term:
    """Inequalities and equations cannot all hold if a combination of them is absurd.

    A product is a positive number and some inequalities. An equation is a pair (multiplier, p) for p == 0.
    """
    summands, strict = [], False
    for weight, factors in products:
        if weight <= 0:
            raise Rejected("a weight is not positive")
        summand, readings = poly.constant(weight), [inequality(factor) for factor in factors]
        for p, _ in readings:
            summand = poly.product(summand, p)
        summands.append(summand)
        strict = strict or all(is_strict for _, is_strict in readings)
    summands += [poly.from_term(normal(make("mul", multiplier, p))) for multiplier, p in equations]
    combination = poly.total(summands)
    value = combination.get((), 0)
    if any(combination) or value > 0 or (value == 0 and not strict):
        raise Rejected("the combination is not absurd")
    premises = [factor for _, factors in products for factor in factors]
    return not_(and_(*premises, *[make("eq", p, ZERO) for _, p in equations]))
