"""The query for each kind of rewrite and step. A query is the text between `push` and `check-sat`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verify.export.smtlib.meaning import ARITHMETIC, CONNECTIVES, SET_ALGEBRA, Linear, Meaning, is_number
from verify.export.smtlib.nodes import Node, Nodes, joined, within

# The operations that the kernel spells out in simpler formulas, and those that it writes for them.
_SPELT_OUT = ("eq", "in", "subset", "all")
_LOGIC = CONNECTIVES | {"le", *_SPELT_OUT}
_ON_NUMERALS = ARITHMETIC | {"inv", "floor"}

SIGN_RULES = """(declare-const a Real)(declare-const b Real)
(assert (not (and (=> (and (>= a 0.0) (>= b 0.0)) (>= (* a b) 0.0))
                  (=> (and (> a 0.0) (> b 0.0)) (> (* a b) 0.0))
                  (=> (= b 0.0) (= (* a b) 0.0)))))"""


def _refute(meaning: Meaning, claim: str, hints: Iterable[str] = ()) -> str:
    lines = [
        "".join(meaning.declarations),
        *(f"(assert {hint})" for hint in hints),
        f"(assert (not {claim}))",
    ]
    return "\n".join(filter(None, lines))


def _unsigned(formula: Node) -> Node:
    return _unsigned(formula.args[0]) if formula.op == "not" else formula


def _is_literal(node: Node) -> bool:
    return node.op == "num" or (_unsigned(node).op == "and" and not _unsigned(node).args)


def rewrite(nodes: Nodes, before: Node, after: Node, evaluated: bool) -> tuple[str, str | None]:
    """The kind of a rewrite, and the query that its sides are equal; None if it is taken as given."""
    op, meaning = before.op, Meaning(nodes)
    if evaluated and not (op in _ON_NUMERALS and all(map(_is_literal, before.args))):
        return "evaluated term", None
    if op in ("sum", "prod") and not (before.args[1].op == "set" and len(before.args[1].args) <= 1):
        return "loop written out", None
    if op == "app":
        return "function call", _call(nodes, before, after)
    if op in CONNECTIVES and before.type == ("Bool",):
        inner = {arg for arg in before.args if arg.op == op == "and"}
        parts = [_unsigned(part) for arg in before.args for part in (arg.args if arg in inner else [arg])]
        meaning.ops, meaning.atoms = CONNECTIVES, {part for part in parts if part.args} - inner
        return "connectives", _refute(meaning, meaning.equal(before, after))
    if op in ("ite", "index"):
        meaning.ops = {"and"} if _is_literal(before.args[0]) else ()
        return "connectives", _refute(meaning, f"(= {meaning.value(before)} {meaning.value(after)})")
    if op == "le" or (evaluated and before.type == ("Bool",)):
        meaning.ops = ARITHMETIC
        return "polynomial", _refute(meaning, meaning.equal(before, after))
    if is_number(before):
        meaning.ops = ARITHMETIC | {"inv"} if op == "inv" else ARITHMETIC
        sort = "Int" if before.type == after.type == ("Int",) else "Real"
        sides = meaning.number_at_root(before, sort), meaning.number(after, sort)
        return "polynomial", _refute(meaning, "(= {} {})".format(*sides))
    if op in SET_ALGEBRA or op in ("filter", "image"):
        wider = after if after.args and within(before.type, after.type) else before
        meaning.ops, element = ARITHMETIC, nodes.make("element", data=wider.type)
        element.type = wider.type[1]
        sides = meaning.contains(before, element), meaning.contains(after, element)
        return "set expression", _refute(meaning, "(= {} {})".format(*sides))
    if op == after.op == "eq" and before.args == after.args[::-1]:
        x, y = map(meaning.constant, before.args)
        return "membership or equality", _refute(meaning, f"(= (= {x} {y}) (= {y} {x}))")
    if after.op == "and" and not after.args:  # the result is True, so the parts have to be looked into
        if op == "eq":
            return "membership or equality", reflexive(nodes, before)
        meaning.ops, meaning.unrolls = {"and"}, False
    # The left side is read one level deep, and the right side down to the same parts.
    left = meaning.formula_at_root(before)
    meaning.ops = _LOGIC
    return "membership or equality", _refute(meaning, f"(= {left} {meaning.formula(after)})")


def split_sum(nodes: Nodes, before: Node, after: Node) -> str:
    """Summing is linear, so it is enough that the sides agree with each sum replaced by one of its terms."""
    meaning, element, (f, domain) = Meaning(nodes, ARITHMETIC), nodes.make("element"), before.args

    def term(summand: Node) -> str:
        match summand.op, summand.args:
            case "num", _ if summand.data == 0:
                return "0.0"
            case "mul", [Node(op="sum", args=[g, members]), *constants] if members is domain:
                factors = [nodes.call(g, element), *constants]
            case "mul", [Node(op="len", args=[members]), *constants] if members is domain:
                factors = constants
            case _:
                return meaning.constant(nodes.make("element", summand), "Real")  # an unknown, so `sat`
        return joined("*", [meaning.number(factor, "Real") for factor in factors], "1.0")

    right = joined("+", map(term, after.args if after.op == "add" else [after]))
    return _refute(meaning, f"(= {meaning.number(nodes.call(f, element), 'Real')} {right})")


def reflexive(nodes: Nodes, equation: Node) -> str:
    """An equation whose sides are one term, once definitions are written out."""
    meaning = Meaning(nodes)
    sides = " ".join(map(meaning.constant, equation.args))
    return _refute(meaning, f"(= {sides})" if equation.op == "eq" else "false")


def _call(nodes: Nodes, before: Node, after: Node) -> str:
    """The solver puts the arguments into the function's body."""
    arguments: list[str] = []
    body = before
    while body.op == "app":
        body, argument = body.args
        arguments.insert(0, nodes.name(argument))
    for x in map(nodes.variable, range(len(arguments))):
        body = nodes.call(body, x) if body.op == "lam" else nodes.make("app", body, x)
    return (
        f"(define-fun body ({_parameters(len(arguments))}) U {nodes.text(body, nodes.name)})\n"
        f"(assert (not (= (body {' '.join(arguments)}) {nodes.name(after)})))"
    )


def _parameters(count: int) -> str:
    return "".join(f"(x{level} U)" for level in range(count))


def _rule_formula(nodes: Nodes, formula: Node, parts: Sequence[Node]) -> str:
    """That a step's formula fails. Its connectives are read down to the `parts` that the rule is about."""
    negated = [part for part in dict.fromkeys(parts) if part.op == "not"]
    kept = {*parts, *(part.args[0] for part in negated)}

    def holds(node: Node) -> str:
        return f"(holds {nodes.name(node)})"

    def read(node: Node) -> str:
        if node in kept or node.op not in ("and", "not"):
            return holds(node)
        return (
            f"(not {read(node.args[0])})" if node.op == "not" else joined("and", map(read, node.args), "true")
        )

    negations = [f"(assert (= {holds(part)} (not {holds(part.args[0])})))\n" for part in negated]
    return "".join(negations) + f"(assert (not {read(formula)}))"


def _peel(nodes: Nodes, universal: Node, values: Sequence[Node]) -> list[Node]:
    """For the leading quantifiers at these values: each membership in a domain, and last the body."""
    guards = []
    for value in values:
        function, *domain = universal.args
        guards += [nodes.make("in", value, members) for members in domain]
        universal = nodes.call(function, value)
    return [*guards, universal]


def _holds_at_variables(nodes: Nodes, universal: Node, count: int) -> str:
    *guards, body = (
        f"(holds {nodes.text(part, nodes.name)})"
        for part in _peel(nodes, universal, [nodes.variable(level) for level in range(count)])
    )
    return f"(=> {joined('and', guards, 'true')} {body})"


def instantiate(nodes: Nodes, formula: Node, universal: Node, values: Sequence[Node]) -> str:
    """The universal formula is a real `forall`. The values are only offered, and only if their types fit."""
    lines, inner, typed = [], universal, True
    for value in values:
        typed = typed and within(value.type, inner.args[0].data)
        inner = inner.args[0].args[0]
    if values and typed:
        offered = f"(offered {' '.join(f'x{level}' for level in range(len(values)))})"
        meaning = (
            f"(forall ({_parameters(len(values))}) "
            f"(! (=> {offered} {_holds_at_variables(nodes, universal, len(values))}) :pattern ({offered})))"
        )
        lines = [
            f"(declare-fun offered ({' '.join('U' * len(values))}) Bool)",
            f"(assert (offered {' '.join(map(nodes.name, values))}))",
            f"(assert (=> (holds {nodes.name(universal)}) {meaning}))",
        ]
    return "\n".join([*lines, _rule_formula(nodes, formula, _peel(nodes, universal, values))])


def _at_witnesses(nodes: Nodes, universal: Node, witnesses: Sequence[Node]) -> str:
    """What witnesses are: a universal formula that holds there holds everywhere."""
    count = len(witnesses)
    return (
        f"(define-fun fine ({_parameters(count)}) Bool {_holds_at_variables(nodes, universal, count)})\n"
        f"(assert (=> (fine {' '.join(map(nodes.name, witnesses))}) (holds {nodes.name(universal)})))\n"
    )


def obtain(nodes: Nodes, formula: Node, universal: Node, witnesses: Sequence[Node]) -> str:
    parts = _peel(nodes, universal, witnesses)
    return _at_witnesses(nodes, universal, witnesses) + _rule_formula(nodes, formula, parts)


def expand(nodes: Nodes, formula: Node, universal: Node, witness: Node, members: Sequence[Node]) -> str:
    """Given that the domain has no other members than these."""
    inside = nodes.name(nodes.make("in", witness, universal.args[1]))
    cases = joined("or", [f"(= {nodes.name(witness)} {nodes.name(x)})" for x in members], "false")
    bodies = [nodes.call(universal.args[0], x) for x in members]
    return (
        _at_witnesses(nodes, universal, [witness])
        + f"(assert (=> (holds {inside}) {cases}))\n"
        + _rule_formula(nodes, formula, bodies)
    )


@dataclass(frozen=True)
class Product:
    """Some polynomials, and what is said to be their product."""

    factors: Sequence[Node]
    expanded: Node


def multiplied_out(nodes: Nodes, product: Product) -> str:
    meaning = Meaning(nodes, ARITHMETIC)
    factors = " ".join(meaning.number(factor, "Real") for factor in product.factors)
    return _refute(meaning, f"(= (* {factors}) {meaning.number(product.expanded, 'Real')})")


def arith(nodes: Nodes, formula: Node, signed: Sequence[Product], vanishing: Sequence[Product]) -> str:
    """A linear query, without the certificate's weights. Its hints are cases of SIGN_RULES."""
    meaning = Linear(nodes)
    claim, hints = meaning.formula(formula), []

    def sign(relation: str, p: Node) -> str:
        return f"({relation} {meaning.number(p, 'Real')} 0.0)"

    for product in signed:
        for relation in (">=", ">"):
            each = joined("and", [sign(relation, factor) for factor in product.factors])
            hints.append(f"(=> {each} {sign(relation, product.expanded)})")
    hints += [f"(=> {sign('=', product.factors[-1])} {sign('=', product.expanded)})" for product in vanishing]
    return _refute(meaning, claim, hints)
