"""Open a claim's goal, run its hints, and close the goal."""

import ast

from verify.claimfiles.loading import Entry
from verify.kernel.definedness import defined
from verify.kernel.expressions import Scope
from verify.kernel.notation import TRUE, and_, implies, not_
from verify.kernel.obligations import read_values
from verify.kernel.terms import Term, replace
from verify.search.certify import Evidence, start_deduction
from verify.search.hints.context import Context
from verify.search.hints.lemmas import Visible
from verify.search.hints.script import Script


def prove_from_hints(entry: Entry, obligation: Term) -> Evidence:
    """Raises Undecided with each step that failed, and what was known there."""
    if entry.directives("check") or entry.claim.best is not None:
        raise entry.file.error(entry.node, "hints prove a claim for all parameters: drop `check` and `Best`")
    context = Context(start_deduction(entry, obligation, unroll=False), Visible(entry))
    context.place = f"{entry.file.label}:{entry.node.lineno}"
    counterexample = entry.settings("counterexample")
    if counterexample is not None:
        _refute(entry, context, obligation, read_values(entry.claim, counterexample))
    elif not context.builder.closed:
        _prove(entry, context)
    if context.failures:
        raise context.failure()
    return context.builder.evidence()


def _scope(entry: Entry, context: Context, values: dict[Term, Term]) -> Scope:
    """The claim's names, as far as the values determine them."""
    scope = entry.claim.scope.inner()
    named = {name: replace(term, values) for name, term in scope.names.items()}
    scope.names = {name: term for name, term in named.items() if all(x.op != "symbol" for x in term.free)}
    for name, term in scope.names.items():
        if term.type[0] in ("Set", "Int", "Real") and context.normal(term).depth > 2:
            context.names.setdefault(context.normal(term), name)
    return scope


def _is_preamble(line: ast.stmt) -> bool:
    return isinstance(line, ast.With) and ast.unparse(line.items[0]) == "unconditionally"


def _prove(entry: Entry, context: Context) -> None:
    claim, place = entry.claim, context.place
    witnesses, goal = context.witnesses(context.builder.goal, list(claim.parameters))
    values = dict(zip(claim.parameters.values(), witnesses, strict=True))
    scope = _scope(entry, context, values)
    assumptions, conclusion = replace(and_(*claim.assumptions), values), replace(claim.conclusion, values)
    script = Script(context, entry.file, conclusion)
    for line in filter(_is_preamble, entry.hints):
        assert isinstance(line, ast.With)
        script.run(line.body, scope)
    obliged = entry.kind == "claim"
    context.place = f"{place}: that the assumptions are defined"
    script.establish(defined(assumptions) if obliged else TRUE)
    context.known = [fact for fact in context.known if any(map(_is_preamble, entry.hints))]
    needed = defined(conclusion) if obliged else TRUE
    implication = context.normal(implies(assumptions, and_(needed, conclusion)))
    with context.case(implication):
        context.learn(assumptions, not_(implication))
        script.run([line for line in entry.hints if not _is_preamble(line)], scope)
        context.place = f"{place}: the conclusion"
        script.establish(conclusion)
        context.place = f"{place}: that the conclusion is defined"
        context.prove(context.normal(needed))
    context.known = [implication, context.normal(defined(assumptions))] if obliged else [implication]
    context.refute([not_(goal)])


def _refute(entry: Entry, context: Context, obligation: Term, values: dict[Term, Term]) -> None:
    """The hints derive a contradiction from `hypothesis`, the claim at the given values."""
    scope, place = _scope(entry, context, values), context.place
    scope.names["hypothesis"] = not_(obligation)
    with context.case(context.normal(obligation)):
        context.learn(not_(obligation))
        Script(context, entry.file).run(entry.hints, scope)
        context.place = f"{place}: the contradiction"
    context.learn(obligation)
    context.place = f"{place}: that the claim is defined"
    context.prove(context.normal(defined(obligation)))
    context.refute([not_(context.builder.goal)], [context.normal(defined(obligation))])
