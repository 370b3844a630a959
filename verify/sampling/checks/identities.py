"""Evaluate both sides of the catalogue's equations at random points, apart from the kernel's evaluator."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random

from verify.catalogue.statements import is_open, select
from verify.claimfiles.loading import Entry
from verify.kernel.errors import Undecided
from verify.kernel.limits import budget
from verify.kernel.obligations import read_values
from verify.kernel.terms import Term
from verify.sampling.interpreter import Bindings, Interpreter, NoValue, OutOfSteps, Value
from verify.sampling.points import Point, Points
from verify.sampling.precision import Precision

POINTS = 12
DIGITS = 60
_STEPS_PER_POINT = 5000
_STEPS_IF_CLOSED = 500_000


@dataclass(frozen=True)
class Identity:
    """One claim or lemma, at so many points. `agrees` is None, with the `reason`, if no point was found.

    At `nonzero` of the points some side was not 0. A point is not always new: a claim may have few.
    """

    id: str
    points: int
    nonzero: int
    agrees: bool | None
    reason: str = ""


def _consequence(formula: Term) -> tuple[Term, Term] | None:
    """The two halves of an implication, or of a disjunction of two, as (guard, consequence)."""
    match formula:
        case Term(op="not", args=[Term(op="and", args=[guard, Term(op="not", args=[consequence])])]):
            return guard, consequence
    return None


@cache
def _shows_equation(formula: Term) -> bool:
    """Whether an equation between numbers is asserted, perhaps under `and`, `all` and `implies`."""
    if formula.op == "eq":
        return formula.args[0].type[0] in ("Int", "Real")
    if formula.op == "all":
        return _shows_equation(formula.args[0].args[0])
    if halves := _consequence(formula):
        return _shows_equation(halves[1])
    return formula.op == "and" and any(map(_shows_equation, formula.args))


def is_identity(entry: Entry) -> bool:
    """Whether it shows an equation, and the catalogue sets out to prove it for all parameters."""
    if is_open(entry) or entry.directives("counterexample") or entry.directives("check"):
        return False
    with budget():
        if entry.claim.best is not None or not _shows_equation(entry.claim.conclusion):
            return False
    return entry.kind == "lemma" or bool(entry.hints) or _is_proved(entry)


def _is_proved(entry: Entry) -> bool:
    """A claim with no written proof does not say which way it is settled, so the search is asked."""
    from verify.search.settle import settle

    try:
        return settle(entry).verdict == "proved"
    except Undecided:
        return False


def identities(ids: list[str]) -> list[Entry]:
    """Those of some papers, files or claims; with no ids, those of the whole catalogue."""
    selection = select(ids)
    for error in selection.unreadable.values():
        raise error
    return list(filter(is_identity, selection.entries.values()))


def _sides(
    formula: Term, bound: Bindings, evaluate: Interpreter, points: Points
) -> Iterator[tuple[Value, Value]]:
    """The equations that a formula asserts at this point. One that is undefined here is left out."""
    if not _shows_equation(formula):
        return
    with suppress(NoValue):
        if formula.op == "eq":
            yield evaluate(formula.args[0], bound), evaluate(formula.args[1], bound)
        elif formula.op == "all":
            f, *domain = formula.args
            members = evaluate(domain[0], bound) if domain else [points.value(f.data[1]) for _ in range(3)]
            for member in members:
                yield from _sides(f.args[0], (member, *bound), evaluate, points)
        elif halves := _consequence(formula):
            if evaluate(halves[0], bound):
                yield from _sides(halves[1], bound, evaluate, points)
        else:
            for part in formula.args:
                yield from _sides(part, bound, evaluate, points)


def _shown(value: Value) -> str:
    if isinstance(value, frozenset | tuple):
        members = ", ".join(
            sorted(map(_shown, value)) if isinstance(value, frozenset) else map(_shown, value)
        )
        return f"[{members}]" if isinstance(value, tuple) else f"{{{members}}}"
    return "a function" if callable(value) else str(value)


def _mismatch(point: Point, left: Value, right: Value) -> str:
    where = ", ".join(f"{parameter.data[0]} = {_shown(value)}" for parameter, value in point.items())
    return f"the sides are {left} and {right}" + (f" at {where}" if where else "")


def compare_sides(entry: Entry, seed: int = 0, wanted: int = POINTS, digits: int = DIGITS) -> Identity:
    """Look for `wanted` points with a side that is not 0, with work in proportion to that number."""
    with budget():
        claim, example = entry.claim, read_values(entry.claim, entry.settings("example") or {})
    evaluate = Interpreter(Precision(digits))
    points = Points(claim, example, evaluate, Random(f"{entry.id} {seed}"))
    steps, found, nonzero = wanted * _STEPS_PER_POINT if claim.parameters else _STEPS_IF_CLOSED, 0, 0
    while steps > 0 and nonzero < wanted and found < (3 * wanted if claim.parameters else 1):
        # One large point must not use up all the work, unless it is the only one.
        evaluate.steps = allowed = 2 * _STEPS_PER_POINT if claim.parameters else steps
        point, sides = None, []
        with suppress(OutOfSteps):
            if (point := points.draw()) is not None:
                points.obstacle = (
                    "where its assumptions held, no equation applied or its sides were too large"
                )
                sides = list(_sides(claim.conclusion, (), evaluate, points))
        steps -= allowed - evaluate.steps + 5
        found += bool(sides)
        nonzero += any(not evaluate.close(side, 0) for pair in sides for side in pair)
        for left, right in sides:
            if not evaluate.close(left, right):
                return Identity(entry.id, found, nonzero, False, _mismatch(point or {}, left, right))
    return (
        Identity(entry.id, found, nonzero, True) if found else Identity(entry.id, 0, 0, None, points.obstacle)
    )
