"""The condition under which a term, read from left to right, meets no undefined value."""

from functools import cache

from verify.kernel.calls import apply, reduced, spine
from verify.kernel.notation import FALSE, TRUE, ZERO, and_, implies, lam, less, not_, within
from verify.kernel.signatures import BINDERS
from verify.kernel.terms import Term, lift, make, var


def _every(*conditions: Term) -> Term:
    needed = [condition for condition in conditions if condition is not TRUE]
    return needed[0] if len(needed) == 1 else and_(*needed)


def _when(guard: Term, condition: Term) -> Term:
    return TRUE if condition is TRUE else implies(guard, condition)


def _for_each(f: Term, condition: Term, *domain: Term) -> Term:
    return TRUE if condition is TRUE else make("all", make("lam", condition, data=f.data), *domain)


def own_condition(term: Term) -> Term:
    """What the operation at the root asks of its arguments."""
    match term.op, term.args:
        case "inv", [x]:
            return not_(make("eq", x, ZERO))
        case "pow", [base, exponent]:
            return implies(less(exponent, ZERO), not_(make("eq", base, ZERO)))
        case "log", [x]:
            return less(ZERO, x)
        case "sqrt" | "factorial" | "binomial", [x, *_]:
            return make("le", ZERO, x)
        case "index", [sequence, i]:
            return within(i, make("length", sequence))
        case "max", [_, domain]:
            return not_(make("all", lam(domain.type[1], FALSE), domain))
    return TRUE


@cache
def defined(term: Term) -> Term:
    match term.op, term.args:
        case "and", [first, *rest]:
            return _every(defined(first), _when(first, defined(and_(*rest))))
        case "ite", [condition, then, otherwise]:
            branches = _when(condition, defined(then)), _when(not_(condition), defined(otherwise))
            return _every(defined(condition), *branches)
        case _, _ if term.type[0] == "Fn":  # handed to an unknown function, which may call it anywhere
            if term.op in ("var", "symbol", "witness"):
                return TRUE
            inner = defined(apply(lift(term), var(0, term.type[1])))
            return TRUE if inner is TRUE else make("all", lam(term.type[1], inner))
        case "app", _:
            return _defined_call(*spine(term))
        case "tabulate", [f, length]:
            return _every(defined(length), _for_each(f, defined(f.args[0]), make("range", ZERO, length)))
        case op, [f, *domain] if op in BINDERS:
            return _every(
                *map(defined, domain), _for_each(f, defined(f.args[0]), *domain), own_condition(term)
            )
    return _every(*map(defined, term.args), own_condition(term))


def _defined_call(head: Term, arguments: list[Term]) -> Term:
    """A known function is looked into, so that a function handed to it counts only where it is called."""
    if head.op in ("named", "opaque"):
        return defined(apply(head.args[0], *arguments))
    if head.op != "lam":
        return _every(*map(defined, arguments))
    count, call = reduced(head, arguments)
    return _every(*map(_defined_argument, arguments[:count]), defined(call))


def _defined_argument(argument: Term) -> Term:
    if argument.type[0] != "Fn":
        return defined(argument)
    return _every(*map(_defined_argument, spine(argument)[1]))


def defined_and_true(statement: Term) -> Term:
    """What a deduction must prove of a statement; the two parts share their leading quantifiers."""
    if statement.op != "all":
        return and_(defined(statement), statement)
    f, *domain = statement.args
    return and_(*map(defined, domain), _for_each(f, defined_and_true(f.args[0]), *domain))
