"""What the search knows, each piece with the steps that would derive it. Only what is used gets written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from verify.kernel.claims import axioms
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import FALSE, implies, not_
from verify.kernel.terms import Term, retype
from verify.kernel.types import VARIABLES, Type
from verify.search.builder import Builder, Equation, Product, instance

Writer = Callable[[Builder], object]


@dataclass(eq=False, slots=True)
class Fact:
    """A normal formula. `level` is the depth of the deepest supposition that it rests on."""

    formula: Term
    premises: tuple["Fact", ...] = ()
    write: Writer | None = None  # None for what is given or supposed
    level: int = 0
    inner: "Fact | None" = None  # the refutation of a supposition, which `write` carries out
    instance: tuple[Term, tuple[Term, ...]] | None = None  # the universal and the values that give it


def derived(formula: Term, premises: Iterable[Fact], write: Writer) -> Fact:
    premises = tuple(premises)
    return Fact(formula, premises, write, max((premise.level for premise in premises), default=0))


def establish(builder: Builder, fact: Fact) -> None:
    """Write the steps that make a fact hold, after those of its premises."""
    pending = [(fact, False)]
    while pending and not builder.closed:
        fact, ready = pending.pop()
        if builder.holds(fact.formula):
            continue
        if ready:
            assert fact.write is not None
            fact.write(builder)
        else:
            pending += [(fact, True), *((premise, False) for premise in reversed(fact.premises))]


def by_rule(formula: Term, premises: Iterable[Fact], rule: Callable[[Builder], Term]) -> Fact:
    """`rule` adds the clause that the premises imply the formula."""
    return derived(formula, premises, lambda builder: builder.conclude(formula, rule(builder)))


def clash(formula: Term, premises: Iterable[Fact]) -> Fact:
    """The premises give a formula and its negation."""
    return derived(FALSE, premises, lambda builder: builder.clash(formula))


def absurdity(
    premises: Iterable[Fact], products: Sequence[Product], equations: Sequence[Equation] = ()
) -> Fact:
    factors = dict.fromkeys(factor for _, group in products for factor in group)
    if (both := next((factor for factor in factors if not_(factor) in factors), None)) is not None:
        return clash(both, premises)  # the normal form would reduce the clause of `arith` to True
    return by_rule(FALSE, premises, lambda builder: builder.arith(products, equations))


def instantiated(normal: Normalizer, universal: Term, fact: Fact, *values: Term) -> Fact:
    """The body of a universal that `fact` gives, on condition that the values lie in its domains."""
    formula = normal(implies(*instance(universal, *values)))
    result = by_rule(formula, [fact], lambda builder: builder.instantiate(universal, *values))
    result.instance = universal, values
    return result


def axiom(normal: Normalizer, name: str, *types: Type) -> Fact:
    choice = dict(zip(VARIABLES, types, strict=False))
    formula = normal(retype(axioms()[name]().statement, choice))
    return derived(formula, [], lambda builder: builder.use("axiom", name, choice))


def by_axiom(normal: Normalizer, name: str, types: Sequence[Type], *values: Term) -> Fact:
    general = axiom(normal, name, *types)
    return instantiated(normal, general.formula, general, *values)


def discharged(supposition: Fact, refutation: Fact) -> Fact:
    """The negation of a refuted supposition. What the refutation needs from outside is derived outside."""
    outside: list[Fact] = []
    seen, pending = set(), [refutation]
    while pending:
        fact = pending.pop()
        if fact not in seen:
            seen.add(fact)
            if fact.level < supposition.level:
                outside.append(fact)
            else:
                pending += reversed(fact.premises)
    formula = not_(supposition.formula)

    def write(builder: Builder) -> None:
        with builder.proving(formula):
            establish(builder, refutation)

    result = derived(formula, outside, write)
    result.inner = refutation
    return result


def instantiations(refutation: Fact) -> list[tuple[Term, tuple[Term, ...]]]:
    """The universals that a refutation instantiates, with the values; each after those that it rests on."""
    seen: dict[Fact, None] = {}

    def visit(fact: Fact) -> None:
        if fact not in seen:
            for premise in (*fact.premises, *filter(None, [fact.inner])):
                visit(premise)
            seen[fact] = None

    visit(refutation)
    return list(dict.fromkeys(fact.instance for fact in seen if fact.instance is not None))
