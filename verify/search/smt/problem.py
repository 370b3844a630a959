"""The state of one automatic proof: the solver, and the closed terms that its formulas mention."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from verify.kernel import rules
from verify.kernel.claims import Claim
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import TRUE
from verify.kernel.terms import Term, retype
from verify.kernel.types import Type
from verify.search.smt.matching import Matcher
from verify.search.smt.sat import Justify, Solver

LAST_GENERATION = 6


@dataclass(frozen=True, eq=False)
class Lemma:
    """An axiom or lemma that a proof may use."""

    kind: str
    id: str
    claim: Claim
    statement: Term


@cache
def closed_subterms(term: Term) -> tuple[Term, ...]:
    """The closed values and atoms inside a term, and itself; universal formulas are not looked into."""
    if term.op == "all":
        return ()
    inner = dict.fromkeys(found for arg in term.args for found in closed_subterms(arg))
    structural = term.loose or term.type[0] == "Fn" or term.op in ("and", "not", "le", "add", "mul", "num")
    return tuple(inner) if structural else (*inner, term)


class Problem:
    """A term's generation counts the instantiations that led to it; late generations are left alone."""

    def __init__(self, normal: Normalizer, library: Callable[[str], Lemma | None]) -> None:
        self.normal, self.library = normal, library
        self.matcher = Matcher(normal)
        self.solver = Solver()
        self.generation: dict[Term, int] = {}
        self.by_op: dict[str, list[Term]] = defaultdict(list)
        self.focus: dict[Term, None] = {}  # the atoms of the goal, and of what it was reduced to
        self.facts: set[Term] = set()
        self.inert: set[Term] = set()  # statements of lemmas, which are instantiated only on purpose
        self._indexed = 0

    def add(
        self, fact: Term, justify: Justify | None = None, generation: int = 0, focus: bool = False
    ) -> bool:
        """Add a normal formula, unless it is there already."""
        if fact is TRUE or fact in self.facts:
            return False
        self.facts.add(fact)
        self.solver.add_fact(fact, justify)
        self._index_terms(generation)
        if focus:
            self._focus_on(fact)
        return True

    def split_on(self, formula: Term) -> None:
        self.solver.splits.append(self.solver.literal(formula))
        self._index_terms(LAST_GENERATION)

    def _index_terms(self, generation: int) -> None:
        for atom in self.solver.formulas[self._indexed :]:
            if atom.op != "and":
                for term in (*closed_subterms(atom), atom):
                    if term not in self.generation:
                        self.generation[term] = generation
                        self.by_op[term.op].append(term)
        self._indexed = len(self.solver.formulas)

    def instantiate(self, universal: Term, values: Sequence[Term], generation: int) -> bool:
        fact = self.normal(rules.instantiate(universal, *values))
        return self.add(fact, lambda builder: builder.instantiate(universal, *values), generation)

    def apply(
        self, lemma: Lemma, values: Sequence[Term], types: Mapping[Type, Type], generation: int
    ) -> bool:
        statement = self.normal(retype(lemma.statement, types))
        self.inert.add(statement)
        self.add(statement, lambda builder: builder.use(lemma.kind, lemma.id, types))
        return statement.op == "all" and self.instantiate(statement, values, generation)

    def _focus_on(self, formula: Term) -> None:
        if formula.op in ("and", "not"):
            for part in formula.args:
                self._focus_on(part)
        else:
            self.focus[formula] = None
