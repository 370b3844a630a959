"""The normal form of a term: an equal term, the same for most ways of writing one thing.

Equal means equal in the model that gives partial operations a fixed value, with 1/0 = 0. A claim's
definedness obligation shows that it does not depend on those values.

Formulas are built from `and`, `not`, `all`, `0 <= p` and atoms. Numbers are polynomials.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, reduce

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.calls import reduced, spine
from verify.kernel.errors import Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import check_members
from verify.kernel.membership import equality, inclusion, membership, own_member
from verify.kernel.notation import FALSE, ONE, TRUE, ZERO, and_, conjuncts, implies, lam, minus, not_
from verify.kernel.operations import Value
from verify.kernel.terms import Term, listing, make, num, substitute, uses_variable
from verify.kernel.types import BOOL, INT, Type

_FAMILIES = ("subsets", "choose", "tuples")  # never listed unless they are looped over


@cache
def literal(value: Value, type_: Type) -> Term:
    """The term for an exact value. An inexact one has no hash, and raises Undecided."""
    if type_ == BOOL:
        return TRUE if value else FALSE
    if type_[0] not in ("Set", "Seq"):
        return num(value)
    members = [literal(member, type_[1]) for member in value]
    if type_[0] == "Set":
        members.sort(key=Term.order)
    return listing(type_[0].lower(), members, type_[1])


def conjoin(formulas: Iterable[Term]) -> Term:
    """The conjunction of normal formulas."""
    parts: set[Term] = set()
    for formula in formulas:
        if formula is FALSE:
            return FALSE
        parts.update(conjuncts(formula))
    if not parts.isdisjoint([part.args[0] for part in parts if part.op == "not"]):
        return FALSE
    return parts.pop() if len(parts) == 1 else and_(*sorted(parts, key=Term.order))


def nonnegative(p: poly.Polynomial) -> Term:
    """The formula 0 <= p. Over the integers, p >= 0 and -p - 1 >= 0 are one atom with two signs."""
    if not any(p):
        return TRUE if p.get((), 0) >= 0 else FALSE
    if (content := poly.content(p)) != 1:
        p = poly.scaled(p, 1 / content)
    if {atom.type for monomial in p for atom in monomial} == {INT}:
        if () in p and p[()].q != 1:
            p = poly.total([p, poly.constant(p[()].floor() - p[()])])
        if p[poly.monomials(p)[0]] < 0:
            return not_(make("le", ZERO, poly.to_term(poly.total([poly.scaled(p, -1), poly.constant(-1)]))))
    return make("le", ZERO, poly.to_term(p))


def _comparison(x: Term, y: Term) -> Term:
    p = poly.from_term(y)
    return nonnegative(p if x is ZERO else poly.total([p, poly.scaled(poly.from_term(x), -1)]))


class Normalizer:
    """With `unroll`, closed terms are evaluated, and sums and products over closed sets are written out."""

    def __init__(self, unroll: bool, done: dict[Term, Term] | None = None) -> None:
        self.unroll = unroll
        self._evaluate = Evaluator()
        self._done = {} if done is None else done

    def __call__(self, term: Term) -> Term:
        result = self._done.get(term)
        if result is None:
            result = self._done[term] = self._rewrite(term)
            self._done[result] = result  # a normal form is its own
        return result

    def members(self, domain: Term) -> tuple[Term, ...]:
        """The members of a closed set."""
        return literal(self._evaluate(domain), domain.type).args

    def _value(self, term: Term) -> Term | None:
        if term.type[0] != "Fn" and term.op not in _FAMILIES:
            with suppress(Undecided):
                return literal(self._evaluate(term), term.type)
        return None

    def _rewrite(self, term: Term) -> Term:
        op = term.op
        if not term.args:
            return term
        if self.unroll and not term.free and (value := self._value(term)) is not None:
            return value
        if op == "and":
            return conjoin(map(self, term.args))
        if op == "ite":
            return self._conditional(self(term.args[0]), *term.args[1:])
        if op == "app":
            head, arguments = spine(term)
            if self(head).op == "lam":
                return self(reduced(self(head), [self(x) for x in arguments])[1])
        args = [self(arg) for arg in term.args]
        if op == "not":
            return not_(args[0])
        if op == "lam":
            return lam(term.data[1], args[0])
        if op in ("add", "mul", "le"):
            result = _comparison(*args) if op == "le" else poly.to_term(poly.combined(op, args))
            may_have_value = self.unroll and not result.free and result is not term
            return self(result) if may_have_value else result
        if op in ("set", "seq"):
            term = listing(op, args)
        else:
            term = make(op, *args, data=term.data if op == "opaque" else None)
        foldable = not term.free if self.unroll else op != "range" and all(arg.literal for arg in args)
        if foldable and (value := self._value(term)) is not None:
            return value
        return self._simplify(term)

    def _simplify(self, term: Term) -> Term:
        """One step on a term whose arguments are normal."""
        match term.op, term.args:
            case "named", [body]:
                return body
            case "eq", [x, y] if (formula := equality(x, y)) is not None:
                return self(formula)
            case "subset", [a, b]:
                return self(inclusion(a, b))
            case "in", [x, members] if (formula := membership(x, members)) is not None:
                return self(formula)
            case "inv", [x]:
                return ZERO if x is ZERO else self._inverse(x)
            case "pow", [base, exponent] if exponent.op == "num":
                check_members(times := abs(exponent.data))
                return self(make("mul", ONE, *[base if exponent.data > 0 else make("inv", base)] * times))
            case "floor", [x] if x.type == INT:
                return x
            case "all", [f, *_] if f.args[0] is TRUE:
                return TRUE
            case "all", [f, domain] if not self.unroll and f.args[0] is self(own_member(domain)):
                return TRUE
            case "all" | "sum" | "prod", [f, domain]:
                return self._loop(term, f.args[0], domain)
            case "filter" | "image", [_, domain] if _is_empty(domain):
                return listing("set", [], term.type[1])
            case "set", [_, _, *_]:
                return self(make("union", *[listing("set", [member]) for member in term.args]))
            case "union" | "inter", _:
                return self._combine(term)
            case "diff", [a, b] if _is_empty(a) or _is_empty(b):
                return a
            case "range", [a, b] if self(make("le", b, a)) is TRUE:
                return listing("set", [])
            case "range", [a, b] if self(minus(b, a)) is ONE:
                return listing("set", [a])
            case "len", [a] if a.op == "set":  # one member: longer listings are folded or are unions
                return ONE
            case "length", [s] if s.op == "seq":
                return num(len(s.args))
            case "index", [s, i] if s.op == "seq" and i.op == "num" and 0 <= i.data < len(s.args):
                return s.args[int(i.data)]
        return term

    def _conditional(self, condition: Term, then: Term, otherwise: Term) -> Term:
        if condition is TRUE or condition is FALSE:
            return self(then if condition is TRUE else otherwise)
        if then.type == BOOL:
            return self(and_(implies(condition, then), implies(not_(condition), otherwise)))
        if condition.op == "not":
            condition, then, otherwise = not_(condition), otherwise, then
        then, otherwise = self(then), self(otherwise)
        return then if then is otherwise else make("ite", condition, then, otherwise)

    def _inverse(self, x: Term) -> Term:
        p = poly.from_term(x)
        leading = poly.monomials(p)[0]
        if len(p) == 1:
            factors = [atom.args[0] if atom.op == "inv" else make("inv", atom) for atom in leading]
            return poly.to_term(poly.from_term(make("mul", num(1 / p[leading]), *factors)))
        scale = (1 if p[leading] > 0 else -1) / poly.content(p)
        return poly.to_term({(make("inv", poly.to_term(poly.scaled(p, scale))),): scale})

    def _loop(self, term: Term, body: Term, domain: Term) -> Term:
        listed = self._listed(term.op, domain)
        if listed is not None:
            op, unit = {"all": ("and", TRUE), "sum": ("add", ZERO), "prod": ("mul", ONE)}[term.op]
            return self(make(op, unit, *[substitute(body, [member]) for member in listed]))
        if term.op != "sum":
            return term
        # A sum is linear: it splits over its summands, and what does not vary moves out.
        summands = []
        for monomial, coefficient in poly.from_term(body).items():
            varying = tuple(atom for atom in monomial if uses_variable(atom))
            fixed = [self(substitute(atom, [ZERO])) for atom in monomial if not uses_variable(atom)]
            inner = lam(term.args[0].data[1], poly.to_term({varying: fmpq(1)}))
            rest = make("sum", inner, domain) if varying else self(make("len", domain))
            summands.append(poly.from_term(make("mul", num(coefficient), rest, *fixed)))
        return poly.to_term(poly.total(summands))

    def _listed(self, op: str, domain: Term) -> tuple[Term, ...] | None:
        """The members to write a loop out over. A universal formula waits for the rule `expand`."""
        if domain.op == "set" and (op != "all" or len(domain.args) <= 1):
            return domain.args
        if self.unroll and op != "all" and not domain.free:
            with suppress(Undecided):
                return self.members(domain)
        return None

    def _combine(self, term: Term) -> Term:
        """A union or intersection: flat, sorted, without repeats, and with one literal at most."""
        parts = {part for arg in term.args for part in (arg.args if arg.op == term.op else [arg])}
        if literals := [part for part in parts if part.literal]:
            merged = reduce(lambda a, b: self(make(term.op, a, b)), sorted(literals, key=Term.order))
            if _is_empty(merged) and term.op == "inter":
                return merged
            parts = parts.difference(literals) | (set() if _is_empty(merged) else {merged})
        return parts.pop() if len(parts) == 1 else make(term.op, *sorted(parts, key=Term.order))


def _is_empty(term: Term) -> bool:
    return term.op == "set" and not term.args
