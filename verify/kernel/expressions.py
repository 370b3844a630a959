"""From the syntax tree of an expression or a definition to a typed term."""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from difflib import get_close_matches
from typing import Self

from flint import fmpq

from verify.kernel import builtins
from verify.kernel.calls import apply
from verify.kernel.errors import InputError
from verify.kernel.notation import FALSE, TRUE, and_, negative, not_, or_
from verify.kernel.syntax import TYPE_NAMES, SourceError, type_of
from verify.kernel.terms import Term, bind_each, listing, make, num, retype, symbol
from verify.kernel.types import INT, SET, VARIABLES, Type, fits, join, specialize, spell, variables_in

KEYWORDS = frozenset({*builtins.GATHERERS, *builtins.FUNCTIONS, "assume", "show"})
Comprehension = ast.GeneratorExp | ast.SetComp | ast.ListComp


class Scope:
    """The names in force at a point of a file. `definitions` gives top-level definitions on demand."""

    def __init__(
        self, file: str, owner: str, definitions: Mapping[str, Callable[[], Term]], reserved: Collection[str]
    ) -> None:
        self.file, self.owner, self.definitions, self.reserved = file, owner, definitions, reserved
        self.names: dict[str, Term] = {}

    def inner(self) -> Self:
        scope = copy(self)
        scope.names = dict(self.names)
        return scope

    @contextmanager
    def at(self, node: ast.expr | ast.stmt | ast.arg) -> Iterator[None]:
        """Give errors that have no place yet the place of `node`."""
        try:
            yield
        except InputError as error:
            raise self._placed(node, error) from None

    def _placed(self, node: ast.expr | ast.stmt | ast.arg, error: InputError) -> SourceError:
        if isinstance(error, SourceError):
            return error
        return SourceError(self.file, node.lineno, node.col_offset + 1, str(error))

    def name(self, name: str, value: Term) -> Term:
        if name in self.reserved:
            raise InputError(f"`{name}` belongs to the language or its library; choose another name")
        self.names[name] = value
        return value

    def parameters(self, signature: ast.arguments, types: Callable[[ast.arg], Type]) -> list[Term]:
        extras = signature.posonlyargs, signature.kwonlyargs, signature.defaults, signature.vararg
        if any(extras) or signature.kwarg or len({p.arg for p in signature.args}) < len(signature.args):
            raise InputError("parameters must be distinct plain names, with no defaults")
        symbols = []
        for parameter in signature.args:
            with self.at(parameter):
                symbols.append(self.name(parameter.arg, symbol(parameter.arg, types(parameter))))
        return symbols

    def declare(self, node: ast.stmt) -> None:
        """A docstring, `name = value`, or a local definition."""
        with self.at(node):
            match node:
                case ast.Expr(value=ast.Constant(value=str())):
                    pass
                case ast.Assign(targets=[ast.Name(id=name)]):
                    self.name(name, self.term(node.value))
                case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                    self.name(name, self.typed(value, type_of(node.annotation)))
                case ast.FunctionDef(decorator_list=[]):
                    self.name(node.name, self.function(node))
                case _:
                    raise InputError("this kind of statement is not allowed here")

    def function(self, node: ast.FunctionDef) -> Term:
        scope = self.inner()
        with self.at(node):
            parameters = scope.parameters(node.args, lambda parameter: type_of(parameter.annotation))
            *declarations, last = node.body
            for declaration in declarations:
                scope.declare(declaration)
            if not isinstance(last, ast.Return) or last.value is None:
                raise InputError("a definition must end with `return` and a value (is `@claim` missing?)")
            body = scope.typed(last.value, type_of(node.returns)) if node.returns else scope.term(last.value)
            return bind_each(parameters, body)

    def typed(self, node: ast.expr, wanted: Type) -> Term:
        return self._fitting(node, self.term(node, wanted), wanted)

    def _fitting(self, node: ast.expr, term: Term, wanted: Type) -> Term:
        if not fits(term.type, wanted):
            cure = "; an argument is missing" if term.op == "app" and term.type[0] == "Fn" else ""
            raise self._placed(node, InputError(f"expected {spell(wanted)}, got {spell(term.type)}{cure}"))
        return term

    def term(self, node: ast.expr, wanted: Type | None = None) -> Term:
        """`wanted` only tells a lambda its parameters' types, and an empty collection its own."""
        try:
            return builtins.as_type(self._term(node, wanted), wanted)
        except InputError as error:
            raise self._placed(node, error) from None

    def _term(self, node: ast.expr, wanted: Type | None) -> Term:
        match node:
            case ast.Constant(value=bool(truth)):
                return TRUE if truth else FALSE
            case ast.Constant(value=int() | fmpq() as value):
                return num(value)
            case ast.Name(id=name):
                return self._lookup(name)
            case ast.UnaryOp(op=ast.Not()):
                return not_(self._formula(node.operand))
            case ast.UnaryOp(op=ast.USub()):
                operand = self.term(node.operand)
                return num(-operand.data) if operand.op == "num" else negative(operand)
            case ast.BinOp():
                left, right = self.term(node.left), self.term(node.right)
                place = self._place(node) if isinstance(node.op, builtins.PARTIAL_OPERATORS) else ""
                return builtins.binary(node.op, left, right, place)
            case ast.BoolOp():
                return (and_ if isinstance(node.op, ast.And) else or_)(*map(self._formula, node.values))
            case ast.Compare():
                sides = [self.term(side) for side in (node.left, *node.comparators)]
                links = list(map(builtins.compare, node.ops, sides, sides[1:]))
                return links[0] if len(links) == 1 else and_(*links)
            case ast.IfExp():
                branches = builtins.alike(self.term(node.body, wanted), self.term(node.orelse, wanted))
                return make("ite", self._formula(node.test), *branches)
            case ast.Set() | ast.List():
                return listing(
                    "set" if isinstance(node, ast.Set) else "seq", self._members(node.elts, wanted)
                )
            case ast.SetComp():
                return builtins.collect(*self.generator(node))
            case ast.ListComp():
                return builtins.tabulate(*self.generator(node))
            case ast.Subscript():
                return make("index", self.term(node.value), self.term(node.slice), data=self._place(node))
            case ast.Lambda():
                return self._lambda(node, wanted)
            case ast.Call(func=ast.Name(id=name), keywords=[]) if name in KEYWORDS:
                return self._builtin(name, node)
            case ast.Call(keywords=[]):
                return self._call(self.term(node.func), node.args)
            case ast.Dict(keys=[]):
                raise InputError("the empty set is written `set()`")
        raise InputError("the claim language has no such expression")

    def _formula(self, node: ast.expr) -> Term:
        return self.typed(node, TRUE.type)

    def _place(self, node: ast.expr) -> str:
        """Words for the message, should the operation turn out to be undefined."""
        with suppress(ValueError):  # Python declines to print a very long integer
            return f"`{ast.unparse(node):.80}` in {self.owner}"
        return self.owner

    def _lookup(self, name: str) -> Term:
        if name in self.names:
            return self.names[name]
        if name in self.definitions:
            return self.definitions[name]()
        if name in KEYWORDS:
            raise InputError(f"`{name}` must be called")
        close = get_close_matches(name, [*self.names, *self.definitions, *sorted(KEYWORDS)], n=1)
        raise InputError(f"unknown name `{name}`" + (f"; did you mean `{close[0]}`?" if close else ""))

    def _members(self, nodes: Sequence[ast.expr], wanted: Type | None) -> list[Term]:
        members = [self.term(node, wanted[1] if wanted and len(wanted) == 2 else None) for node in nodes]
        model = next((member.type for member in members if member.args or member.free), None)
        return [builtins.as_type(member, model) for member in members]

    def _lambda(self, node: ast.Lambda, wanted: Type | None) -> Term:
        def next_type(parameter: ast.arg) -> Type:
            nonlocal wanted
            if wanted and wanted[0] == "Fn":
                _, found, wanted = wanted
                return tuple(found)
            return SET if parameter.arg[0].isupper() else INT

        scope = self.inner()
        parameters = scope.parameters(node.args, next_type)
        return bind_each(parameters, scope.term(node.body, wanted))

    def clause(self, target: ast.expr, source: ast.expr, conditions: Sequence[ast.expr]) -> builtins.Clause:
        """Bring the variable of `for target in source if conditions` into this scope."""
        if not isinstance(target, ast.Name):
            raise InputError("`for` takes one name")
        head = source.value if isinstance(source, ast.Subscript) else source
        shadowed = isinstance(head, ast.Name) and (head.id in self.names or head.id in self.definitions)
        if isinstance(head, ast.Name) and head.id in (*TYPE_NAMES, "Seq", "Fn") and not shadowed:
            domain, name = None, self.name(target.id, symbol(target.id, type_of(source)))
        elif (domain := self.term(source)).type[0] == "Seq":
            name, domain, entry = builtins.entries(domain)
            self.name(target.id, entry)
        elif domain.type[0] == "Set":
            name = self.name(target.id, symbol(target.id, domain.type[1]))
        else:
            raise InputError(f"cannot loop over {spell(domain.type)}")
        return name, domain, [self._formula(condition) for condition in conditions]

    def generator(self, node: Comprehension) -> tuple[Term, list[builtins.Clause]]:
        if any(loop.is_async for loop in node.generators):
            raise InputError("the claim language has no `async`")
        scope = self.inner()
        clauses = [scope.clause(loop.target, loop.iter, loop.ifs) for loop in node.generators]
        return scope.term(node.elt), clauses

    def _builtin(self, name: str, node: ast.Call) -> Term:
        place = self._place(node) if name in builtins.PARTIAL_FUNCTIONS else ""
        match name, node.args:
            case _, [ast.GeneratorExp() as loops] if name in builtins.GATHERERS:
                return builtins.gather(name, *self.generator(loops), place)
            case _, [collection] if name in builtins.GATHERERS:
                scope = self.inner()
                clause = scope.clause(ast.Name("_"), collection, [])
                return builtins.gather(name, scope.names["_"], [clause], place)
            case "set" | "tuple", [ast.GeneratorExp() as loops]:
                return (builtins.collect if name == "set" else builtins.tabulate)(*self.generator(loops))
            case "table", [ast.Dict(keys=keys, values=values), default] if None not in keys:
                listed = self._members([key for key in keys if key], None), self._members(values, None)
                return builtins.table(*listed, self.term(default))
        return builtins.call(name, [self.term(argument) for argument in node.args], place)

    def _call(self, f: Term, nodes: Sequence[ast.expr]) -> Term:
        wanted, rest = [], f.type
        while rest[0] == "Fn":
            wanted.append(rest[1])
            rest = rest[2]
        if len(nodes) > len(wanted) or (wanted and not nodes):
            raise InputError(f"expected {len(wanted)} argument(s), got {len(nodes)}")
        generic = f.op in ("named", "opaque")  # only a top-level definition has type variables of its own
        arguments, choice = self.arguments(wanted[: len(nodes)], nodes, generic)
        return apply(retype(f, choice), *arguments)

    def arguments(
        self, wanted: Sequence[Type], nodes: Sequence[ast.expr], generic: bool
    ) -> tuple[list[Term], dict[Type, Type]]:
        """The arguments of a call, and the types that they give to the callee's type variables."""
        choice: dict[Type, Type] = {}
        found: dict[int, Term] = {}
        for i in sorted(range(len(nodes)), key=lambda i: isinstance(nodes[i], ast.Lambda)):
            is_open = generic and not isinstance(nodes[i], ast.Lambda) and variables_in(wanted[i])
            defaults = dict.fromkeys(VARIABLES, INT) if generic else {}
            found[i] = self.term(nodes[i], None if is_open else specialize(wanted[i], defaults | choice))
            if generic and (found[i].args or found[i].op not in ("set", "seq")):
                infer(wanted[i], found[i].type, choice)
        if generic:
            choice = {variable: INT for type_ in wanted for variable in variables_in(type_)} | choice
        for i, node in enumerate(nodes):
            type_ = specialize(wanted[i], choice)
            found[i] = self._fitting(node, builtins.as_type(found[i], type_), type_)
        return [found[i] for i in range(len(nodes))], choice


def infer(wanted: Type, given: Type, choice: dict[Type, Type]) -> None:
    if wanted in VARIABLES:
        choice[wanted] = join(choice.get(wanted, given), given)
    elif wanted[0] == given[0]:
        for parts in zip(wanted[1:], given[1:], strict=True):
            infer(*parts, choice)
