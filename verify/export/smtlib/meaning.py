"""What the operations mean, in the solver's own logic and arithmetic.

A query looks into its terms only as far as it must. Any other part is a constant that the query declares,
so the query holds whatever that part is.
"""

from collections.abc import Callable, Collection

from verify.export.smtlib.nodes import Node, Nodes, joined, numeral, within

CONNECTIVES = frozenset({"and", "not", "ite"})
ARITHMETIC = frozenset({"num", "add", "mul", "le", "eq", "and", "not"})
SET_ALGEBRA = frozenset({"set", "union", "inter", "diff", "range"})
_VALUATIONS = {"Bool": "holds", "Int": "as_int", "Real": "as_real"}


def is_number(node: Node) -> bool:
    return node.type[0] in ("Int", "Real")


class Meaning:
    """One query's reading of nodes. Only the operations in `ops` are looked into, and none of `atoms`."""

    def __init__(self, nodes: Nodes, ops: Collection[str] = ()) -> None:
        self.ops = ops
        self.atoms: set[Node] = set()
        self.unrolls = True  # a quantifier over one listed member, or none, is written out
        self.declarations: list[str] = []
        self._nodes, self._make = nodes, nodes.make
        self._constants: dict[tuple[Node, str], str] = {}
        self._level = 0

    def constant(self, node: Node, sort: str = "U") -> str:
        """A part that is not looked into. Under a quantifier it varies, so it keeps its structure."""
        if node.quantified:
            text = self._nodes.text(node, self.constant)
            return text if sort == "U" else f"({_VALUATIONS[sort]} {text})"
        if (node, sort) not in self._constants:
            self._constants[node, sort] = name = f"{sort[0].lower()}{len(self._constants)}"
            self.declarations.append(f"(declare-const {name} {sort})")
        return self._constants[node, sort]

    def _is_open(self, node: Node) -> bool:
        return node.op in self.ops and node not in self.atoms

    # Formulas

    def formula(self, node: Node) -> str:
        if node.op == "not" or self._is_open(node):
            return self.formula_at_root(node)
        return self._atom(node)

    def _atom(self, node: Node) -> str:
        self.atoms.add(node)
        return self.constant(node, "Bool")

    def formula_at_root(self, node: Node) -> str:
        formula, make = self.formula, self._make
        match node.op, node.args:
            case "and", parts:
                return joined("and", map(formula, parts), "true")
            case "not", [part]:
                return f"(not {formula(part)})"
            case "ite", parts:
                return joined("ite", map(formula, parts))
            case "le", [x, y]:
                return self.compare("<=", x, y)
            case "eq", [x, y]:
                return self.equal(x, y)
            case "subset", [a, b]:
                return self._for_all(a, lambda x: formula(make("in", x, b)))
            case "in", [x, members]:
                return self._member(x, members) or self._atom(node)
            case "all", [f, *domain]:
                return self._for_all(next(iter(domain), None), lambda x: formula(self._nodes.call(f, x)))
        return self._atom(node)

    def _for_all(self, domain: Node | None, body: Callable[[Node], str]) -> str:
        if self.unrolls and domain and _is_listed(domain):
            return joined("and", map(body, domain.args), "true")
        x = self._nodes.variable(self._level)
        self._level += 1
        text = f"(=> {self._atom(self._make('in', x, domain))} {body(x)})" if domain else body(x)
        self._level -= 1
        return f"(forall ((x{x.data} U)) {text})"

    def _exists(self, domain: Node, body: Callable[[Node], Node]) -> str:
        return f"(not {self._for_all(domain, lambda x: f'(not {self.formula(body(x))})')})"

    def _for_each_index(self, length: Node, body: Callable[[Node], Node]) -> str:
        indices = self._make("range", self._make("num", data=0), length)
        return self._for_all(indices, lambda i: self.formula(body(i)))

    def equal(self, x: Node, y: Node) -> str:
        make = self._make
        match x.type[0]:
            case "Bool":
                return f"(= {self.formula(x)} {self.formula(y)})"
            case "Int" | "Real":
                return self.compare("=", x, y)
            case "Set":
                return joined(
                    "and", [self.formula_at_root(make("subset", *pair)) for pair in ((x, y), (y, x))]
                )
            case "Seq":
                length = make("length", x)
                entries = self._for_each_index(
                    length, lambda i: make("eq", make("index", x, i), make("index", y, i))
                )
                return f"(and {self.formula(make('eq', length, make('length', y)))} {entries})"
        return f"(= {self.constant(x)} {self.constant(y)})"

    def _member(self, x: Node, members: Node) -> str | None:
        formula, make, call = self.formula, self._make, self._nodes.call

        def holds(part: Node) -> str:
            return formula(make("in", x, part))

        match members.op, members.args:
            case "set", listed:
                return joined("or", [formula(make("eq", x, member)) for member in listed], "false")
            case "union", parts:
                return joined("or", map(holds, parts), "false")
            case "inter", parts:
                return joined("and", map(holds, parts), "true")
            case "diff", [kept, removed]:
                return f"(and {holds(kept)} (not {holds(removed)}))"
            case "ite", [condition, then, otherwise]:
                return f"(ite {formula(condition)} {holds(then)} {holds(otherwise)})"
            case "range" | "filter", _ if not within(("Set", x.type), members.type):
                return self._exists(members, lambda y: make("eq", x, y))
            case "range", [start, stop]:
                return f"(and {self.compare('<=', start, x)} {self.compare('<', x, stop)})"
            case "filter", [condition, domain]:
                return f"(and {holds(domain)} {formula(call(condition, x))})"
            case "image", [f, domain]:
                return self._exists(domain, lambda y: make("eq", x, call(f, y)))
            case "flatten", [family]:
                return self._exists(family, lambda part: make("in", x, part))
            case "subsets", [whole]:
                return formula(make("subset", x, whole))
            case "choose", [whole, size]:
                return (
                    f"(and {formula(make('subset', x, whole))} {formula(make('eq', make('len', x), size))})"
                )
            case "tuples", [alphabet, length]:
                entries = self._for_each_index(length, lambda i: make("in", make("index", x, i), alphabet))
                return f"(and {formula(make('eq', make('length', x), length))} {entries})"
        return None

    # Numbers

    def compare(self, relation: str, x: Node, y: Node) -> str:
        sort = "Int" if x.type == y.type == ("Int",) else "Real"
        return f"({relation} {self.number(x, sort)} {self.number(y, sort)})"

    def number(self, node: Node, sort: str) -> str:
        """A number in the given sort, which is Int only if the node is."""
        if node.op == "num" or self._is_open(node):
            return self.number_at_root(node, sort)
        return self._unknown(node, sort)

    def _unknown(self, node: Node, sort: str) -> str:
        self.atoms.add(node)
        own = "Int" if node.type == ("Int",) else "Real"
        return self.constant(node, own) if own == sort else f"(to_real {self.constant(node, own)})"

    def number_at_root(self, node: Node, sort: str) -> str:
        match node.op, node.args:
            case "num", _:
                return numeral(node.data, sort)
            case "add" | "mul", parts:
                return joined("+" if node.op == "add" else "*", [self.number(x, sort) for x in parts])
            case "inv", [x]:
                return _reciprocal(self.number(x, "Real"))
            case "pow", [base, Node(op="num", data=int(times))]:
                factor = self.number(base, sort) if times >= 0 else self.number(self._make("inv", base), sort)
                return joined("*", [factor] * abs(times), numeral(1, sort))
            case "floor", [x]:
                whole = self.number(x, "Int") if x.type == ("Int",) else f"(to_int {self.number(x, 'Real')})"
                return whole if sort == "Int" else f"(to_real {whole})"
            case "len" | "length", [listing] if _is_listed(listing):
                return numeral(len(listing.args), sort)
            case "sum" | "prod", [f, domain] if _is_listed(domain):
                values = [self.number(self._nodes.call(f, x), sort) for x in domain.args]
                return values[0] if values else numeral(int(node.op == "prod"), sort)
        return self._unknown(node, sort)

    # Values of any type

    def value(self, node: Node) -> str:
        """A choice among values that are not looked into."""
        match node.op, node.args:
            case "ite", [condition, then, otherwise]:
                return joined("ite", [self.formula(condition), self.value(then), self.value(otherwise)])
            case "index", [Node(op="seq", args=entries), Node(op="num", data=int(i))] if (
                0 <= i < len(entries)
            ):
                return self.value(entries[i])
        return self.constant(node)

    def contains(self, members: Node, element: Node) -> str:
        """That a set expression holds an element."""
        match members.op, members.args:
            case "set", listed:
                same = [
                    self.compare("=", element, x)
                    if is_number(x)
                    else self._atom(self._make("eq", element, x))
                    for x in listed
                ]
                return joined("or", same, "false")
            case "union" | "inter", parts:
                op = "or" if members.op == "union" else "and"
                return joined(op, [self.contains(part, element) for part in parts])
            case "diff", [kept, removed]:
                return joined(
                    "and", [self.contains(kept, element), f"(not {self.contains(removed, element)})"]
                )
            case "range", _ if element.type == ("Int",):
                return self.formula_at_root(self._make("in", element, members))
            case "filter" | "image", [_, Node(op="set", args=[])]:
                return "false"
        return self._atom(self._make("in", element, members))


class Linear(Meaning):
    """Comparisons of polynomials, with each product of unknowns as one more unknown."""

    def __init__(self, nodes: Nodes) -> None:
        super().__init__(nodes, ARITHMETIC)

    def number_at_root(self, node: Node, sort: str) -> str:
        unknowns = [factor for factor in node.args if factor.op != "num"]
        if node.op != "mul" or len(unknowns) < 2:
            return super().number_at_root(node, sort)
        monomial = self._make("mul", *unknowns)
        monomial.type = ("Int",) if all(factor.type == ("Int",) for factor in unknowns) else ("Real",)
        weights = [numeral(factor.data, sort) for factor in node.args if factor.op == "num"]
        return joined("*", [*weights, self._unknown(monomial, sort)])


def _is_listed(node: Node) -> bool:
    """Whether a node lists its members with no repeat that counts only once."""
    return node.op == "seq" or (node.op == "set" and len(node.args) <= 1)


def _reciprocal(x: str) -> str:
    return f"(let ((d {x})) (ite (= d 0.0) 0.0 (/ 1.0 d)))"
