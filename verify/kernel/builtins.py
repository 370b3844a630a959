"""The operators and built-in functions of the claim language, as terms."""

import ast
from collections.abc import Callable
from functools import reduce

from verify.kernel.errors import InputError
from verify.kernel.notation import ONE, ZERO, and_, implies, lam, less, minus, negative, not_, over
from verify.kernel.operations import OPERATIONS
from verify.kernel.terms import Term, bind, lift, listing, make, num, symbol, var
from verify.kernel.types import INT, Type

GATHERERS = ("sum", "prod", "mean", "prob", "min", "max", "all", "any")
_NUMERIC = ("abs", "binomial", "ceil", "exp", "factorial", "floor", "log", "sqrt")
FUNCTIONS = (*_NUMERIC, "ground", "implies", "len", "range", "set", "subsets", "table", "tuple", "tuples")
PARTIAL_OPERATORS = (ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
PARTIAL_FUNCTIONS = ("binomial", "factorial", "log", "max", "mean", "min", "prob", "sqrt")

Clause = tuple[Term, Term | None, list[Term]]  # `for symbol in domain if ...`; no domain means its type


def as_type(term: Term, wanted: Type | None) -> Term:
    """`set()` and `[]` take the type that their context wants."""
    if term.op in ("set", "seq") and not term.args and wanted and wanted[0] == term.type[0]:
        return listing(term.op, [], wanted[1])
    return term


def alike(x: Term, y: Term) -> tuple[Term, Term]:
    x = as_type(x, y.type)
    return x, as_type(y, x.type)


def entries(sequence: Term) -> tuple[Term, Term, Term]:
    """A fresh index, the indices of a sequence, and its entry there."""
    i = symbol("i", INT)
    return i, make("range", ZERO, make("length", sequence)), make("index", sequence, i)


def as_set(collection: Term) -> Term:
    if collection.type[0] != "Seq":
        return collection
    i, indices, entry = entries(collection)
    return make("image", bind(i, entry), indices)


def binary(operator: ast.operator, x: Term, y: Term, place: str) -> Term:
    match operator:
        case ast.Sub() | ast.BitOr() | ast.BitAnd() if x.type[0] == "Set":
            op = {ast.Sub: "diff", ast.BitOr: "union", ast.BitAnd: "inter"}[type(operator)]
            return make(op, *alike(x, y))
        case ast.Add() if x.type[0] != "Set":
            return make("add", x, y)
        case ast.Sub():
            return minus(x, y)
        case ast.Mult():
            return make("mul", x, y)
        case ast.Div():
            return over(x, y, place)
        case ast.FloorDiv():
            return make("floor", over(x, y, place))
        case ast.Mod():
            return minus(x, make("mul", y, make("floor", over(x, y, place))))
        case ast.Pow() if y.type == INT:
            if y.op == "pow" and all(arg.op == "num" for arg in y.args):  # a tower of literals is an Int
                y = num(OPERATIONS["pow"](*[arg.data for arg in y.args]))
            return make("pow", x, y, data=place)
        case ast.Pow():
            raise InputError("an exponent must be an Int; write a real power as exp(y * log(x))")
    raise InputError("no such operator: numbers have + - * / // % **, and sets have | & -")


def compare(operator: ast.cmpop, x: Term, y: Term) -> Term:
    if isinstance(operator, ast.In | ast.NotIn):
        y = as_type(as_set(y), ("Set", x.type))
        member = make("in", as_type(x, y.type[1] if y.type[0] == "Set" else None), y)
        return member if isinstance(operator, ast.In) else not_(member)
    x, y = alike(y, x) if isinstance(operator, ast.Gt | ast.GtE) else alike(x, y)
    match operator:
        case ast.Eq():
            return make("eq", x, y)
        case ast.NotEq():
            return not_(make("eq", x, y))
        case ast.LtE() | ast.GtE():
            return make("subset" if x.type[0] == "Set" else "le", x, y)
        case ast.Lt() | ast.Gt() if x.type[0] == "Set":
            return and_(make("subset", x, y), not_(make("subset", y, x)))
        case ast.Lt() | ast.Gt():
            return less(x, y)
    raise InputError("the language has no such comparison")


def call(name: str, arguments: list[Term], place: str) -> Term:
    match name, arguments:
        case ("exp" | "floor", [_]) | ("subsets", [_]) | ("tuples" | "range", [_, _]):
            return make(name, *arguments)
        case ("log" | "sqrt" | "factorial", [_]) | ("binomial", [_, _]):
            return make(name, *arguments, data=place)
        case "ceil", [x]:
            return negative(make("floor", negative(x)))
        case "abs", [x]:
            return make("ite", make("le", ZERO, x), x, negative(x))
        case "min", [_, _, *_]:
            return reduce(lambda x, y: make("ite", make("le", x, y), x, y), arguments)
        case "max", [_, _, *_]:
            return reduce(lambda x, y: make("ite", make("le", x, y), y, x), arguments)
        case "implies", [p, q]:
            return implies(p, q)
        case "len", [x]:
            return make("length" if x.type[0] == "Seq" else "len", x)
        case "range" | "ground", [n]:
            return make("range", ZERO, n)
        case "subsets", [whole, size]:
            return make("choose", whole, size)
        case "set", []:
            return listing("set", [])
        case "set", [x] if x.type[0] in ("Set", "Seq"):
            return as_set(x)
    raise InputError(f"`{name}` does not take these arguments")


def table(keys: list[Term], values: list[Term], default: Term) -> Term:
    listed = listing("seq", keys, ("Set", INT))
    key = listed.type[1]
    return lam(key, make("lookup", var(0, key), listed, listing("seq", values), lift(default)))


def _restricted(clause: Clause) -> tuple[Term, Term]:
    name, domain, conditions = clause
    if domain is None:
        raise InputError("only `all` and `any` can range over a whole type")
    return name, make("filter", bind(name, and_(*conditions)), domain) if conditions else domain


def _nest(op: str, body: Term, clauses: list[Clause]) -> Term:
    for clause in reversed(clauses):
        name, domain, conditions = clause
        if op == "all" and domain is None:
            body = make(op, bind(name, implies(and_(*conditions), body) if conditions else body))
        else:
            body = make(op, bind(name, body), _restricted(clause)[1])
    return body


def collect(body: Term, clauses: list[Clause]) -> Term:
    """A set comprehension."""
    name, domain = _restricted(clauses[0])
    if len(clauses) > 1:
        return make("flatten", make("image", bind(name, collect(body, clauses[1:])), domain))
    return domain if body is name else make("image", bind(name, body), domain)


def tabulate(body: Term, clauses: list[Clause]) -> Term:
    """A sequence comprehension."""
    match clauses:
        case [(name, Term(op="range", args=[start, length]), [])] if start is ZERO:
            return make("tabulate", bind(name, body), length)
    raise InputError("a sequence is built over one `range(m)` or one sequence, with no `if`")


def _maximum(body: Term, clauses: list[Clause], place: str) -> Term:
    if len(clauses) > 1:  # an inner loop may be empty where the whole is not
        return make("max", lam(body.type, var(0, body.type)), collect(body, clauses), data=place)
    name, domain = _restricted(clauses[0])
    return make("max", bind(name, body), domain, data=place)


def gather(name: str, body: Term, clauses: list[Clause], place: str) -> Term:
    """One of the GATHERERS over a generator."""
    derived: dict[str, Callable[[], Term]] = {
        "any": lambda: not_(_nest("all", not_(body), clauses)),
        "max": lambda: _maximum(body, clauses, place),
        "min": lambda: negative(_maximum(negative(body), clauses, place)),
        "mean": lambda: over(_nest("sum", body, clauses), _nest("sum", ONE, clauses), place),
        "prob": lambda: gather("mean", make("ite", body, ONE, num(0)), clauses, place),
    }
    return derived[name]() if name in derived else _nest(name, body, clauses)
