"""Claims about a few arbitrary sets, on every ground set.

Each region of the sets' Venn diagram becomes one element, and the claim is proved on that ground set. The
instances that this proof uses are then taken again, at unions of regions, in a symbolic deduction.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from typing import NamedTuple

from verify.claimfiles.loading import Entry
from verify.kernel.calls import apply
from verify.kernel.claims import library, read_module
from verify.kernel.errors import Undecided
from verify.kernel.notation import FALSE, and_, conjuncts, lam, negative, not_
from verify.kernel.terms import Term, make, var
from verify.kernel.types import INT, REAL, SET
from verify.search.automatic.facts import Fact, instantiations
from verify.search.automatic.regions import Diagram
from verify.search.automatic.subterms import GROUND, is_evaluable, walk
from verify.search.automatic.tableau import Tableau
from verify.search.builder import instance, opening_witnesses
from verify.search.certify import Evidence, start_deduction
from verify.search.hints.context import Context
from verify.search.hints.lemmas import Visible

_LEMMAS = "library.setfunctions"
_LEMMA_FOR = {"monotone": "monotone_le", "submodular": "submodular_sets"}

# The library's definitions speak of single elements. These forms follow, by the lemmas of the same names.
_SET_FORMS = """
def monotone_le(f: SetFunction, N: Set) -> Bool:
    return all(f(A) <= f(B) for B in subsets(N) for A in subsets(B))

def submodular_sets(f: SetFunction, N: Set) -> Bool:
    return all(f(A | B) + f(A & B) <= f(A) + f(B) for B in subsets(N) for A in subsets(N))
"""


class _General(NamedTuple):
    lemma: str
    f: Term
    whole: Term


@cache
def _set_form(name: str) -> Term:
    return read_module(_SET_FORMS, "set forms").definitions[name]()


def _has_function(term: Term) -> bool:
    return any(leaf.type[0] == "Fn" for leaf in term.free)


def _is_universal(formula: Term) -> bool:
    """Whether it quantifies over a whole type, or over the arguments of a function."""
    return formula.op == "all" and (not is_evaluable(formula) or _has_function(formula))


def _speaks_of_elements(formula: Term) -> bool:
    return any(_is_universal(term) and term.args[0].data[1] == INT for term in walk(formula))


def by_regions(entry: Entry, obligation: Term) -> Evidence | None:
    """None if the claim is not of this kind, or does not hold on the regions."""
    with suppress(Undecided):
        proof = _Proof(Context(start_deduction(entry, obligation, unroll=False), Visible(entry)))
        proof.refute([not_(proof.builder.goal)])
        return proof.builder.evidence()
    return None


class _Proof:
    def __init__(self, context: Context) -> None:
        self.context, self.builder, self.normal = context, context.builder, context.normal

    def refute(self, pending: list[Term], known: Sequence[Term] = ()) -> None:
        """Take failed universals and conjunctions apart, and close each case on its regions."""
        facts = list(known)
        for formula in pending:
            for part in conjuncts(formula):
                if part.op == "not" and _is_universal(failed := part.args[0]):
                    witnesses, body = self.context.witnesses(failed, [""] * len(opening_witnesses(failed)))
                    pending += [self.normal(instance(failed, *witnesses)[0]), not_(body)]
                else:
                    facts.append(part)
        for fact in facts:
            if (
                fact.op == "not"
                and any(map(_is_universal, goals := conjuncts(fact.args[0])))
                and _has_function(fact)
            ):
                self._by_cases(
                    [not_(goal) for goal in goals], [other for other in facts if other is not fact]
                )
                self.builder.clash(fact)
                return
        if not self.builder.closed:
            self._close([f for f in facts if not _has_function(f)], [f for f in facts if _has_function(f)])

    def _by_cases(self, cases: list[Term], known: list[Term]) -> None:
        for case in cases:
            with self.builder.proving(not_(case)):
                self.refute([case], known)

    def _prove(self, goal: Term, known: Sequence[Term]) -> None:
        self.context.known = list(known)
        self.context.prove(goal)
        if self.context.failures:
            self.context.failures.clear()
            raise Undecided("a step fails")

    def _follows(self, formula: Term, known: Sequence[Term]) -> bool:
        """Nothing is left in the deduction."""
        follows = False
        with suppress(Undecided), self.builder.attempt():
            self._prove(self.normal(formula), known)
            follows = True
            raise Undecided("undo the steps")
        return follows

    def _close(self, plain: list[Term], facts: list[Term]) -> None:
        """`plain` holds the facts that involve no function."""
        diagram = Diagram(facts)
        for element, members in product(diagram.elements, diagram.sets):
            inside = self.normal(make("in", element, members))
            if not self._follows(inside, plain) and not self._follows(not_(inside), plain):
                self._by_cases([inside, not_(inside)], plain + facts)
                self.builder.clash(inside)
                return
        diagram.lay_out(lambda formula: self._follows(formula, plain))
        rows = [fact for fact in facts if fact.op != "all"] + self._instances(diagram, plain, facts)
        equations = self._equal_values(diagram, rows, plain)
        self._prove(FALSE, [*(fact for fact in plain if fact.op != "all"), *equations, *rows])

    def _general_forms(self, diagram: Diagram, facts: list[Term]) -> Iterator[tuple[Term, _General]]:
        """Each library assumption among the facts, with what gives its form for whole sets."""
        calls = (term for term in walk(and_(*facts)) if term.op == "app" and term.args[1].type == SET)
        functions = dict.fromkeys(
            call.args[0] for call in calls if call.type == REAL and not call.args[0].loose
        )
        for f, whole, (name, lemma) in product(functions, diagram.wholes, _LEMMA_FOR.items()):
            for signed in f, lam(SET, negative(apply(f, var(0, SET)))):
                if (assumption := self.normal(apply(library()[name](), signed, whole))) in facts:
                    yield assumption, _General(lemma, signed, whole)

    def _instances(self, diagram: Diagram, plain: list[Term], facts: list[Term]) -> list[Term]:
        """Refute the facts on the regions, and derive the instances that this uses."""
        tableau, forms = Tableau(GROUND), dict(self._general_forms(diagram, facts))
        lifted = {
            diagram.grounded(apply(_set_form(g.lemma), g.f, g.whole)): fact for fact, g in forms.items()
        }
        lifted |= {diagram.grounded(fact): fact for fact in facts if not _speaks_of_elements(fact)}
        for formula in [*lifted, *(GROUND(fact) for fact in plain if not diagram.mentions(fact))]:
            tableau.add(Fact(formula))
        used, expressions, rows = instantiations(tableau.refute()), diagram.expressions(), []
        for universal, values in used:
            if universal in lifted and all(value in expressions for value in values):
                fact, sets = lifted[universal], [self.normal(expressions[value]) for value in values]
                parts = conjuncts(self._instance(fact, sets, forms.get(fact), plain))
                lifted |= {diagram.grounded(part): part for part in parts if part.op == "all"}
                rows += [part for part in parts if part.op != "all"]
        return rows

    def _instance(
        self, universal: Term, values: list[Term], general: _General | None, plain: list[Term]
    ) -> Term:
        """An instance, with its conditions on the sets proved and dropped."""
        if general is not None:
            universal = self.builder.use("lemma", f"{_LEMMAS}.{general.lemma}")
            values = [general.f, general.whole, *reversed(values)]
        clause = self.builder.instantiate(universal, *values)
        if clause.op != "not":
            return clause
        for part in conjuncts(not_(clause)):
            if not _has_function(part):
                self._prove(part, plain)
        return self.builder.on("resolve", clause)

    def _equal_values(self, diagram: Diagram, rows: list[Term], plain: list[Term]) -> list[Term]:
        """That a function has one value on the expressions for one union of regions."""
        first: dict[Term, Term] = {}
        equations: list[Term] = []
        for call in walk(and_(*rows)):
            if call.op == "app" and call.args[1].type == SET and not call.loose:
                other = first.setdefault(diagram.grounded(call), call)
                if other is not call:
                    self._prove(equation := self.normal(make("eq", call, other)), plain)
                    equations += conjuncts(equation)
        return equations
