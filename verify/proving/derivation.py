"""Read a proof off a checked certificate, as weighted sums of named inequalities. No solver is loaded.

The deduction is taken again step by step, and each fact is traced to the assumption that it comes from.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from typing import Any

from flint import fmpq

from verify.claimfiles.loading import packaged_entry
from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.calls import apply
from verify.kernel.checker import Checked, claim_of, goal_of
from verify.kernel.claims import axioms
from verify.kernel.deduction import Step
from verify.kernel.definedness import defined
from verify.kernel.limits import budget
from verify.kernel.notation import FALSE, TRUE, ZERO, and_, conjuncts, not_
from verify.kernel.obligations import closure, read_range
from verify.kernel.syntax import parse, read_rational
from verify.kernel.terms import Term, make, num, replace
from verify.kernel.types import SET
from verify.search.automatic.assumptions import opened_cases
from verify.search.automatic.subterms import is_clause, walk
from verify.search.builder import Replay, instance

CONCLUSION = "the conclusion fails"
CASE = "case or earlier step"
EQUAL = "equal arguments"


@dataclass(frozen=True)
class Summand:
    """`weight` is positive or, where it is a polynomial, not negative; on an equation it may be anything."""

    weight: Term
    inequality: Term
    name: str  # an assumption as its author wrote it, a lemma or axiom, CONCLUSION or CASE


@dataclass(frozen=True)
class WeightedSum:
    """Inequalities whose weighted sum is 0 > 0, or 0 >= 1."""

    summands: list[Summand]


@dataclass
class Derivation:
    """Print its terms with `wording.readable(term, words)`."""

    sums: list[WeightedSum] = field(default_factory=list)  # one for each case of the proof
    names: dict[Term, str] = field(default_factory=dict)  # of the witnesses that stand for parameters
    words: dict[Term, str] = field(default_factory=dict)  # those, the other witnesses, and sets such as N
    used: list[str] = field(default_factory=list)  # assumptions, as written
    unused: list[str] = field(default_factory=list)


def assumption_texts(source: str) -> list[str]:
    """The arguments of `assume`, in order, in a certificate's source."""
    claim = parse(source, "source").body[-1]
    assert isinstance(claim, ast.FunctionDef)
    lines = [line.value for line in claim.body if isinstance(line, ast.Expr)]
    calls = [c for c in lines if isinstance(c, ast.Call) and ast.unparse(c.func) == "assume"]
    return [
        " ".join((ast.get_source_segment(source, arg) or "").split()) for call in calls for arg in call.args
    ]


def derivation(checked: Checked) -> Derivation | None:
    """The proof of a `proved`, `checked` or `vacuous` certificate; None if it rests on evaluation alone."""
    certificate = checked.certificate
    name = "contradiction" if certificate.verdict == "vacuous" else "statement"
    evidence = certificate.evidence.get(name)
    if not isinstance(evidence, dict) or checked.claim.kind != "claim":
        return None
    with budget():
        tracer = _Tracer(checked, evidence["unroll"])
        tracer.check(evidence["steps"])
        return tracer.finished()


class _Tracer(Replay):
    def __init__(self, checked: Checked, unroll: bool) -> None:
        claim, certificate = self.claim, self.certificate = checked.claim, checked.certificate
        self.best = (
            {}
            if claim.best is None or not certificate.best
            else {claim.best: num(read_rational(certificate.best))}
        )
        self.domains = read_range(claim, certificate.range)
        rest = [p for p in claim.parameters.values() if p not in self.domains and p not in self.best]
        is_vacuous = certificate.verdict == "vacuous"
        self.body = not_(and_(*claim.assumptions)) if is_vacuous else replace(claim.body, self.best)
        super().__init__(goal_of(claim, closure(self.body, self.domains, rest)), self._cited, unroll)
        self.result = Derivation()
        self.texts = assumption_texts(self.certificate.source)
        self._written: list[Term] = []  # the terms of the current step
        self._obtained: set[Term] = set()
        self.origins: dict[Term, str] = {}
        self._stating: dict[Term, set[str]] = {}  # the assumptions that state a fact outright, in any case
        self.used: set[str] = set()
        self.seen: set[str] = set()  # assumptions that say something in some case
        self._trace_assumptions()

    def _cited(self, kind: str, name: str) -> Term:
        if kind == "axiom":
            return axioms()[name]().statement
        bundled = next((lemma for lemma in self.certificate.bundle if lemma.id == name), None)
        return (packaged_entry(name).claim if bundled is None or "." in name else claim_of(bundled)).statement

    def _trace_assumptions(self) -> None:
        formulas = [*self.claim.assumptions, not_(replace(self.claim.conclusion, self.best))]
        formulas.append(and_(*map(defined, formulas)))
        for case in opened_cases(self.normal, self.claim, self.body, self.domains, formulas):
            if case is None or case.formulas[-1] is FALSE:
                self.used.update(self.texts)  # any of them may have served
            else:
                self.result.names |= case.names
                self._name_sets({self.claim.parameters[name]: w for w, name in case.names.items()})
                self._mark_case(case.formulas[:-1], set(walk(case.formulas[-1])))

    def _name_sets(self, witnesses: dict[Term, Term]) -> None:
        for name, term in self.claim.scope.names.items():
            varies = term.type == SET and term.free and term.free <= witnesses.keys()
            if varies and (normal := self.normal(replace(term, witnesses))).op == "range":
                self.result.words[normal] = name

    def _name_witnesses(self) -> None:
        """Those of the conclusion's quantifiers get letters that the claim does not use."""
        words, terms = self.result.words, [s.inequality for case in self.result.sums for s in case.summands]
        words |= self.result.names
        taken = {*self.claim.scope.names, *self.claim.parameters}
        for leaf in dict.fromkeys(leaf for term in terms for leaf in sorted(term.free, key=Term.order)):
            if leaf not in words:
                letters = "STXYZ" if leaf.type == SET else "uvw"
                choices = (f"{letter}{i or ''}" for i in count() for letter in letters)
                words[leaf] = next(name for name in choices if name not in taken)
                taken.add(words[leaf])

    def _mark_case(self, formulas: list[Term], conditions: set[Term]) -> None:
        """The normal form may use an assumption among the `conditions` of definedness, with no step."""
        named = list(zip([*self.texts, CONCLUSION], formulas, strict=True))
        for text, formula in sorted(named, key=lambda pair: is_clause(pair[1])):  # facts are named first
            self._mark(formula, text)
            for part in conjuncts(formula):
                self._stating.setdefault(part, set()).add(text)
                if part in conditions or not_(part) in conditions:
                    self.used.add(text)
            if formula is not TRUE:
                self.seen.add(text)
            if formula is FALSE:
                self.used.add(text)

    def _mark(self, formula: Term, origin: str | None) -> None:
        """The formula, its conjuncts and their alternatives come from `origin`."""
        for part in conjuncts(formula) if origin is not None else ():
            if origin is not None and part not in self.origins and part is not FALSE:
                self.origins[part] = origin
                if is_clause(part):
                    for alternative in part.args[0].args:
                        self._mark(not_(alternative), origin)

    def _use(self, *formulas: Term) -> None:
        self.used.update(self.origins[formula] for formula in formulas if formula in self.origins)
        self.used.update(text for formula in formulas for text in self._stating.get(formula, ()))

    def _term(self, written: Any) -> Term:
        self._written.append(super()._term(written))
        return self._written[-1]

    def _resolve(self, clause: Term) -> Term:
        self._use(clause, *(part for part in conjuncts(not_(clause)) if self.holds(part)))
        return super()._resolve(clause)

    def step(self, step: Step) -> Term:
        self._written = []
        fact = super().step(step)
        match step:
            case ["axiom" | "lemma", name, _]:
                self._mark(fact, name.rpartition(".")[2])
            case ["instantiate", *_]:
                self._instantiated(self.normal(self._written[0]), self._written[1:])
            case ["obtain", _, count]:
                universal = self.normal(self._written[0])
                witnesses = rules.witnesses(universal, count)
                self._obtained.update(witnesses)
                self._failed(universal, [witnesses])
            case ["expand", _]:
                universal = self.normal(self._written[0])
                self._failed(universal, [[member] for member in self.normal.members(universal.args[1])])
            case ["arith", products, equations]:
                self._summed(products, len(equations), map(self.normal, self._written))
        return fact

    def _instantiated(self, universal: Term, values: list[Term]) -> None:
        origin = self.origins.get(universal)
        self._use(universal)
        if origin == "substitution":
            before = conjuncts(self.normal(apply(values[0], values[1])))
            inherited = next((self.origins[part] for part in before if part in self.origins), CASE)
            inherited = inherited if before else EQUAL
            self._mark(self.normal(apply(values[0], values[2])), inherited)
        else:
            self._mark(self.normal(instance(universal, *values)[1]), origin or "min or max")

    def _failed(self, universal: Term, cases: list[list[Term]]) -> None:
        origin = self.origins.get(not_(universal))
        self._use(not_(universal))
        for values in cases:
            self._mark(self.normal(not_(instance(universal, *values)[1])), origin)

    def _summed(self, products: list[Any], equations: int, terms: Iterator[Term]) -> None:
        weights: dict[Term, list[poly.Polynomial]] = {}
        for weight, *written in products:
            factors = [next(terms) for _ in written]
            self._use(*factors)
            if factors:
                main = max(
                    factors,
                    key=lambda factor: (any(leaf.type[0] == "Fn" for leaf in factor.free), factor.depth),
                )
                factors.remove(main)
                others = [rules.inequality(factor)[0] for factor in factors]
                weights.setdefault(main, []).append(
                    reduce(poly.product, others, poly.constant(read_rational(weight)))
                )
        rows = [(poly.total(parts), main, self.origins.get(main, CASE)) for main, parts in weights.items()]
        for _ in range(equations):
            multiplier, zero = next(terms), make("eq", next(terms), ZERO)
            self._use(*(parts := conjuncts(self.normal(zero))))
            rows.append(
                (poly.from_term(multiplier), zero, self.origins.get(parts[0], CASE) if parts else CASE)
            )
        unit = next((w[()] for w, _, name in rows if name == CONCLUSION and set(w) == {()}), fmpq(1))
        summands = [
            Summand(poly.to_term(poly.scaled(w, 1 / abs(unit))), main, name) for w, main, name in rows
        ]
        order = {name: i for i, name in enumerate(self.texts)} | {CONCLUSION: len(self.texts) + 1}
        summands.sort(key=lambda summand: order.get(summand.name, len(self.texts)))
        self.result.sums.append(WeightedSum(summands))

    def finished(self) -> Derivation:
        self._name_witnesses()
        if not self._obtained.issuperset(self.result.names):  # it opens the goal in a way that was not traced
            self.used.update(self.texts)
        self.result.used = [text for text in self.texts if text in self.used]
        self.result.unused = [text for text in self.texts if text in self.seen and text not in self.used]
        return self.result
