"""Equality, inclusion and membership, spelt out as simpler formulas. None means: already an atom."""

from verify.kernel.notation import TRUE, ZERO, and_, equals_member, exists, implies, lam, not_, or_
from verify.kernel.terms import Term, lift, make, substitute, var
from verify.kernel.types import BOOL, INT, REAL, fits


def _for_each_index(length: Term, body: Term) -> Term:
    return make("all", lam(INT, body), make("range", ZERO, length))


def _entry(sequence: Term) -> Term:
    return make("index", lift(sequence), var(0, INT))


def equality(x: Term, y: Term) -> Term | None:
    if x is y:
        return TRUE
    if y.order() < x.order():
        return make("eq", y, x)
    if x.type == BOOL:
        return and_(implies(x, y), implies(y, x))
    if fits(x.type, REAL):
        return and_(make("le", x, y), make("le", y, x))
    if x.type[0] == "Set":
        return and_(make("subset", x, y), make("subset", y, x))
    if x.type[0] == "Seq":
        entries = _for_each_index(make("length", x), make("eq", _entry(x), _entry(y)))
        return and_(make("eq", make("length", x), make("length", y)), entries)
    return None


def own_member(domain: Term) -> Term:
    """That the variable of a loop over the domain lies in the domain."""
    return make("in", var(0, domain.type[1]), lift(domain))


def inclusion(a: Term, b: Term) -> Term:
    element = a.type[1]
    return TRUE if a is b else make("all", lam(element, make("in", var(0, element), lift(b))), a)


def membership(x: Term, members: Term) -> Term | None:
    match members.op, members.args:
        case "set", listed:
            return or_(*[make("eq", x, member) for member in listed])
        case "union", parts:
            return or_(*[make("in", x, part) for part in parts])
        case "inter", parts:
            return and_(*[make("in", x, part) for part in parts])
        case "diff", [kept, removed]:
            return and_(make("in", x, kept), not_(make("in", x, removed)))
        case "ite", [condition, then, otherwise]:
            return make("ite", condition, make("in", x, then), make("in", x, otherwise))
        case "range" | "filter", _ if not fits(x.type, members.type[1]):
            return equals_member(x, members)  # a Real may lie between the bounds and be no integer
        case "range", [start, stop]:
            return and_(make("le", start, x), not_(make("le", stop, x)))
        case "filter", [condition, domain]:
            return and_(make("in", x, domain), substitute(condition.args[0], [x]))
        case "image", [f, domain]:
            return exists(f.data[1], make("eq", lift(x), f.args[0]), domain)
        case "flatten", [family]:
            return exists(family.type[1], make("in", lift(x), var(0, family.type[1])), family)
        case "subsets", [whole]:
            return make("subset", x, whole)
        case "choose", [whole, size]:
            return and_(make("subset", x, whole), make("eq", make("len", x), size))
        case "tuples", [alphabet, length]:
            entries = _for_each_index(length, make("in", _entry(x), lift(alphabet)))
            return and_(make("eq", make("length", x), length), entries)
    return None
