"""A claim, laid out in the parts that a reader expects, with the definitions that it uses.

The parser writes local names out, so the source is read again to learn which terms had names. A name only
replaces the very term that is printed as its definition: the source can shorten a formula, not change it.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from verify.claimfiles.loading import Entry, packaged_entry
from verify.export.boxes import Box, box, fenced, listed, row, sign
from verify.export.layout import Layout
from verify.export.names import typed
from verify.kernel.certificate import Certificate
from verify.kernel.claims import KINDS, Claim, axioms, kind_of, name_of
from verify.kernel.expressions import Scope
from verify.kernel.limits import budget
from verify.kernel.notation import conjuncts
from verify.kernel.obligations import is_lower_bound, read_range, read_values
from verify.kernel.syntax import parse, read_rational
from verify.kernel.terms import Term, num, symbol
from verify.kernel.types import BOOL
from verify.store.acceptance import Outcome, in_catalogue

_WORK = 10**8  # some 10^5 subterms


@dataclass(frozen=True, eq=False)
class Definition:
    """`formula` is `name(parameters) := body`, and `names` are the local definitions that it uses."""

    name: Box
    summary: str
    parameters: Box | None
    formula: Box
    names: list["Definition"]


@dataclass(frozen=True)
class Typeset:
    """For all `parameters`, with `names` as defined: the `assumptions` imply the `conclusions`."""

    summary: str
    parameters: Box | None
    names: list[Definition]
    assumptions: list[Box]
    conclusions: list[Box]
    definitions: list[Definition]  # top-level, each after the first that uses it
    range: list[Box] = field(default_factory=list)
    values: list[Box] = field(default_factory=list)
    best: Box | None = None
    better: str = ""  # "larger" or "smaller", for a claim with a best constant


def typeset(outcome: Outcome) -> Typeset:
    """The claim of an accepted certificate, with its range and its instance or counterexample."""
    if in_catalogue(outcome.id):  # it was accepted only as the same term as the packaged claim
        return typeset_entry(packaged_entry(outcome.id), outcome.accepted)
    claim = outcome.checked.claim
    with budget():
        nodes = [node for node in parse(outcome.source, "source").body if not isinstance(node, ast.Expr)]
    (node,) = (node for node in nodes if isinstance(node, ast.FunctionDef) and kind_of(node) in KINDS)
    return _typeset(claim, node, {name_of(n): n for n in nodes if n is not node}, outcome.accepted)


def typeset_entry(entry: Entry, certificate: Certificate | None = None) -> Typeset:
    nodes = {name: node for name, (_, node) in entry.file.definitions.items()}
    with budget():
        return _typeset(entry.claim, entry.node, nodes, certificate)


def typeset_axiom(name: str) -> Typeset:
    with budget():
        return _typeset(axioms()[name](), _kernel_file("axioms.claim")[name], {}, None)


@cache
def _kernel_file(name: str) -> dict[str, ast.FunctionDef]:
    tree = parse(files("verify.kernel").joinpath(name).read_text(encoding="utf-8"), name)
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


def _typeset(
    claim: Claim, node: ast.FunctionDef, nodes: Mapping[str, ast.stmt], certificate: Certificate | None
) -> Typeset:
    with budget(_WORK):
        layout, scope = Layout(), claim.scope.inner()
        scope.names = dict(claim.parameters)
        for name, parameter in claim.parameters.items():
            layout.name(parameter, name)
        given = certificate or Certificate(id="", verdict="", source="")
        domains, values = read_range(claim, given.range), read_values(claim, given.values)
        ranges = [row(layout(p), sign("∈"), layout(domain)) for p, domain in domains.items()]
        settings = [row(layout(p), sign("="), layout(value)) for p, value in values.items()]
        best = None
        if claim.best is not None and given.best:
            best = row(layout(claim.best), sign("="), layout(num(read_rational(given.best))))
        parameters = [p for p in claim.parameters.values() if best is None or p is not claim.best]

        names = _local_names(node.body, scope, layout)
        assumptions = list(map(layout, claim.assumptions))
        conclusions = list(map(layout, _shown(claim.conclusion, node)))
        return Typeset(
            summary=_summary(node),
            parameters=_parameters(parameters, layout),
            names=_used(names, assumptions + conclusions),
            assumptions=assumptions,
            conclusions=conclusions,
            definitions=_definitions(
                layout.definitions, claim.scope, {**_kernel_file("definitions.claim"), **nodes}
            ),
            range=ranges,
            values=settings,
            best=best,
            better="" if best is None else "larger" if is_lower_bound(claim) else "smaller",
        )


def _shown(conclusion: Term, node: ast.FunctionDef) -> Sequence[Term]:
    """One formula for each argument of `show`, so that a lone chain of comparisons stays whole."""
    calls = [line.value for line in node.body if isinstance(line, ast.Expr)]
    shows = [call for call in calls if isinstance(call, ast.Call) and ast.unparse(call.func) == "show"]
    return conjuncts(conclusion) if sum(len(call.args) for call in shows) > 1 else [conclusion]


def _summary(node: ast.stmt) -> str:
    return " ".join((ast.get_docstring(node) or "").split()) if isinstance(node, ast.FunctionDef) else ""


def _parameters(parameters: Sequence[Term], layout: Layout) -> Box | None:
    types = dict.fromkeys(parameter.type for parameter in parameters)
    groups = [typed(listed(layout(p) for p in parameters if p.type == type_), type_) for type_ in types]
    return listed(groups, ";") if groups else None


def _local_names(lines: Iterable[ast.stmt], scope: Scope, layout: Layout) -> list[Definition]:
    found = []
    for line in lines:
        if isinstance(line, ast.Assign | ast.AnnAssign | ast.FunctionDef):
            name = ast.unparse(line.target) if isinstance(line, ast.AnnAssign) else name_of(line)
            before = scope.inner()
            scope.declare(line)
            term = scope.names[name]
            if term.args and term.op not in ("named", "opaque") and term not in layout.names:
                inner = layout.inner()
                head = layout.name(term, name)
                inner.names[symbol(name, term.type)] = head  # keeps the name from what its body binds
                found.append(_definition(head, term, line, before, inner))
    return found


def _definition(head: Box, term: Term, node: ast.stmt, scope: Scope, layout: Layout) -> Definition:
    parameters: list[Term] = []
    written = node.args.args if isinstance(node, ast.FunctionDef) else None
    while term.op == "lam" and (written is None or len(parameters) < len(written)):
        parameter, term = layout.open(term)
        parameters.append(parameter)
        scope.names[parameter.data[0]] = parameter
    names = _local_names(node.body, scope, layout) if isinstance(node, ast.FunctionDef) else []
    left = row(head, fenced(listed(map(layout, parameters)))) if parameters else head
    formula = box("flow", row(left, sign(":⟺" if term.type == BOOL else ":=")), layout(term))
    return Definition(head, _summary(node), _parameters(parameters, layout), formula, _used(names, [formula]))


def _used(names: list[Definition], formulas: list[Box]) -> list[Definition]:
    """Without the names that only a proof uses."""
    mentioned = {leaf for formula in formulas for leaf in _variables(formula)}
    kept: list[Definition] = []
    for definition in reversed(names):
        if definition.name in mentioned:
            kept.insert(0, definition)
            pending = [definition]
            for inner in pending:
                mentioned.update(_variables(inner.formula))
                pending += inner.names
    return kept


def _variables(formula: Box) -> Iterable[Box]:
    return (part for part in formula.walk() if part.kind == "variable")


_laid_out: dict[tuple[Term, ast.stmt], tuple[Definition, list[str]]] = {}


def _definitions(used: Iterable[str], outer: Scope, nodes: Mapping[str, ast.stmt]) -> list[Definition]:
    """These and all that they use. Many claims share a definition, so each is laid out once."""
    found: dict[str, Definition] = {}
    pending = list(used)[::-1]
    while pending:
        if (name := pending.pop()) in found:
            continue
        key = term, node = outer.definitions[name](), nodes[name]
        if key not in _laid_out:
            layout, scope = Layout(), Scope(outer.file, name, outer.definitions, outer.reserved)
            definition = _definition(Box("defined", text=name), term.args[0], node, scope, layout)
            _laid_out[key] = definition, list(layout.definitions)
        found[name], more = _laid_out[key]
        pending += more[::-1]
    return list(found.values())
