"""The typing rule of every operation. A term that has no rule here cannot be built."""

from functools import cache, reduce

from verify.kernel.types import BOOL, INT, REAL, SET, Type, TypeMismatch, container, fits, join, spell

# Operations whose first argument is a `lam`, bound over the set that is their second.
BINDERS = frozenset({"all", "sum", "prod", "max", "filter", "image"})
# Those that a certificate writes with arguments alone.
PLAIN_OPERATIONS = BINDERS.union(
    ["add", "mul", "inv", "pow", "floor", "exp", "log", "sqrt", "factorial", "binomial"],
    ["and", "not", "le", "eq", "in", "subset", "ite", "app", "lookup", "tabulate", "length", "index"],
    ["union", "inter", "diff", "flatten", "range", "subsets", "choose", "tuples", "len"],
)


@cache
def result_type(op: str, *types: Type) -> Type:
    numeric = all(fits(type_, REAL) for type_ in types)
    match op, types:
        case "add" | "mul", [_, *_] if numeric:
            return reduce(join, types)
        case ("inv" | "exp" | "log" | "sqrt", [_]) | ("pow", [_, ("Int",)]) if numeric:
            return REAL
        case ("floor", [_]) | ("factorial", [("Int",)]) | ("binomial", [("Int",), ("Int",)]) if numeric:
            return INT
        case "le", [_, _] if numeric:
            return BOOL
        case ("and", _) | ("not", [_]) if all(type_ == BOOL for type_ in types):
            return BOOL
        case ("eq", [a, b]) | ("in", [a, ("Set", b)]) | ("subset", [("Set", a), ("Set", b)]):
            join(a, b)
            return BOOL
        case "ite", [("Bool",), a, b]:
            return join(a, b)
        case "app", [("Fn", wanted, result), given] if fits(given, wanted):
            return tuple(result)
        case "named" | "opaque", [body]:
            return body
        case "all", [("Fn", _, ("Bool",))]:
            return BOOL
        case _, [("Fn", wanted, body), ("Set", given)] if op in BINDERS and fits(given, wanted):
            if op == "image":
                return container("Set", body)
            if op in ("all", "filter") and body == BOOL:
                return BOOL if op == "all" else types[1]
            if op in ("sum", "prod", "max") and fits(body, REAL):
                return tuple(body)
        case "union" | "inter", [("Set", _), *_]:
            return reduce(join, types)
        case "diff", [("Set", a), ("Set", b)]:
            join(a, b)
            return types[0]
        case "flatten", [("Set", ("Set", a))]:
            return ("Set", a)
        case "range", [("Int",), ("Int",)]:
            return SET
        case ("subsets", [("Set", _)]) | ("choose", [("Set", _), ("Int",)]):
            return ("Set", types[0])
        case "tuples", [("Set", a), ("Int",)]:
            return ("Set", ("Seq", a))
        case ("len", [("Set", _)]) | ("length", [("Seq", _)]):
            return INT
        case "tabulate", [("Fn", ("Int",), entry), ("Int",)]:
            return container("Seq", entry)
        case "index", [("Seq", entry), ("Int",)]:
            return tuple(entry)
        case "lookup", [key, ("Seq", keys), ("Seq", values), default]:
            join(key, keys)
            return join(values, default)
    raise TypeMismatch(f"`{op}` does not apply to {', '.join(map(spell, types)) or 'nothing'}")
