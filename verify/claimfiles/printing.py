"""A term as text of the claim language."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.calls import spine
from verify.kernel.notation import FALSE, TRUE, ZERO, lam, not_
from verify.kernel.rules import inequality
from verify.kernel.signatures import BINDERS
from verify.kernel.terms import Term, make, num, substitute, symbol, uses_variable, var
from verify.kernel.types import INT, spell

# Python's precedence, loosest first.
LAMBDA, CONDITIONAL, OR, AND, NOT, COMPARISON, UNION, INTER, SUM, PRODUCT, SIGN, POWER, ATOM = range(13)

_CALLS = {"choose": "subsets", "length": "len"}
_INFIX = {"union": (" | ", UNION), "inter": (" & ", INTER), "diff": (" - ", SUM), "and": (" and ", AND)}
_RELATIONS = {"le": ("<=", ">"), "eq": ("==", "!="), "in": ("in", "not in")}
Printed = tuple[str, int]


def to_text(term: Term, names: Mapping[Term, str] | None = None) -> str:
    """`names` gives words to use for some subterms, such as witnesses."""
    words, heads = dict(names or {}), []

    @cache
    def tidy(part: Term) -> Term:
        if part in words or part.op in ("named", "opaque", "symbol"):
            heads.append(words.get(part) or (part.data[0] if part.op == "symbol" else part.data))
            return part
        return _as_read(make(part.op, *map(tidy, part.args), data=part.data)) if part.args else part

    tidied = tidy(term)
    return _Printer(words, [*words.values(), *heads]).text(tidied)


def _as_read(term: Term) -> Term:
    """One spelling for terms whose texts read alike, so that printing what was printed changes nothing."""
    match term.op, term.args:
        case "mul", [Term(op="num") as p, Term(op="inv", args=[Term(op="num") as q])] if q.data:
            return num(fmpq(p.data) / q.data)
        case "mul", [Term(op="num", data=-1), Term(op="num") as p]:
            return num(-p.data)
        case "and" | "union" | "inter", [only]:
            return only
        case "not", [p]:
            return not_(p)
        case "image", [f, domain] if f.args[0] is var(0, f.data[1]):
            return domain
    return term


def split_sign(term: Term) -> tuple[bool, Term]:
    """Whether a summand is written with a minus sign, and what follows the sign."""
    first, *rest = term.args if term.op == "mul" else (term,)
    if first.op != "num" or first.data >= 0:
        return False, term
    factors = rest if first.data == -1 and rest else [num(-first.data), *rest]
    return True, factors[0] if len(factors) == 1 else make("mul", *factors)


def sides(comparison: Term) -> tuple[Term, Term]:
    """The two sides of `le`; a normal `0 <= p` is shown with its negative summands moved left."""
    left, right = comparison.args
    if left is not ZERO:
        return left, right
    signed = [split_sign(summand) for summand in (right.args if right.op == "add" else (right,))]
    groups = ([term for minus, term in signed if minus == wanted] or [ZERO] for wanted in (True, False))
    left, right = (group[0] if len(group) == 1 else make("add", *group) for group in groups)
    return left, right


def _is_bound(formula: Term) -> bool:
    return formula.op == "le" and formula.args[0] is ZERO


def with_equations(formulas: Sequence[Term]) -> list[Term]:
    """The same conjuncts, with each normal pair `0 <= p`, `0 <= -p` as one equation."""
    found: list[Term] = []
    places: dict[Term, int] = {}
    for formula in formulas:
        if _is_bound(formula.args[0] if formula.op == "not" else formula) and not inequality(formula)[1]:
            p = inequality(formula)[0]
            opposite = poly.to_term(poly.scaled(p, -1))
            if opposite in places:
                found[places.pop(opposite)] = make("eq", *sides(make("le", ZERO, opposite)))
                continue
            places[poly.to_term(p)] = len(found)
        found.append(formula)
    return found


class _Printer:
    def __init__(self, names: dict[Term, str], taken: list[str]) -> None:
        self.names, self.taken = names, taken  # no bound variable may get a name that is taken

    def text(self, term: Term, tightness: int = LAMBDA) -> str:
        text, level = (self.names[term], ATOM) if term in self.names else self._print(term)
        return text if level >= tightness else f"({text})"

    def _list(self, terms: Sequence[Term]) -> str:
        return ", ".join(map(self.text, terms))

    def _join(self, terms: Sequence[Term], separator: str, level: int) -> Printed:
        if len(terms) == 1:
            return self.text(terms[0], level + 1), level + 1
        first = self.text(terms[0], level if level > COMPARISON else level + 1)
        return separator.join([first, *(self.text(term, level + 1) for term in terms[1:])]), level

    def _print(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if term is TRUE or term is FALSE:
            return str(term is TRUE), ATOM
        if op == "and" and len(parts := with_equations(args)) < len(args):
            return self._print(parts[0] if len(parts) == 1 else make("and", *parts))
        if op in _INFIX:
            return self._join(args, *_INFIX[op])
        if op in _RELATIONS:
            return self._relation(term, negated=False)
        if op == "lam" and args[0].op == "lookup" and _is_table(args[0]):
            _, keys, values, default = args[0].args
            return self._table(keys, values, substitute(default, [ZERO])), ATOM
        if op in BINDERS or op in ("tabulate", "lam"):
            return self._binder(op, term if op == "lam" else args[0], args[1:])
        match op:
            case "num":
                return str(term.data), PRODUCT if term.type != INT else SIGN if term.data < 0 else ATOM
            case "symbol":
                return term.data[0], ATOM
            case "var":
                return f"_{term.data[0]}", ATOM
            case "witness":
                return f"some_{term.order().hex()[:3]}", ATOM
            case "named" | "opaque":
                return term.data, ATOM
            case "not":
                return self._negation(args[0])
            case "add":
                rest = [
                    (" - " if minus else " + ") + self.text(x, PRODUCT)
                    for minus, x in map(split_sign, args[1:])
                ]
                return self.text(args[0], SUM) + "".join(rest), SUM
            case "mul" | "inv":
                return self._product(term)
            case "pow":
                return f"{self.text(args[0], ATOM)} ** {self.text(args[1], SIGN)}", POWER
            case "subset":
                return self._join(args, " <= ", COMPARISON)
            case "ite":
                condition, then, otherwise = (self.text(arg, OR) for arg in args)
                return f"{then} if {condition} else {otherwise}", CONDITIONAL
            case "app":
                head, arguments = spine(term)
                return f"{self.text(head, ATOM)}({self._list(arguments)})", ATOM
            case "set":
                members = sorted(args, key=natural_order) if term.literal else args
                return f"{{{self._list(members)}}}" if args else "set()", ATOM
            case "seq":
                return f"[{self._list(args)}]", ATOM
            case "index":
                return f"{self.text(args[0], ATOM)}[{self.text(args[1])}]", ATOM
            case "range" if args[0] is ZERO:
                return f"range({self.text(args[1])})", ATOM
            case "flatten":
                part = args[0].type[1]
                f, family = args[0].args if args[0].op == "image" else (lam(part, var(0, part)), args[0])
                return self._binder(op, f, [family])
            case "lookup":
                return f"{self._table(*args[1:])}({self.text(args[0])})", ATOM
        return f"{_CALLS.get(op, op)}({self._list(args)})", ATOM

    def _table(self, keys: Term, values: Term, default: Term) -> str:
        pairs = zip(keys.args, values.args, strict=False)
        entries = ", ".join(f"{self.text(key)}: {self.text(value)}" for key, value in pairs)
        return f"table({{{entries}}}, {self.text(default)})"

    def _fresh(self, stem: str) -> str:
        return next(name for i in count() if (name := f"{stem}{i or ''}") not in self.taken)

    def _relation(self, term: Term, negated: bool) -> Printed:
        pair = sides(term) if term.op == "le" else term.args
        return self._join(pair, f" {_RELATIONS[term.op][negated]} ", COMPARISON)

    def _negation(self, formula: Term) -> Printed:
        if formula.op == "and" and len(parts := with_equations(formula.args)) == 1:
            return self._print(not_(parts[0]))
        if (
            _is_bound(formula)
            and formula.args[1].type == INT
            and poly.from_term(formula.args[1]).get(()) == -1
        ):
            return self._print(make("le", ZERO, poly.to_term(inequality(not_(formula))[0])))
        if formula.op in _RELATIONS:
            return self._relation(formula, negated=True)
        if formula.op == "and":
            return self._join([not_(part) for part in parts], " or ", OR)
        if formula.op == "all":
            f, *domain = formula.args
            return self._binder("any", make("lam", not_(f.args[0]), data=f.data), domain)
        return f"not {self.text(formula, NOT)}", NOT

    def _product(self, term: Term) -> Printed:
        minus, term = split_sign(term)
        if minus:
            return f"-{self.text(term, POWER)}", SIGN
        factors = term.args if term.op == "mul" else (term,)
        above = [self.text(x, SIGN if i else PRODUCT) for i, x in enumerate(factors) if x.op != "inv"]
        below = [self.text(x.args[0], SIGN) for x in factors if x.op == "inv"]
        return " / ".join([" * ".join(above) or "1", *below]), PRODUCT

    def _binder(self, op: str, f: Term, domain: Sequence[Term]) -> Printed:
        preferred, type_ = f.data
        stem = preferred or {"Int": "i", "Set": "S", "Seq": "X", "Fn": "h"}.get(type_[0], "x")
        name = self._fresh(stem)
        source = self.text(domain[0], OR) if domain else spell(type_)
        self.taken.append(name)
        tightness = OR if op in ("filter", "flatten") else LAMBDA
        body, member = self.text(substitute(f.args[0], [symbol(name, type_)]), tightness), self._fresh("x_")
        self.taken.pop()
        if op == "flatten":
            return f"{{{member} for {name} in {source} for {member} in {body}}}", ATOM
        if op == "lam":
            return f"lambda {name}: {body}", LAMBDA
        if op == "tabulate":
            return f"[{body} for {name} in range({source})]", ATOM
        if op == "filter":
            return f"{{{name} for {name} in {source} if {body}}}", ATOM
        loop = f"{body} for {name} in {source}"
        return f"{{{loop}}}" if op == "image" else f"{op}({loop})", ATOM


def _is_table(lookup: Term) -> bool:
    """Whether the function with this body only looks its parameter up."""
    key, *_, default = lookup.args
    return key is var(0, key.type) and not uses_variable(default)


def natural_order(literal: Term) -> tuple[object, ...]:
    """A key that sorts literals as a reader would: small before large."""
    if literal.op == "num":
        return (literal.data,)
    members = list(map(natural_order, literal.args))
    return len(members), sorted(members) if literal.op == "set" else members
