"""Claims about a few arbitrary sets, on every ground set.

Each region of the sets' Venn diagram becomes one element, and the claim is proved on that ground set. The
instances that this proof uses are then taken again, at unions of regions, in a symbolic deduction.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import product

from verify.claimfiles.loading import Entry
from verify.kernel import rules
from verify.kernel.claims import library, read_module
from verify.kernel.errors import Undecided
from verify.kernel.notation import TRUE, and_, apply, conjuncts, lam, negative, not_
from verify.kernel.terms import Term, listing, make, num, replace, var
from verify.kernel.types import SET
from verify.search.automatic.facts import Fact, instantiations
from verify.search.automatic.subterms import GROUND, walk
from verify.search.automatic.tableau import Tableau
from verify.search.certify import Evidence, start_deduction
from verify.search.hints.context import Context
from verify.search.hints.lemmas import Visible

_MOST_SETS = 4  # with the ground set
_MOST_REGIONS = 8
_LEMMAS = "library.setfunctions"

# The library's definitions speak of single elements. These forms follow, by the lemmas of the same names.
_SET_FORMS = """
def monotone_le(f: SetFunction, N: Set) -> Bool:
    return all(f(A) <= f(B) for B in subsets(N) for A in subsets(B))

def submodular_sets(f: SetFunction, N: Set) -> Bool:
    return all(f(A | B) + f(A & B) <= f(A) + f(B) for B in subsets(N) for A in subsets(N))
"""


@cache
def _set_form(name: str) -> Term:
    return read_module(_SET_FORMS, "set forms").definitions[name]()


def _has_function(term: Term) -> bool:
    return any(leaf.type[0] == "Fn" for leaf in term.free)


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

    def refute(self, pending: list[Term], facts: Sequence[Term] = ()) -> None:
        """Take failed universals and conjunctions apart, and close each case on its regions."""
        facts = list(facts)
        for formula in pending:
            for part in conjuncts(formula):
                inner = not_(part)
                if part.op == "not" and inner.op == "all" and _has_function(part) | (len(inner.args) == 1):
                    witness, body = self.context.witness(inner)
                    pending += [self.normal(rules.instance(inner, [witness])[0]), not_(body)]
                else:
                    facts.append(part)
        goals = next(
            (
                f
                for f in facts
                if f.op == "not"
                and f.args[0].op == "and"
                and any(p.op == "all" and _has_function(p) for p in f.args[0].args)
            ),
            None,
        )
        if goals is not None:
            for goal in goals.args[0].args:
                with self.builder.proving(goal):
                    self.refute([not_(goal)], [fact for fact in facts if fact is not goals])
            self.builder.clash(goals)
        elif not self.builder.closed:
            _Case(self.context, facts).close()


class _Case:
    """Facts about arbitrary sets and elements, and the ground set that has one element for each region."""

    def __init__(self, context: Context, facts: list[Term]) -> None:
        self.context, self.builder, self.normal = context, context.builder, context.normal
        self.plain = [fact for fact in facts if not _has_function(fact)]
        self.facts = [fact for fact in facts if _has_function(fact)]
        terms = list(walk(and_(*self.facts)))
        self.wholes = list(dict.fromkeys(t.args[0] for t in terms if t.op == "subsets" and not t.loose))
        arguments = list(
            walk(listing("seq", [t.args[1] for t in terms if t.op == "app" and t.args[1].type == SET]))
        )
        used = [t for t in arguments if t.op in ("witness", "range") and t.type == SET and not t.loose]
        self.sets = list(dict.fromkeys([*used, *self.wholes]))
        self.elements = list(
            dict.fromkeys(
                t.args[0] for t in arguments if t.op == "set" and t.args and t.args[0].op == "witness"
            )
        )
        if len(self.sets) > _MOST_SETS or any(s.op not in ("witness", "range") for s in self.sets):
            raise Undecided("too many sets")
        self.regions = [self._region_of(element) for element in self.elements]
        self.regions += [
            r
            for r in product((True, False), repeat=len(self.sets))
            if any(r[: len(used)]) and self._may_exist(r)
        ]
        if len(self.regions) > _MOST_REGIONS:
            raise Undecided("too many regions")
        self.masks = {s: sum(r[j] << i for i, r in enumerate(self.regions)) for j, s in enumerate(self.sets)}
        self.values = {s: self._literal(mask) for s, mask in self.masks.items() if s.op == "witness"}
        self.values |= {element: num(i) for i, element in enumerate(self.elements)}
        self.values |= {s.args[1]: num(len(self.regions)) for s in self.sets if s.op == "range"}
        self.masks = {s: self.masks[s] for s in used}  # a ground set that no call mentions may hold more
        self.masks |= {listing("set", [element]): 1 << i for i, element in enumerate(self.elements)}

    def _prove(self, goal: Term, known: Sequence[Term]) -> None:
        self.context.known = list(known)
        self.context.prove(goal)
        if self.context.failures:
            self.context.failures.clear()
            raise Undecided("a step fails")

    def _follows(self, formula: Term) -> bool:
        """From the facts about the sets alone. Nothing is left in the deduction."""
        follows = False
        with suppress(Undecided), self.builder.attempt():
            self._prove(self.normal(formula), self.plain)
            follows = True
            raise Undecided("undo the steps")
        return follows

    def _region_of(self, element: Term) -> tuple[bool, ...]:
        return tuple(self._follows(make("in", element, members)) for members in self.sets)

    def _may_exist(self, region: tuple[bool, ...]) -> bool:
        inside = reduce(
            lambda a, b: make("inter", a, b), [s for s, has in zip(self.sets, region, strict=True) if has]
        )
        members = reduce(
            lambda a, b: make("diff", a, b),
            [s for s, has in zip(self.sets, region, strict=True) if not has],
            inside,
        )
        return not self._follows(make("subset", members, listing("set", [])))

    @staticmethod
    def _literal(mask: int) -> Term:
        return listing("set", [num(i) for i in range(mask.bit_length()) if mask >> i & 1])

    def _grounded(self, term: Term) -> Term:
        return GROUND(replace(term, self.values))

    def _expressions(self) -> dict[Term, Term]:
        """A shortest expression for each union of regions."""
        found = {0: listing("set", [])} | {mask: term for term, mask in reversed(self.masks.items())}
        by_size = [dict(found)]
        while len(found) < 2 ** len(self.regions) and len(by_size) < 4 * _MOST_REGIONS:
            by_size.append({})
            for first, second in zip(by_size[:-1], reversed(by_size[:-1]), strict=True):
                for (a, x), (b, y) in product(first.items(), second.items()):
                    for op, mask in (("union", a | b), ("inter", a & b), ("diff", a & ~b)):
                        if mask not in found:
                            found[mask] = by_size[-1][mask] = make(op, x, y)
        return {GROUND(self._literal(mask)): self.normal(term) for mask, term in found.items()}

    def _general_forms(self) -> Iterator[tuple[Term, str, Term, Term]]:
        """Each library assumption that holds, with the lemma for its general form and that lemma's f and N."""
        heads = dict.fromkeys(
            t.args[0] for t in walk(and_(*self.facts)) if t.op == "app" and not t.args[0].loose
        )
        for f, whole in product(heads, self.wholes):
            if f.type == _set_form("monotone_le").type[1]:
                for g, (name, lemma) in product(
                    (f, lam(SET, negative(apply(f, var(0, SET))))),
                    (("monotone", "monotone_le"), ("submodular", "submodular_sets")),
                ):
                    if (assumption := self.normal(apply(library()[name](), g, whole))) in self.facts:
                        yield assumption, lemma, g, whole

    def close(self) -> None:
        tableau, forms = Tableau(GROUND), {form[0]: form[1:] for form in self._general_forms()}
        lifted: dict[Term, Term] = {}
        for fact in self.facts:
            general = apply(_set_form(forms[fact][0]), *forms[fact][1:]) if fact in forms else fact
            if fact in forms or fact.op != "all" or fact.args[0].data[1] == SET:
                lifted[self._grounded(general)] = fact
                tableau.add(Fact(self._grounded(general)))
        for fact in self.plain:
            if fact.free.isdisjoint(self.values):
                tableau.add(Fact(GROUND(fact)))
        steps = instantiations(tableau.refute())
        expressions = self._expressions() | {num(i): element for i, element in enumerate(self.elements)}
        rows = [fact for fact in self.facts if fact.op != "all"]
        for universal, values in steps:
            if universal in lifted:
                if not all(value in expressions for value in values):
                    raise Undecided("an assumption is used at single elements")
                row = self._instance(lifted[universal], [expressions[value] for value in values], forms)
                lifted |= {self._grounded(part): part for part in conjuncts(row) if part.op == "all"}
                rows += [part for part in conjuncts(row) if part.op != "all"]
        self._prove(not_(TRUE), [*(f for f in self.plain if f.op != "all"), *self._equal_values(rows), *rows])

    def _instance(
        self, universal: Term, values: list[Term], forms: dict[Term, tuple[str, Term, Term]]
    ) -> Term:
        """An instance, with its conditions on the sets proved and dropped."""
        if universal in forms:
            lemma, f, whole = forms[universal]
            statement = self.builder.use("lemma", f"{_LEMMAS}.{lemma}")
            clause = self.builder.instantiate(statement, f, whole, *reversed(values))
        else:
            clause = self.builder.instantiate(universal, *values)
        if clause.op != "not":
            return clause
        parts = conjuncts(not_(clause))
        for part in parts:
            if not _has_function(part):
                self._prove(part, self.plain)
        return self.builder.on("resolve", clause)

    def _equal_values(self, rows: list[Term]) -> list[Term]:
        """That a function has one value on the expressions for one union of regions."""
        first: dict[Term, Term] = {}
        equations = []
        for call in walk(and_(*rows)):
            if call.op == "app" and call.args[1].type == SET and not call.loose:
                other = first.setdefault(self._grounded(call), call)
                if other is not call:
                    equations.append(self.normal(make("eq", call, other)))
                    self._prove(equations[-1], self.plain)
        return [part for equation in equations for part in conjuncts(equation)]
