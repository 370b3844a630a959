"""A claim file: definitions, and claims with their parameters, assumptions and conclusion."""

import ast
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

from verify.kernel.errors import InputError
from verify.kernel.expressions import KEYWORDS, Scope
from verify.kernel.notation import and_, implies
from verify.kernel.syntax import TYPE_WORDS, parse, type_of
from verify.kernel.terms import Term, bind_each, make
from verify.kernel.types import BOOL, REAL, Type, variables_in

KINDS = ("claim", "lemma", "axiom")


@dataclass(frozen=True, eq=False)
class Claim:
    """A `lemma` serves other proofs: it may have type variables, and it has no definedness obligation."""

    name: str
    kind: str
    parameters: dict[str, Term]
    best: Term | None  # the parameter declared `Best`
    assumptions: tuple[Term, ...]
    conclusion: Term
    scope: Scope  # the names in force after the conclusion

    @property
    def body(self) -> Term:
        return implies(and_(*self.assumptions), self.conclusion)

    @cached_property
    def statement(self) -> Term:
        return bind_each(list(self.parameters.values()), self.body, "all")


def kind_of(node: ast.stmt) -> str:
    """One of KINDS, "opaque", or "named" for a plain definition."""
    match node:
        case ast.FunctionDef(decorator_list=[ast.Name(id=kind)]) if kind in (*KINDS, "opaque"):
            return kind
        case ast.FunctionDef(decorator_list=[]) | ast.Assign(targets=[ast.Name()]):
            return "named"
    raise InputError("expected a definition, `name = value`, or a `@claim`")


def name_of(node: ast.stmt) -> str:
    return node.name if isinstance(node, ast.FunctionDef) else ast.unparse(node.targets[0])  # type: ignore[attr-defined]


class Module:
    """Top-level declarations, each with the name of its file. They are elaborated on first use."""

    def __init__(
        self, declarations: Iterable[tuple[str, ast.stmt]], library: Mapping[str, Callable[[], Term]]
    ):
        self.definitions = dict(library)
        self.claims: dict[str, Callable[[], Claim]] = {}
        self._reserved = KEYWORDS | TYPE_WORDS | set(library)
        self._unfinished: set[str] = set()
        for file, node in declarations:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue
            with self.scope(file, "").at(node):
                self._register(file, node)

    def scope(self, file: str, owner: str) -> Scope:
        return Scope(file, owner, self.definitions, self._reserved)

    def _register(self, file: str, node: ast.stmt) -> None:
        kind, name = kind_of(node), name_of(node)
        if name in (self.claims if kind in KINDS else self.definitions.keys() | self._reserved):
            raise InputError(f"`{name}` is already defined")
        if isinstance(node, ast.FunctionDef) and kind in KINDS:
            self.claims[name] = cache(partial(_claim, self.scope(file, name), node))
        else:
            self.definitions[name] = cache(partial(self._definition, self.scope(file, name), node))

    def _definition(self, scope: Scope, node: ast.stmt) -> Term:
        if scope.owner in self._unfinished:
            raise InputError(f"`{scope.owner}` is defined in terms of itself")
        self._unfinished.add(scope.owner)
        try:
            body = scope.function(node) if isinstance(node, ast.FunctionDef) else scope.term(node.value)  # type: ignore[attr-defined]
        finally:
            self._unfinished.remove(scope.owner)
        return make(kind_of(node), body, data=scope.owner)


def _claim(outer: Scope, node: ast.FunctionDef) -> Claim:
    scope, kind, best = outer.inner(), kind_of(node), []

    def parameter_type(parameter: ast.arg) -> Type:
        if kind == "claim" and getattr(parameter.annotation, "id", None) == "Best":
            best.append(parameter.arg)
            return REAL
        type_ = type_of(parameter.annotation)
        if kind == "claim" and variables_in(type_):
            raise InputError("only a lemma or a definition can have type variables")
        return type_

    with scope.at(node):
        parameters = {symbol.data[0]: symbol for symbol in scope.parameters(node.args, parameter_type)}
        said: dict[str, list[Term]] = {"assume": [], "show": []}
        for line in node.body:
            match line:
                case ast.Expr(value=ast.Call(func=ast.Name(id=verb), keywords=[]) as call) if verb in said:
                    with scope.at(line):
                        if verb == "assume" and said["show"]:
                            raise InputError("every `assume` must come before `show`")
                    said[verb] += [scope.typed(formula, BOOL) for formula in call.args]
                case _:
                    scope.declare(line)
        if not said["show"] or len(best) > 1:
            raise InputError("a claim needs a `show`, and can have one `Best` parameter at most")
        conclusion = said["show"][0] if len(said["show"]) == 1 else and_(*said["show"])
        chosen = parameters[best[0]] if best else None
        return Claim(node.name, kind, parameters, chosen, tuple(said["assume"]), conclusion, scope)


def _packaged(file: str, library: Mapping[str, Callable[[], Term]]) -> Module:
    text = Path(__file__).with_name(file).read_text(encoding="utf-8")
    return Module([(file, node) for node in parse(text, file).body], library)


@cache
def library() -> Mapping[str, Callable[[], Term]]:
    """The definitions that every claim can use."""
    return _packaged("definitions.claim", {}).definitions


@cache
def axioms() -> Mapping[str, Callable[[], Claim]]:
    return _packaged("axioms.claim", library()).claims


def read_module(text: str, file: str) -> Module:
    return Module([(file, node) for node in parse(text, file).body], library())
