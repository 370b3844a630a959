"""Read a hint without proving it: the lemma that it calls, and the fact that it establishes."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from verify.kernel import rules
from verify.kernel.calls import spine
from verify.kernel.errors import InputError
from verify.kernel.expressions import Scope
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import ZERO, and_, conjuncts, for_all, implies, not_
from verify.kernel.terms import Term, bind, make, retype, substitute, symbol
from verify.kernel.types import BOOL, INT, VARIABLES, Type
from verify.search.hints.lemmas import Visible
from verify.search.smt.problem import Lemma

TOTALS = {"summing": "sum", "averaging": "mean"}  # loops that add up what their block shows


@dataclass(frozen=True)
class Application:
    lemma: Lemma
    types: Mapping[Type, Type]
    values: Sequence[Term]

    @property
    def parts(self) -> tuple[Sequence[Term], Term]:
        """The lemma's assumptions and its conclusion at these values."""
        body = rules.instance(retype(self.lemma.statement, self.types), self.values)[1]
        assumptions, denied = body.args[0].args
        return assumptions.args, not_(denied)


def called(node: ast.expr | None, *names: str) -> ast.Call | None:
    is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names
    return node if is_call and isinstance(node, ast.Call) else None


def sole_existential(formula: Term) -> Term:
    """The one conjunct of a normal formula that says that something exists."""
    found = [part for part in conjuncts(formula) if part.op == "not" and part.args[0].op == "all"]
    if len(found) != 1:
        raise InputError("expected one `any(...)` for each value; write `witness(any(P for x in D), w)`")
    return found[0]


def _links(formula: Term) -> list[Term]:
    """A formula's conjuncts, with calls of definitions and of `lambda` written out."""
    head, arguments = spine(formula)
    if head.op == "named":
        return _links(reduce(_applied, arguments, head.args[0]))
    if head.op == "lam":
        return _links(reduce(_applied, arguments, head))
    return [link for part in formula.args for link in _links(part)] if formula.op == "and" else [formula]


def _applied(function: Term, argument: Term) -> Term:
    if function.op == "lam":
        return substitute(function.args[0], [argument])
    return make("app", function, argument)


class Reader:
    def __init__(self, visible: Visible, normal: Normalizer, conclusion: Term) -> None:
        self._visible, self._normal, self._conclusion = visible, normal, conclusion

    def core(self, name: str, values: Sequence[Term], element: Type | None = None) -> Application:
        lemma = self._visible.from_core(name)
        if lemma is None:
            raise InputError(f"this step needs the lemma `{name}`, which comes later in the library")
        return Application(lemma, {VARIABLES[0]: element} if element else {}, values)

    def application(self, node: ast.expr, scope: Scope) -> Application | None:
        if not isinstance(node, ast.Call) or (lemma := self._visible.find(node.func)) is None:
            return None
        parameters = lemma.claim.parameters
        by_name = dict(zip(parameters, node.args, strict=False)) | {k.arg: k.value for k in node.keywords}
        if by_name.keys() != parameters.keys() or len(node.args) + len(node.keywords) != len(parameters):
            raise InputError(f"`{lemma.claim.name}` takes ({', '.join(parameters)})")
        wanted = [parameter.type for parameter in parameters.values()]
        values, types = scope.arguments(wanted, [by_name[name] for name in parameters], generic=True)
        return Application(lemma, types, values)

    def induction(self, loop: ast.For, scope: Scope) -> Application | None:
        """`for i in induction(P, start=a, stop=b)` or `for A, x in induction(P, over=S)`."""
        call = called(loop.iter, "induction")
        if call is None:
            return None
        options = {keyword.arg: scope.term(keyword.value) for keyword in call.keywords}
        match loop.target, call.args:
            case ast.Name(id=name), [predicate] if options.keys() <= {"start", "stop"}:
                type_, values = INT, [options.get("start", ZERO)]
                values += [options["stop"]] if "stop" in options else []
            case ast.Tuple(elts=[ast.Name(id=name), ast.Name()]), [predicate] if set(options) == {"over"}:
                type_, values = options["over"].type, [options["over"]]
            case _:
                raise InputError(
                    "write `for i in induction(P, start=a, stop=b)` or `for A, x in induction(P, over=S)`"
                )
        inner = scope.inner()
        variable = inner.name(name, symbol(name, type_))
        values.insert(0, bind(variable, inner.typed(predicate, BOOL)))
        if "over" in options:
            return self.core("induction_over", values, type_[1])
        return self.core("induction_until" if "stop" in options else "induction_from", values)

    def pointwise(self, loop: ast.For, scope: Scope) -> tuple[Term, list[Term], Term]:
        """A loop's variable, its domain unless that is a type, and what its block establishes."""
        summing = called(loop.iter, *TOTALS)
        inner = scope.inner()
        variable, domain, _ = inner.clause(loop.target, summing.args[0] if summing else loop.iter, [])
        return variable, [] if domain is None else [domain], self.block(loop.body, inner)

    def summed(
        self, loop: ast.For, variable: Term, domain: Sequence[Term], comparisons: Term
    ) -> list[Application]:
        total = TOTALS["summing" if called(loop.iter, "summing") else "averaging"]
        links = _links(comparisons)
        if not domain or any(link.op not in ("le", "eq") for link in links):
            raise InputError("this loop takes a set, and its block must end with <=, >= or ==")
        return [
            self.core(
                f"{total}_{link.op}", [*(bind(variable, side) for side in link.args), *domain], variable.type
            )
            for link in links
        ]

    def block(self, lines: Sequence[ast.stmt], outer: Scope) -> Term:
        """A block establishes what its last line does."""
        scope, local, fact = outer.inner(), set(), None
        for line in lines:
            with scope.at(line):
                match line:
                    case ast.Assign(targets=[ast.Name(id=name)]) if call := called(line.value, "obtain"):
                        local.add(scope.name(name, self.existence(call, scope)[0]))
                        fact = None
                    case ast.Assign() | ast.AnnAssign() | ast.FunctionDef():
                        scope.declare(line)
                    case _:
                        fact = self.fact(line, scope)
                        scope.names["this"] = and_() if fact is None else fact
        if fact is None or not local.isdisjoint(fact.free):
            with scope.at(lines[-1]):
                raise InputError(
                    "end a block with an assertion, a lemma or a block, free of names from `obtain`"
                )
        return fact

    def existence(self, call: ast.Call, scope: Scope) -> tuple[Term, Term]:
        """For `obtain(x for x in D if P)`: x, and the universal that must fail."""
        match call.args:
            case [ast.GeneratorExp(generators=[loop])]:
                variable, domain, conditions = scope.inner().clause(loop.target, loop.iter, loop.ifs)
                return variable, for_all(
                    variable, not_(and_(*conditions)), *([] if domain is None else [domain])
                )
        raise InputError("write `w = obtain(x for x in D if P)`")

    def exhibited(self, call: ast.Call, scope: Scope) -> tuple[Term, list[ast.expr]]:
        """For `witness(formula, values...)`: these. With no formula, the claim's conclusion is meant."""
        if not call.args or call.keywords:
            raise InputError("write `witness(w)` or `witness(any(P for x in D), w)`")
        first, *rest = call.args
        if rest and not isinstance(first, ast.Lambda) and (formula := scope.term(first)).type == BOOL:
            return formula, rest
        return sole_existential(self._normal(self._conclusion)), call.args

    def fact(self, line: ast.stmt, scope: Scope) -> Term | None:
        match line:
            case ast.Assert():
                return scope.typed(line.test, BOOL)
            case ast.If():
                condition = scope.typed(line.test, BOOL)
                then = self.block(line.body, scope)
                if not line.orelse:
                    return implies(condition, then)
                otherwise = self.block(line.orelse, scope)
                alike = self._normal(then) is self._normal(otherwise)
                return then if alike else make("ite", condition, then, otherwise)
            case ast.For() if found := self.induction(line, scope):
                return found.parts[1]
            case ast.For():
                variable, domain, body = self.pointwise(line, scope)
                if not called(line.iter, *TOTALS):
                    return for_all(variable, body, *domain)
                sums = [application.parts[1] for application in self.summed(line, variable, domain, body)]
                return sums[0] if len(sums) == 1 else and_(*sums)
            case ast.Expr() if call := called(line.value, "witness"):
                return self.exhibited(call, scope)[0]
            case ast.Expr() if not called(line.value, "at", "by", "unfold"):
                found = self.application(line.value, scope)
                return found.parts[1] if found else None
        return None
