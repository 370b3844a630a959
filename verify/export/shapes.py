"""Recognise the notation that the parser spelt out in primitive operations.

Each function undoes one rule of `kernel/builtins.py`, and matches only a term that means what it returns.
"""

from verify.kernel.notation import ONE, ZERO, negative, not_
from verify.kernel.terms import Term, lift, var
from verify.kernel.types import INT

Link = tuple[Term, str, Term]
_RELATIONS = {"le": ("≤", ">"), "eq": ("=", "≠"), "in": ("∈", "∉"), "subset": ("⊆", "⊈")}
_MIRRORED = {"≤": "≥", ">": "<", "=": "=", "≠": "≠"}
_CHAINS = ({"≤", "<", "="}, {"≥", ">", "="}, {"⊆", "="})


def negated(term: Term) -> Term | None:
    """x, if the term is -x."""
    match term:
        case Term(op="mul", args=[Term(op="num", data=-1), x]):
            return x
    return None


def quotient(term: Term) -> tuple[Term, Term] | None:
    match term:
        case Term(op="mul", args=[x, Term(op="inv", args=[y])]):
            return x, y
    return None


def ceiling(term: Term) -> Term | None:
    inner = negated(term)
    return negated(inner.args[0]) if inner is not None and inner.op == "floor" else None


def remainder(term: Term) -> tuple[Term, Term] | None:
    match term.op == "add" and len(term.args) == 2 and negated(term.args[1]):
        case Term(op="mul", args=[y, Term(op="floor", args=[ratio])]) if quotient(ratio) == (term.args[0], y):
            return term.args[0], y
    return None


def choice(term: Term) -> tuple[str, list[Term]] | None:
    """`abs`, `min` or `max` of some numbers."""
    match term:
        case Term(op="ite", args=[Term(op="le", args=[x, y]), then, otherwise]):
            if x is ZERO and then is y and otherwise is negative(y):
                return "abs", [y]
            if (then, otherwise) in ((x, y), (y, x)):
                return "min" if then is x else "max", [x, y]
    return None


def indicator(term: Term) -> Term | None:
    return term.args[0] if term.op == "ite" and term.args[1:] == (ONE, ZERO) else None


def mean_depth(term: Term) -> int:
    """How many nested sums a mean runs over; 0 if the term is no mean."""
    total, count = quotient(term) or (ZERO, ZERO)
    depth = 0
    while total.op == count.op == "sum" and total.args[1] is count.args[1]:
        total, count, depth = total.args[0].args[0], count.args[0].args[0], depth + 1
    return depth if count is ONE else 0


def entries_of(term: Term) -> Term | None:
    """s, if the term is the set of the entries of the sequence s."""
    match term:
        case Term(op="image", args=[f, Term(op="range", args=[start, Term(op="length", args=[sequence])])]):
            entry = f.args[0]
            if start is ZERO and entry.op == "index" and entry.args == (lift(sequence), var(0, INT)):
                return sequence
    return None


def is_table(term: Term) -> bool:
    """A function that only looks its argument up."""
    match term:
        case Term(op="lam", args=[Term(op="lookup", args=[key, _, _, default])]):
            return key is var(0, key.type) and not default.loose
    return False


def comparison(term: Term) -> Link | None:
    denied = term.op == "not"
    inner = term.args[0] if denied else term
    return (inner.args[0], _RELATIONS[inner.op][denied], inner.args[1]) if inner.op in _RELATIONS else None


def _readings(link: Link) -> list[Link]:
    """The parser keeps no record of which way a comparison faced. The likelier way comes first."""
    left, relation, right = link
    if relation not in _MIRRORED:
        return [link]
    mirrored = right, _MIRRORED[relation], left
    turn = relation in "≤>" and (left.literal if left.literal != right.literal else relation == ">")
    return [mirrored, link] if turn else [link, mirrored]


def chain(formulas: tuple[Term, ...]) -> list[Link] | None:
    """Comparisons that each begin where the last one ended, and all face one way."""
    links = [link for formula in formulas if (link := comparison(formula))]
    if not links or len(links) < len(formulas):
        return None
    for first in _readings(links[0]):
        found = [first]
        for link in links[1:]:
            found += [reading for reading in _readings(link) if reading[0] is found[-1][2]][:1]
        relations = {relation for _, relation, _ in found}
        if len(found) == len(links) and (len(links) == 1 or any(relations <= way for way in _CHAINS)):
            return found
    return None


def connective(term: Term) -> tuple[str, list[Term]] | None:
    """`or` and `implies` have one form. It reads as `or` if it would begin with a `not`."""
    match term:
        case Term(op="not", args=[Term(op="and", args=[p, q])]) if p.op != "not" or p.args[0].op == "le":
            return "implies", [p, not_(q)]
        case Term(op="not", args=[Term(op="and", args=denials)]) if len(denials) > 1:
            return "or", [not_(denial) for denial in denials]
    return None
