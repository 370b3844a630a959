"""Terms as the solver sees them: shared nodes of one sort, U, with no names and a substitution of their own.

A variable is `bound` by a `lam` above it, `free` in the whole term, or `quantified` by the solver.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from flint import fmpq

from verify.kernel.errors import LimitError
from verify.kernel.terms import Term
from verify.kernel.types import Type

LONGEST_EXPRESSION = 2**22  # shared parts are written out, which can take exponential room

_UNKNOWN: Type = ("",)


class Node:
    """`type` is the narrowest that a term with this value has shown."""

    __slots__ = ("args", "data", "number", "op", "quantified", "reach", "type")

    def __init__(self, op: str, args: tuple["Node", ...], data: Any, number: int) -> None:
        self.op, self.args, self.data, self.number, self.type = op, args, data, number, _UNKNOWN
        self.quantified: bool = op == "quantified" or any(arg.quantified for arg in args)
        self.reach: int = max([arg.reach for arg in args], default=0) - (op == "lam")  # binders it needs
        if op == "bound":
            self.reach = data[0] + 1


def within(narrow: Type, wide: Type) -> bool:
    """Whether every value of one type has the other."""
    if narrow[0] == wide[0] == "Fn":
        return within(wide[1], narrow[1]) and within(narrow[2], wide[2])
    if narrow[0] == wide[0]:
        return all(map(within, narrow[1:], wide[1:]))
    return (narrow[0], wide[0]) == ("Int", "Real")


class Nodes:
    """The nodes of one export. Those whose structure a query needs are defined once, ahead of it."""

    def __init__(self) -> None:
        self._nodes: dict[tuple[str, tuple[Node, ...], Hashable], Node] = {}
        self._translated: dict[tuple[Term, int], Node] = {}
        self._symbols: dict[tuple[str, int, Hashable], str] = {}
        self._defined: set[Node] = set()
        self._pending: list[str] = []

    def make(self, op: str, *args: Node, data: Hashable = None) -> Node:
        node = self._nodes.get((op, args, data))
        if node is None:
            node = self._nodes[op, args, data] = Node(op, args, data, len(self._nodes))
        return node

    def of(self, term: Term, binders: int = 0) -> Node:
        """A term that stands under so many binders. A definition, opaque or not, is its body."""
        key = term, min(binders, term.loose)
        node = self._translated.get(key)
        if node is None:
            op = term.op
            if op in ("named", "opaque"):
                node = self.of(term.args[0])
            elif op == "var":
                index = term.data[0]
                kind, index = ("bound", index) if index < binders else ("free", index - binders)
                node = self.make(kind, data=(index, term.type))
            elif op == "lam":
                node = self.make(op, self.of(term.args[0], binders + 1), data=term.data[1])
            else:
                data = term.data if op in ("num", "witness", "symbol") else None
                node = self.make(op, *[self.of(arg, binders) for arg in term.args], data=data)
            if node.type is _UNKNOWN or (node.type != term.type and within(term.type, node.type)):
                node.type = term.type
            self._translated[key] = node
        return node

    def variable(self, level: int) -> Node:
        return self.make("quantified", data=level)

    def call(self, function: Node, value: Node) -> Node:
        """The body of a `lam` at a value. The value has no bound variable, so none can be captured."""
        done: dict[tuple[Node, int], Node] = {}

        def visit(node: Node, binders: int) -> Node:
            if node.reach <= binders:
                return node
            if not node.args:
                return value
            if (node, binders) not in done:
                args = [visit(arg, binders + (node.op == "lam")) for arg in node.args]
                done[node, binders] = self.make(node.op, *args, data=node.data)
            return done[node, binders]

        return visit(function.args[0], 0)

    def name(self, node: Node) -> str:
        """The name of a node without quantified variables, defined down to its leaves."""
        if node not in self._defined:
            self._defined.add(node)
            if node.args:
                text = f"({self.symbol(node)} {' '.join([self.name(arg) for arg in node.args])})"
                self._pending.append(f"(define-fun t{node.number} () U {text})\n")
            else:
                remark = f"{node.op} {numeral(node.data, 'Int')}" if node.op == "num" else node.op
                self._pending.append(f"(declare-const t{node.number} U) ; {remark:.40}\n")
        return f"t{node.number}"

    def symbol(self, node: Node) -> str:
        """The uninterpreted function at a node's root: one for each operation, arity and type bound."""
        key = node.op, len(node.args), node.data
        if key not in self._symbols:
            self._symbols[key] = f"{node.op}.{len(self._symbols) if node.data else len(node.args)}"
            self._pending.append(f"(declare-fun {self._symbols[key]} ({' '.join('U' * len(node.args))}) U)\n")
        return self._symbols[key]

    def text(self, node: Node, name: Callable[[Node], str]) -> str:
        """A node as an expression. `name` gives the parts that have no quantified variable."""
        bindings: dict[Node, str] = {}
        lets: list[str] = []

        def visit(part: Node) -> str:
            if not part.quantified:
                return name(part)
            if not part.args:
                return f"x{part.data}"
            if part not in bindings:
                text = f"({self.symbol(part)} {' '.join([visit(arg) for arg in part.args])})"
                bindings[part] = f"s{len(lets)}"
                lets.append(f"(let (({bindings[part]} {text})) ")
            return bindings[part]

        result = visit(node)
        return "".join(lets) + result + ")" * len(lets)

    def definitions(self) -> str:
        """What has been named since the last call."""
        text, self._pending = "".join(self._pending), []
        return text


def joined(op: str, parts: Iterable[str], unit: str = "") -> str:
    """SMT-LIB's associative operations take two arguments or more."""
    listed = list(parts)
    if sum(map(len, listed)) > LONGEST_EXPRESSION:
        raise LimitError(
            f"past the limit of {LONGEST_EXPRESSION} characters in one expression for the solver"
        )
    return f"({op} {' '.join(listed)})" if len(listed) > 1 else listed[0] if listed else unit


def numeral(value: object, sort: str) -> str:
    assert isinstance(value, int | fmpq)
    size, point = abs(fmpq(value)), ".0" if sort == "Real" else ""
    text = f"{size.p}{point}" if size.q == 1 else f"(/ {size.p}.0 {size.q}.0)"
    return f"(- {text})" if value < 0 else text
