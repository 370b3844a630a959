"""Terms: typed, immutable and shared, so that equal terms are one object.

Bound variables are de Bruijn indices. A `symbol` is a free name that the parser binds before a term
leaves it; a `witness` is a part of the fixed counterexample, if there is one, to a closed universal formula.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from hashlib import blake2b
from itertools import count
from operator import attrgetter
from typing import Any

from flint import fmpq, fmpz

from verify.kernel import limits
from verify.kernel.errors import LimitError
from verify.kernel.signatures import BINDERS, result_type
from verify.kernel.types import INT, REAL, Type, TypeMismatch, container, fits, join, specialize, spell

Rational = int | fmpq

_VISIT_WORK = 20
_TYPE = attrgetter("type")
_COMMON = {"not", "and", "add", "mul", "le", "app", "in"}  # `_type_of` asks only `result_type` about these


class Term:
    """`data` depends on `op`:

    num: the value. var: (index, type). symbol: (name, type, serial). lam: (name, type) of the parameter.
    witness: (the universal formula, which of its leading quantifiers). set, seq: the element type.
    named, opaque: the definition's name. A partial operation: where it was written.
    Names and places mean nothing to the logic.
    """

    __slots__ = ("_order", "args", "data", "depth", "free", "literal", "loose", "op", "type")

    def __init__(self, op: str, args: tuple["Term", ...], data: Any) -> None:
        self.op, self.args, self.data, self._order = op, args, data, b""
        self.type: Type = result_type(op, *map(_TYPE, args)) if op in _COMMON else _type_of(op, args, data)
        self.literal: bool = op == "num" or (op in ("set", "seq") and all(arg.literal for arg in args))
        depth, loose, free = 0, 0, _CLOSED
        for arg in args:
            depth = arg.depth if arg.depth > depth else depth
            loose = arg.loose if arg.loose > loose else loose
            free = arg.free if len(arg.free) > len(free) else free
        for arg in args:  # most terms can share an argument's set
            if arg.free is not free and not arg.free <= free:
                free = free.union(*[arg.free for arg in args])
                break
        if op == "lam" and loose:
            loose, free = loose - 1, _outside(free, data[1])
        elif op in ("var", "symbol", "witness"):
            loose, free = data[0] + 1 if op == "var" else 0, frozenset([self])
        if depth >= limits.DEPTH:
            raise LimitError(f"past the limit of {limits.DEPTH} levels of nesting")
        self.depth: int = depth + 1
        self.loose: int = loose  # how many binders it needs around it
        self.free: frozenset[Term] = free  # its unbound variables, symbols and witnesses

    def order(self) -> bytes:
        """A digest of the structure. It sorts terms alike in every process; it never identifies them."""
        if not self._order:
            digest = _headed(self.op, self.data).copy()
            for arg in self.args:
                digest.update(arg._order or arg.order())
            self._order = digest.digest()
        return self._order

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value")


_CLOSED: frozenset[Term] = frozenset()


@lru_cache(maxsize=1024)
def _headed(op: str, data: Any) -> blake2b:
    shown = f"{data[0].order().hex()} {data[1]}" if op == "witness" else fmpq(data) if op == "num" else data
    return blake2b(f"{op} {shown} ".encode(), digest_size=8)


def _type_of(op: str, args: tuple[Term, ...], data: Any) -> Type:
    if op == "num":
        return INT if isinstance(data, int) else REAL
    if op in ("var", "symbol"):
        return tuple(data[1])
    if op == "witness":
        binders = [] if data[0].loose else leading_binders(data[0])
        if not 0 <= data[1] < len(binders):
            raise TypeMismatch("only the leading quantifiers of a closed universal formula have witnesses")
        return tuple(binders[data[1]].args[0].data[1])
    if op == "lam":
        (body,) = args
        return ("Fn", data[1], body.type)
    if op in ("set", "seq"):
        if not all(fits(arg.type, data) for arg in args):
            raise TypeMismatch(f"expected members of type {spell(data)}")
        return container(op.capitalize(), data)
    result = result_type(op, *map(_TYPE, args))
    if (op in BINDERS or op == "tabulate") and args[0].op != "lam":
        raise TypeMismatch(f"`{op}` must bind a variable")
    if op in ("named", "opaque") and args[0].free:
        raise TypeMismatch("a definition must be closed")
    if op == "lookup" and (args[1].free or args[2].free):
        raise TypeMismatch("a table's keys and values must be constants")
    if op == "pow" and args[1].op == "num" and args[1].data >= 0:
        return args[0].type
    return result


def leading_binders(formula: Term) -> list[Term]:
    """The formula, its body and so on, for as long as they are universal."""
    binders = []
    while formula.op == "all":
        binders.append(formula)
        formula = formula.args[0].args[0]
    return binders


@cache
def _outside(leaves: frozenset[Term], bound: Type) -> frozenset[Term]:
    """The free leaves of a function, from those of its body and the type of its parameter."""
    if any(leaf.op == "var" and leaf.data[0] == 0 and leaf.type != bound for leaf in leaves):
        raise TypeMismatch("a variable is used at another type than it is bound at")
    outer = [var(leaf.data[0] - 1, leaf.type) for leaf in leaves if leaf.op == "var" and leaf.data[0]]
    return frozenset(outer + [leaf for leaf in leaves if leaf.op != "var"])


_terms: dict[tuple[str, tuple[Term, ...], Any], Term] = {}
_serials = count()


def make(op: str, *args: Term, data: Any = None) -> Term:
    """The one way to build a term; it checks the types."""
    return _shared(op, args, data)


def _shared(op: str, args: tuple[Term, ...], data: Any) -> Term:
    term = _terms.get(key := (op, args, data))
    if term is None:
        term = _terms[key] = Term(op, args, data)
        limits.spend(limits.TERM_WORK + len(args) + len(term.free))
    return term


def num(value: Rational | fmpz) -> Term:
    if not isinstance(value, int):
        value = int(value.numerator) if value.denominator == 1 else fmpq(value)
    limits.check_bits(value.bit_length() if isinstance(value, int) else value.height_bits())
    return make("num", data=value)


def var(index: int, type_: Type) -> Term:
    return make("var", data=(index, type_))


def symbol(name: str, type_: Type) -> Term:
    """A free name unlike every other."""
    return make("symbol", data=(name, type_, next(_serials)))


def listing(op: str, members: Sequence[Term], empty: Type = INT) -> Term:
    """A `set` or `seq` of the members; `empty` is the element type when there are none."""
    return make(op, *members, data=reduce(join, [m.type for m in members]) if members else empty)


def uses_variable(term: Term) -> bool:
    """Whether the innermost bound variable occurs in the term."""
    return any(leaf.op == "var" and leaf.data[0] == 0 for leaf in term.free)


def _map_leaves(term: Term, touched: Callable[[Term, int], bool], new: Callable[[Term, int], Term]) -> Term:
    """Replace leaves in the subterms that are `touched`. Both functions get the count of binders passed."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(node: Term, depth: int) -> Term:
        result = done.get(key := (node, depth))
        if result is None:
            inner, args = depth + (node.op == "lam"), []
            for arg in node.args:
                args.append(visit(arg, inner) if touched(arg, inner) else arg)
            result = done[key] = _shared(node.op, tuple(args), node.data) if args else new(node, depth)
        return result

    result = visit(term, 0) if touched(term, 0) else term
    limits.spend(_VISIT_WORK * len(done))
    done.clear()  # at once, since `visit` refers to itself
    return result


def _has_outer_variable(term: Term, depth: int) -> bool:
    return term.loose > depth


@cache
def lift(term: Term, by: int = 1) -> Term:
    """The same term as seen from under `by` more binders."""
    if not by or not term.loose:
        return term
    return _map_leaves(term, _has_outer_variable, lambda leaf, _: var(leaf.data[0] + by, leaf.type))


def _in_place_of(leaf: Term, value: Term, depth: int) -> Term:
    if not fits(value.type, leaf.type):
        raise TypeMismatch(f"expected {spell(leaf.type)}, got {spell(value.type)}")
    return lift(value, depth)


def substitute(body: Term, values: Sequence[Term]) -> Term:
    """Remove the binders around `body`, one for each value, outermost first."""

    def new(leaf: Term, depth: int) -> Term:
        index = leaf.data[0] - depth
        if index >= len(values):
            return var(leaf.data[0] - len(values), leaf.type)
        return _in_place_of(leaf, values[-1 - index], depth)

    return _map_leaves(body, _has_outer_variable, new)


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Put values in place of symbols or witnesses."""
    return _map_leaves(
        term,
        lambda node, _: not node.free.isdisjoint(values),
        lambda leaf, depth: _in_place_of(leaf, values[leaf], depth),
    )


def bind(name: Term, body: Term) -> Term:
    """The function that maps the symbol `name` to `body`."""
    return bind_each([name], body)


def bind_each(names: Sequence[Term], body: Term, op: str = "") -> Term:
    """The function of several symbols, outermost first. With `op`, that is put around each `lam`."""
    body = replace(lift(body, len(names)), {name: var(i, name.type) for i, name in enumerate(names[::-1])})
    for name in reversed(names):
        body = make("lam", body, data=name.data[:2])
        body = make(op, body) if op else body
    return body


def retype(term: Term, choice: Mapping[Type, Type]) -> Term:
    """A closed term with types chosen for its type variables."""
    if any(type_[0] == "Fn" for type_ in choice.values()):
        raise TypeMismatch("a type variable cannot stand for a function")
    return _retyped(term, tuple(choice.items())) if choice else term


@cache
def _retyped(term: Term, choice: tuple[tuple[Type, Type], ...]) -> Term:
    limits.spend(_VISIT_WORK)
    data = term.data
    if term.op in ("var", "lam"):
        data = (data[0], specialize(data[1], dict(choice)))
    elif term.op in ("set", "seq"):
        data = specialize(data, dict(choice))
    return make(term.op, *[_retyped(arg, choice) for arg in term.args], data=data)
