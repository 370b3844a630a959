"""Questions about the parts of a normal formula."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from verify.kernel.deduction import Deduction
from verify.kernel.notation import TRUE, lam
from verify.kernel.terms import Term, make, var
from verify.kernel.types import INT, Type

# The normaliser of a kernel deduction: what it computes for the search, the checker need not compute again.
GROUND = Deduction(TRUE, lambda *_: TRUE, unroll=True).normal


@cache
def is_unknown(term: Term) -> bool:
    """Whether a term involves a parameter or a witness."""
    return any(leaf.op != "var" for leaf in term.free)


def is_inequality(formula: Term) -> bool:
    return (formula.args[0] if formula.op == "not" else formula).op == "le"


def is_clause(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "and"


def walk(term: Term) -> Iterator[Term]:
    """Each subterm once, parents first."""
    seen, pending = set(), [term]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            yield node
            pending += reversed(node.args)


@cache
def contains(term: Term, part: Term) -> bool:
    """Whether a term without bound variables occurs in another."""
    if term is part:
        return True
    return term.depth > part.depth and part.free <= term.free and any(contains(a, part) for a in term.args)


@cache
def abstraction(term: Term, part: Term) -> Term:
    """The function that puts its argument in place of `part`."""

    @cache
    def visit(node: Term, depth: int) -> Term:
        if node is part:
            return var(depth, part.type)
        if not contains(node, part):
            return node
        return make(node.op, *[visit(arg, depth + (node.op == "lam")) for arg in node.args], data=node.data)

    return lam(part.type, visit(term, 0))


@cache
def obstacles(term: Term, linear: bool = False) -> tuple[Term, ...]:
    """The innermost unknown sets and integers that must get values before a formula is linear."""
    if not is_unknown(term):
        return ()
    if term.op == "le" or (linear and term.op == "add"):
        return _merged(obstacles(arg, True) for arg in term.args)
    if term.op == "mul":
        alone = linear and sum(arg.op != "num" for arg in term.args) == 1
        return _merged(obstacles(arg, alone) for arg in term.args)
    if term.op == "ite" and linear:
        return _merged(obstacles(arg, True) for arg in term.args)
    if term.op in ("all", "max"):
        return _merged(iter([obstacles(term.args[0].args[0], True), *map(_in_domain, term.args[1:])]))
    inner = _merged(obstacles(arg) for arg in term.args)
    return inner or ((term,) if _is_discrete(term.type, linear) and not term.loose else ())


def _is_discrete(type_: Type, linear: bool = False) -> bool:
    return _is_discrete(type_[1]) if type_[0] in ("Set", "Seq") else type_ == INT and not linear


def _in_domain(domain: Term) -> tuple[Term, ...]:
    """A comprehension is looped over as it stands."""
    if domain.op in ("filter", "image"):
        return _merged(iter([_in_domain(domain.args[0].args[0]), _in_domain(domain.args[1])]))
    return _in_domain(domain.args[0]) if domain.op == "flatten" else obstacles(domain, True)


def _merged(groups: Iterator[tuple[Term, ...]]) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def is_evaluable(formula: Term) -> bool:
    """Whether no quantifier ranges over a whole type."""
    return not any(term.op == "all" and len(term.args) == 1 for term in walk(formula))
