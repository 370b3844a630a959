"""The total model, as a plain interpreter of terms that shares no code with the evaluator or the rules.

A partial operation gives its type's default outside its domain. A quantifier over a whole type sees a few
small values only, and `exp`, `log` and `sqrt` give floats, which are compared with a tolerance.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from flint import fmpq

from scripts.trust.python_meaning import NAMES, subsets, tuples
from verify.kernel.terms import Term
from verify.kernel.types import Type


def default(type_: Type) -> Any:
    return {"Bool": False, "Set": frozenset(), "Seq": ()}.get(type_[0], 0)


def small_values(type_: Type) -> list[Any]:
    if type_[0] in ("Set", "Seq"):
        members = frozenset(small_values(type_[1])[:3])
        found = subsets(members) if type_[0] == "Set" else tuples(members, 0) | tuples(members, 2)
        return sorted(found, key=len)
    whole = [0, 1, -1, 2, -2, 3, 4, 5]
    return {"Bool": [False, True], "Int": whole, "Real": [Fraction(1, 2), *whole, Fraction(-7, 3)]}[type_[0]]


def plain(value: Any) -> Any:
    """A value of the kernel's evaluator, with Fractions for its rationals."""
    if isinstance(value, frozenset | tuple):
        return type(value)(map(plain, value))
    return Fraction(int(value.p), int(value.q)) if isinstance(value, fmpq) else value


def _equal(x: Any, y: Any) -> bool:
    return math.isclose(x, y, abs_tol=1e-12) if float in (type(x), type(y)) else x == y


def _inverse(x: Any) -> Any:
    return Fraction(1) / x if x else 0


_MEANINGS: dict[str, Callable[..., Any]] = {
    "add": lambda *xs: sum(xs),
    "mul": lambda *xs: math.prod(xs),
    "inv": _inverse,
    "pow": lambda x, n: NAMES["power"](x if n >= 0 else _inverse(x), abs(n)),
    "floor": math.floor,
    "exp": math.exp,
    "log": lambda x: math.log(x) if x > 0 else 0,
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else 0,
    "factorial": lambda n: NAMES["factorial"](int(n)) if n >= 0 else 0,
    "binomial": lambda n, k: math.comb(int(n), int(k)) if min(n, k) >= 0 else 0,
    "and": lambda *ps: all(ps),
    "not": lambda p: not p,
    "le": lambda x, y: x <= y or _equal(x, y),
    "eq": _equal,
    "ite": lambda p, x, y: x if p else y,
    "in": lambda x, members: x in members,
    "subset": lambda a, b: a <= b,
    "set": lambda *members: frozenset(members),
    "seq": lambda *entries: entries,
    "union": lambda *sets: frozenset().union(*sets),
    "inter": lambda *sets: reduce(frozenset.intersection, sets),
    "diff": lambda a, b: a - b,
    "flatten": lambda family: frozenset().union(*family),
    "range": lambda a, b: frozenset(NAMES["range"](int(a), int(b))),
    "subsets": subsets,
    "choose": subsets,
    "tuples": lambda alphabet, length: tuples(alphabet, int(length)),
    "len": len,
    "length": len,
    "app": lambda f, x: f(x),
    "named": lambda body: body,
    "opaque": lambda body: body,
    "lookup": lambda key, keys, values, other: dict(zip(keys, values, strict=False)).get(key, other),
    "all": lambda f, members: all(map(f, members)),
    "sum": lambda f, members: sum(map(f, members)),
    "prod": lambda f, members: math.prod(map(f, members)),
    "max": lambda f, members: max(map(f, members), default=0),
    "filter": lambda f, members: frozenset(filter(f, members)),
    "image": lambda f, members: frozenset(map(f, members)),
    "tabulate": lambda f, length: tuple(map(f, NAMES["range"](int(length)))),
}


def meaning(term: Term, bound: tuple[Any, ...] = ()) -> Any:
    match term.op:
        case "num":
            return plain(term.data)
        case "var":
            return bound[term.data[0]]
        case "lam":
            return lambda x: meaning(term.args[0], (x, *bound))
        case "witness":
            return _counterexample(*term.data)
        case "all":
            return _MEANINGS["all"](*_quantified(term, bound))
        case "index":
            entries, i = (meaning(arg, bound) for arg in term.args)
            return entries[int(i)] if 0 <= i < len(entries) else default(term.type)
    return _MEANINGS[term.op](*(meaning(arg, bound) for arg in term.args))


def _quantified(universal: Term, bound: tuple[Any, ...]) -> tuple[Any, Any]:
    f, *domain = universal.args
    return meaning(f, bound), meaning(domain[0], bound) if domain else small_values(f.data[1])


def _counterexample(universal: Term, position: int) -> Any:
    """Each leading quantifier in turn takes the first value at which what it governs fails."""
    chosen: tuple[Any, ...] = ()
    for _ in range(position + 1):
        (f, members), function = _quantified(universal, chosen), universal.args[0]
        chosen = (next((x for x in members if not f(x)), default(function.data[1])), *chosen)
        universal = function.args[0]
    return chosen[0]


def has_type(value: Any, type_: Type) -> bool:
    if type_[0] in ("Set", "Seq"):
        return all(has_type(member, type_[1]) for member in value)
    return isinstance(value, bool) == (type_[0] == "Bool") and (type_[0] != "Int" or value == int(value))
