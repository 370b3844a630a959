"""Carry out the lines of a proof. docs/proofs.md describes them."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches

from verify.claimfiles.loading import ClaimFile
from verify.kernel import rules
from verify.kernel.errors import InputError, Rejected
from verify.kernel.expressions import Scope
from verify.kernel.notation import FALSE, TRUE, conjuncts, for_all, implies, not_
from verify.kernel.terms import Term
from verify.kernel.types import BOOL, REAL, fits
from verify.search.hints.context import Context
from verify.search.hints.reading import TOTALS, Application, Reader, called, sole_existential


class Script:
    def __init__(self, context: Context, file: ClaimFile, conclusion: Term = FALSE) -> None:
        self._context, self._normal, self._file = context, context.normal, file
        self._reader = Reader(context.visible, context.normal, conclusion)

    def run(self, lines: Sequence[ast.stmt], scope: Scope) -> None:
        for line in lines:
            with scope.at(line):
                self._here(line)
                fact = self._reader.fact(line, scope)
                try:
                    self._line(line, scope, fact)
                except Rejected as error:
                    raise InputError(str(error)) from None
                if fact is not None:
                    scope.names["this"] = fact

    def _here(self, line: ast.stmt, detail: str = "") -> None:
        self._context.place = f"{self._file.label}:{line.lineno}{detail}"

    def _line(self, line: ast.stmt, scope: Scope, fact: Term | None) -> None:
        match line:
            case ast.Assert() if fact is not None:
                self._assert(fact, line.msg, scope)
            case ast.If() if fact is not None:
                self._branches(line, scope, fact)
            case ast.For():
                self._loop(line, scope)
            case ast.Assign(targets=[ast.Name(id=name)]) if call := called(line.value, "obtain"):
                self._obtain(name, call, scope)
            case ast.Expr(value=ast.Call() as call):
                self._call(call, scope)
            case ast.Pass():
                pass
            case _:
                scope.declare(line)
                self._name_for_messages(line, scope)

    def _name_for_messages(self, line: ast.stmt, scope: Scope) -> None:
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
            name = line.targets[0].id
            if (value := self._normal(scope.names[name])).depth > 2 and value.type != BOOL:
                self._context.names.setdefault(value, name)

    def establish(self, formula: Term) -> None:
        """Prove a formula as written: each conjunct in turn, with the earlier ones known."""
        for part in conjuncts(formula):
            self._context.prove(self._normal(part))
            self._context.learn(part)

    def _assert(self, formula: Term, reasons: ast.expr | None, scope: Scope) -> None:
        context, call = self._context, called(reasons, "by", "only")
        if reasons is not None and call is None:
            raise InputError("after the comma comes `by(...)` or `only(...)`")
        before = list(context.known)
        facts = [fact for reason in (call.args if call else []) for fact in self._reason(reason, scope)]
        facts += self._squares(formula)
        context.known = (before if not called(reasons, "only") else []) + facts
        self.establish(formula)
        context.known = before
        context.learn(formula)

    def _squares(self, formula: Term) -> list[Term]:
        """A square that an assertion writes out is not negative; its normal form would not show that."""
        lemma = self._context.visible.from_core("square_nonnegative")
        bases = {
            x.args[0]: None for x in _closed_arithmetic(formula) if x.op == "pow" and x.args[1].data == 2
        }
        return [self._context.use(lemma, {}, [base]) for base in bases] if lemma else []

    def _reason(self, node: ast.expr, scope: Scope) -> list[Term]:
        """Facts that hold now. A lemma or an instance comes as an implication, its assumptions unproved."""
        context = self._context
        with scope.at(node):
            if call := called(node, "at"):
                return self._instances(call, scope, insist=False)
            if call := called(node, "unfold"):
                return [context.builder.on("unfold", self._normal(scope.term(arg))) for arg in call.args]
            if found := self._reader.application(node, scope):
                return [context.use(found.lemma, found.types, found.values)]
            formula = self._normal(scope.typed(node, BOOL))
            context.prove(formula)
            return [formula]

    def _call(self, call: ast.Call, scope: Scope) -> None:
        if called(call, "witness"):
            formula, values = self._reader.exhibited(call, scope)
            return self._exhibit(self._normal(formula), values, scope)
        if called(call, "at"):
            facts = self._instances(call, scope, insist=True)
        elif called(call, "by", "unfold"):
            reasons = call.args if called(call, "by") else [call]
            facts = [fact for reason in reasons for fact in self._reason(reason, scope)]
        elif found := self._reader.application(call, scope):
            return self._apply(found)
        else:
            name = ast.unparse(call.func)
            close = get_close_matches(name, self._context.visible.names, n=1)
            raise InputError(f"unknown lemma `{name}`" + (f"; did you mean `{close[0]}`?" if close else ""))
        for fact in facts:
            self._context.learn(fact)
        return None

    def _apply(self, application: Application) -> None:
        context, place = self._context, self._context.place
        assumptions, conclusion = application.parts
        for number, assumption in enumerate(assumptions, 1):
            context.place = f"{place}: assumption {number} of {application.lemma.claim.name}"
            context.prove(self._normal(assumption))
        context.place = place
        context.learn(conclusion, context.use(application.lemma, application.types, application.values))

    def _instances(self, call: ast.Call, scope: Scope, insist: bool) -> list[Term]:
        """`at(formula, values...)`. Conditions met on the way are proved if `insist`, and kept otherwise."""
        context = self._context
        formula = self._normal(scope.typed(call.args[0], BOOL))
        context.prove(formula)
        facts = []
        for node in call.args[1:]:
            universal = _sole_universal(formula)
            if universal is None:
                raise InputError(
                    f"expected one universal formula to instantiate, got {context.show(formula)}"
                )
            value = self._normal(scope.typed(node, universal.args[0].data[1]))
            guard, formula = map(self._normal, rules.instance(universal, [value]))
            if insist:
                context.prove(universal)
                context.prove(guard)
            facts.append(context.settled(context.builder.instantiate(universal, value)))
            if insist:
                count = len(context.known)
                context.learn(formula, facts.pop())
                if node is not call.args[-1] and formula.op == "all":
                    del context.known[count:]
        return [fact for fact in facts if fact.op != "all" or fact is facts[-1]]

    def _exhibit(self, formula: Term, nodes: Sequence[ast.expr], scope: Scope) -> None:
        """Prove a normal formula that says that something exists, by naming it."""
        context = self._context
        if nodes and formula is not TRUE:
            universal = not_(sole_existential(formula))
            value = self._normal(scope.typed(nodes[0], universal.args[0].data[1]))
            guard, body = map(self._normal, rules.instance(universal, [value]))
            count = len(context.known)
            context.prove(guard)
            self._exhibit(not_(body), nodes[1:], scope)
            del context.known[count:]
            instance = context.builder.instantiate(universal, value)
            context.learn(not_(universal), instance, guard, not_(body))
        context.prove(formula)
        context.learn(formula)

    def _obtain(self, name: str, call: ast.Call, scope: Scope) -> None:
        context = self._context
        failed = self._normal(self._reader.existence(call, scope)[1])
        if failed.op != "all":
            raise InputError("there is nothing to choose here; name the value instead")
        context.prove(not_(failed))
        witness, body = context.witness(failed, name)
        context.learn(not_(body))
        scope.name(name, witness)

    def _branches(self, line: ast.If, scope: Scope, fact: Term) -> None:
        context, condition = self._context, scope.typed(line.test, BOOL)
        before, cases = list(context.known), []
        for assumed, lines in ((condition, line.body), (not_(condition), line.orelse)):
            if lines:
                cases.append(implies(assumed, self._reader.block(lines, scope)))
                with self._assuming(assumed, cases[-1]):
                    self.run(lines, scope.inner())
        if line.orelse:
            context.known = list(map(self._normal, cases))
            context.prove(self._normal(fact))
        context.known = before
        context.learn(fact)

    @contextmanager
    def _assuming(self, assumption: Term, implication: Term) -> Iterator[None]:
        with self._context.case(self._normal(implication)):
            self._context.learn(assumption, not_(self._normal(implication)))
            yield

    def _loop(self, loop: ast.For, scope: Scope) -> None:
        context = self._context
        if induction := self._reader.induction(loop, scope):
            targets = loop.target.elts if isinstance(loop.target, ast.Tuple) else [loop.target]
            self._inductive_step(induction.parts[0][-1], targets, loop, scope.inner())
            self._here(loop, ": the base case")
            return self._apply(induction)
        variable, domain, body = self._reader.pointwise(loop, scope)
        universal, inner = for_all(variable, body, *domain), scope.inner()
        with self._fixing(universal, loop.target, inner):
            self.run(loop.body, inner)
        self._here(loop)
        if not called(loop.iter, *TOTALS):
            return context.learn(universal)
        before = list(context.known)
        context.known.append(self._normal(universal))
        for application in self._reader.summed(loop, variable, domain, body):
            self._apply(application)
        context.known = before + context.known[len(before) + 1 :]
        return None

    @contextmanager
    def _fixing(self, universal: Term, target: ast.expr, scope: Scope) -> Iterator[Term]:
        """Prove a universal for an arbitrary value, named by `target`. Yields the body as written."""
        context, formula, name = self._context, self._normal(universal), ast.unparse(target)
        with context.case(formula):
            if formula.op == "all":
                value, body = context.witness(formula, name)
            else:  # it is trivial, or its domain has one member
                domain = self._normal(universal.args[-1])
                value = domain.args[0] if domain.op == "set" and domain.args else rules.witness(universal)
                body = formula
            scope.name(name, value)
            yield rules.instance(universal, [value])[1]
            context.refute([not_(body)])

    def _inductive_step(self, step: Term, targets: Sequence[ast.expr], loop: ast.For, scope: Scope) -> None:
        if targets:
            with self._fixing(step, targets[0], scope) as body:
                self._inductive_step(body, targets[1:], loop, scope)
            return
        hypothesis, denied = step.args[0].args
        scope.names["hypothesis"] = conjuncts(hypothesis)[-1]
        with self._assuming(hypothesis, step):
            self.run(loop.body, scope)
            self._here(loop, ": the inductive step")
            self.establish(not_(denied))


def _sole_universal(formula: Term) -> Term | None:
    """The formula itself, or the one universal that it offers under some conditions."""
    if formula.op == "all":
        return formula
    offered = formula.args if formula.op == "and" else map(not_, conjuncts(not_(formula)))
    universals = [part for part in offered if part.op == "all"]
    return universals[0] if len(universals) == 1 else None


def _closed_arithmetic(term: Term) -> Iterator[Term]:
    if term.op in ("and", "not", "le", "eq", "add", "mul", "pow") and term is not TRUE:
        if fits(term.type, REAL):
            yield term
        for arg in term.args:
            yield from _closed_arithmetic(arg)
