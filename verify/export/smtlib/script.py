"""Put a certificate's queries together, and count what they confirm and what they leave outside."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from verify.export.smtlib import queries
from verify.export.smtlib.nodes import Node, Nodes, joined
from verify.export.smtlib.trace import Addition, Trace, expanded, nonnegative_side
from verify.kernel.certificate import Certificate
from verify.kernel.checker import goal_of
from verify.kernel.claims import Claim, axioms
from verify.kernel.errors import Rejected
from verify.kernel.limits import budget
from verify.kernel.notation import ZERO, and_, not_
from verify.kernel.obligations import obligations
from verify.kernel.terms import Term, make

PRELUDE = """(set-logic ALL)
(declare-sort U 0) ; any term
(declare-fun holds (U) Bool)
(declare-fun as_int (U) Int)
(declare-fun as_real (U) Real)
"""
_PROPOSITIONAL = ("suppose", "discharge", "resolve")
_PREMISES = {"axiom": "axiom cited", "lemma": "lemma cited", "evaluate": "evaluate step"}


@dataclass(frozen=True)
class Query:
    """`text` must be unsatisfiable. `definitions` come before it, and stay in force."""

    label: str
    definitions: str
    text: str
    standalone: bool  # it names no defined term, so one answer serves every certificate

    @property
    def commands(self) -> str:
        return f"; {self.label}\n(push 1)\n{self.text}\n(check-sat)\n(pop 1)\n"


@dataclass
class Export:
    """If every query is `unsat`, the inferences in `confirmed` hold. Both counters are by kind."""

    id: str
    queries: list[Query] = field(default_factory=list)
    confirmed: Counter[str] = field(default_factory=Counter)
    outside: Counter[str] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        """The SMT-LIB 2 script. The id, quoted in a comment, is the only text of the certificate in it."""
        lines = [
            f"Second opinion on the certificate {json.dumps(self.id)}",
            f"queries: {len(self.queries)}",
            "Every answer must be unsat. These inferences are then confirmed:",
            *_listed(self.confirmed),
            "These are taken as given:",
            *_listed(self.outside),
            "So are the reading of the claim's text, its types, and the goals derived from it.",
        ]
        body = "".join(query.definitions + query.commands for query in self.queries)
        return "".join(f"; {line}\n" for line in lines) + PRELUDE + body


def _listed(counts: Counter[str]) -> list[str]:
    return [f"{count:8} {kind}" for kind, count in sorted(counts.items())] or ["    none"]


def export(certificate: Certificate, claim: Claim, lemmas: Mapping[str, Claim]) -> Export:
    """The queries for a certificate of `claim`. `lemmas` has the claim of each lemma that it cites."""

    def statements(kind: str, name: str) -> Term:
        if name not in (axioms() if kind == "axiom" else lemmas):
            raise Rejected(f"{name!r:.80} is no {kind} that this proof may use")
        return (axioms()[name]() if kind == "axiom" else lemmas[name]).statement

    writer = _Writer(Export(certificate.id))
    with budget():
        owed = obligations(claim, certificate)
    for name, obligation in owed.items():
        match certificate.evidence.get(name):
            case "evaluate":
                writer.export.outside["obligation evaluated"] += 1
            case {"unroll": bool(unroll), "steps": list(steps)}:
                with budget():
                    writer.deduction(name, Trace(goal_of(claim, obligation), statements, unroll, steps))
            case _:
                raise Rejected(f"{name}: the evidence is malformed")
    return writer.export


class _Writer:
    def __init__(self, export: Export) -> None:
        self.export, self._nodes = export, Nodes()
        self._asked: set[str] = set()

    def _ask(self, label: str, text: str, standalone: bool) -> None:
        if text not in self._asked:
            self._asked.add(text)
            self.export.queries.append(Query(label, self._nodes.definitions(), text, standalone))

    def deduction(self, obligation: str, trace: Trace) -> None:
        """A query for each step and rewrite, and a last one that together they refute the negated goal."""
        nodes, premises = self._nodes, []
        for addition in trace.additions:
            rule = addition.step[0]
            if rule in _PROPOSITIONAL:
                self.export.confirmed["propositional step"] += 1
                continue
            formula = addition.formula
            if rule in _PREMISES:
                self.export.outside[_PREMISES[rule]] += 1
            elif rule != "goal":
                formula, text = self._step(trace, addition)
                self._ask(
                    f"{obligation}, step {addition.position}: {rule}", text, rule in ("arith", "unfold")
                )
                self.export.confirmed[f"{rule} step"] += 1
            premises.append((f"step {addition.position}: {rule}", nodes.of(formula), nodes.of(addition.fact)))
        lines = self._rewrites(obligation, trace)
        connectives: dict[Node, str] = {}
        for label, written, normal in premises:
            meaning = self._connectives(normal, connectives, lines)
            lines.append(f"(assert (= (holds {nodes.name(normal)}) {meaning}))")
            lines.append(f"(assert (holds {nodes.name(written)})) ; {label}")
        self._ask(f"{obligation}: the negated goal leads to False", "\n".join(lines), False)
        self.export.confirmed["deduction closed"] += 1

    def _rewrites(self, obligation: str, trace: Trace) -> list[str]:
        """Ask about each rewrite, and return the equations. They hold at every value of their variables."""
        nodes, equations = self._nodes, {}
        for rewrite in trace.rewrites:
            binders = max(rewrite.before.loose, rewrite.after.loose)
            sides = nodes.of(rewrite.before, binders), nodes.of(rewrite.after, binders)
            if sides[0] is sides[1] or sides in equations:
                continue
            before, after = nodes.of(rewrite.before), nodes.of(rewrite.after)
            kind, text = (
                ("sum split", queries.split_sum(nodes, before, after))
                if rewrite.splits
                else queries.rewrite(nodes, before, after, rewrite.evaluated)
            )
            if text is None:
                self.export.outside[kind] += 1
            else:
                self._ask(f"{obligation}, rewrite: {kind} ({before.op})", text, before.op != "app")
                self.export.confirmed[f"rewrite: {kind}"] += 1
            remark = "" if text else f" ; given: {kind}"
            equations[sides] = f"(assert (= {nodes.name(sides[0])} {nodes.name(sides[1])})){remark}"
        return list(equations.values())

    def _connectives(self, formula: Node, named: dict[Node, str], lines: list[str]) -> str:
        if formula.op == "not":
            return f"(not {self._connectives(formula.args[0], named, lines)})"
        if formula.op != "and":
            return f"(holds {self._nodes.name(formula)})"
        if formula not in named:
            parts = [self._connectives(part, named, lines) for part in formula.args]
            named[formula] = f"p{formula.number}"
            lines.append(f"(define-fun {named[formula]} () Bool {joined('and', parts, 'true')})")
        return named[formula]

    def _step(self, trace: Trace, addition: Addition) -> tuple[Term, str]:
        """A formula equal to the step's, and the query that it is valid."""
        nodes, (rule, *written) = self._nodes, addition.step

        if rule == "arith":
            return self._arith(trace, *written)
        added = nodes.of(addition.formula)
        if rule == "unfold":
            return addition.formula, queries.reflexive(nodes, added)
        subject = trace.normal_term(written[0])
        universal, witness = nodes.of(subject), nodes.make("witness", data=(subject, 0))
        if rule == "instantiate":
            values = [nodes.of(trace.term(value)) for value in written[1:]]
            return addition.formula, queries.instantiate(nodes, added, universal, values)
        if rule == "obtain":
            witnesses = [nodes.make("witness", data=(subject, position)) for position in range(written[1])]
            return addition.formula, queries.obtain(nodes, added, universal, witnesses)
        self.export.outside["domain listed"] += 1
        members = list(map(nodes.of, trace.normal.members(subject.args[1])))
        return addition.formula, queries.expand(nodes, added, universal, witness, members)

    def _arith(self, trace: Trace, products: list[Any], equations: list[Any]) -> tuple[Term, str]:
        inequalities = [list(map(trace.normal_term, row[1:])) for row in products]
        pairs = [list(map(trace.normal_term, row)) for row in equations]
        formula = not_(and_(*chain(*inequalities), *[make("eq", p, ZERO) for _, p in pairs]))
        signed = [self._product(list(map(nonnegative_side, row))) for row in inequalities if len(row) > 1]
        vanishing = [self._product(pair) for pair in pairs if pair[0].op != "num"]
        return formula, queries.arith(self._nodes, self._nodes.of(formula), signed, vanishing)

    def _product(self, factors: list[Term]) -> queries.Product:
        product = queries.Product(list(map(self._nodes.of, factors)), self._nodes.of(expanded(factors)))
        self._ask("the signs of products", queries.SIGN_RULES, True)
        self._ask("a product for the next step", queries.multiplied_out(self._nodes, product), True)
        return product
