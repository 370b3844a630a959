"""Values that satisfy a formula. A branch proposes them, and the exact evaluator has the last word."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from verify.claimfiles.printing import to_text
from verify.kernel import polynomials as poly
from verify.kernel.calls import spine
from verify.kernel.claims import Claim
from verify.kernel.definedness import defined
from verify.kernel.errors import Undecided, Undefined
from verify.kernel.evaluate import Evaluator
from verify.kernel.notation import FALSE, TRUE, ZERO, conjuncts, less, minus
from verify.kernel.obligations import Terms, read_values
from verify.kernel.terms import Term, listing, make, num, replace
from verify.kernel.types import INT, SET
from verify.search.automatic.blocks import single
from verify.search.automatic.facts import Fact, derived
from verify.search.automatic.families import family_of
from verify.search.automatic.points import Point, is_homogeneous, small_points, whole_multiple
from verify.search.automatic.products import live_rows
from verify.search.automatic.subterms import GROUND, is_evaluable
from verify.search.automatic.tableau import Tableau
from verify.search.automatic.values import Assignment, decided, numbers, value_text

Texts = dict[str, str]
_SMALL_INTEGERS = 12
_SMALL_VALUE = 2**10  # floats add up rows of such integers exactly
_MOST_UNDEFINED = 20  # proposals; an undefined integer would have the search try its values without end


class Explorer(Tableau):
    """A search that looks at the open branches. Its refutations only steer it, and are never written."""

    degrees: tuple[int, ...] = (1,)

    def __init__(self) -> None:
        super().__init__(GROUND)
        self.relaxation.polishes = 0

    def stuck(self, reason: str) -> Fact:
        return derived(FALSE, self.suppositions, lambda _: None)

    def must_fix(self, integer: Term) -> bool:
        return self.support(self.normal(make("eq", integer, self.nearest(integer)))) is None

    def unbounded(self, term: Term) -> Fact:
        if term.type[0] == "Seq":
            open_ = [component for component in self.components(term) if component not in self.pins]
            return self.unbounded(open_[0]) if open_ else self.stuck("")
        if term.type == INT:
            small = (num(sign * size) for size in range(_SMALL_INTEGERS) for sign in (1, -1))
            value = next((v for v in small if self._may_equal(term, v)), None)
            return self.guess(term, self.nearest(term) if value is None else value)
        if term.type != SET:
            return self.stuck("")
        mentioned = [
            f.args[0] for f in self.known if f.op == "in" and f.args[1] is term and f.args[0].literal
        ]
        members = list(dict.fromkeys([*map(num, range(3)), *mentioned]))
        inside = self.normal(make("subset", term, listing("set", members)))
        if self.is_denied(inside) or self.support(inside) is not None:
            return self.stuck("")
        self.add(derived(inside, self.suppositions, lambda _: None))
        return self.refute()

    def _may_equal(self, term: Term, value: Term) -> bool:
        gap = poly.from_term(minus(term, value))
        return self.relaxation.allows(single(gap, False), single(poly.scaled(gap, -1), False))

    def explore(self, formula: Term) -> None:
        self.add(Fact(self.normal(formula)))
        self.refute()

    def assignment(self, point: Point) -> Assignment:
        pinned = {(term,) for term in self.pins}
        scalable = is_homogeneous(rows for rows in live_rows(self) if pinned.isdisjoint(rows.block.monomials))
        return numbers(whole_multiple(point) if scalable else point) | decided(self)


class _Found(Exception):
    def __init__(self, texts: Texts) -> None:
        self.texts = texts


class _Finder(Explorer):
    def __init__(self, accept: Callable[[Assignment], None], nonzero: list[Term], ample: bool) -> None:
        super().__init__()
        self.accept, self.nonzero, self.large_sets_first = accept, nonzero, ample

    def leaf(self) -> Fact:
        for function in self.nonzero:
            cases = self._ways_to_be_nonzero(function)
            if cases and not any(case in self.known for case in cases):
                for case in cases:
                    self.case(case)
                return self.stuck("")
        if len(self.relaxation.stack) == 1:
            self.accept(decided(self))
        else:
            for point in small_points(self.relaxation):
                self.accept(self.assignment(point))
        return self.stuck("")

    def _ways_to_be_nonzero(self, function: Term) -> list[Term]:
        """The sum of its values is positive, or an irregular combination of them is not zero."""
        monomials = dict.fromkeys(m for rows in self.relaxation.stack for m in rows.block.monomials)
        calls = [m for m in monomials if len(m) == 1 and spine(m[0])[0] is function and len(m[0].free) == 1]
        if not calls:
            return []
        plain = poly.to_term({m: fmpq(1) for m in calls})
        irregular = poly.to_term({m: fmpq(1 + int.from_bytes(m[0].order()) % 97) for m in calls})
        return [self.normal(f) for f in (less(ZERO, plain), less(ZERO, irregular), less(irregular, ZERO))]


def satisfies(claim: Claim, formula: Term, texts: Texts) -> bool:
    """Raises Undecided where evaluation cannot tell."""
    return bool(Evaluator()(replace(formula, read_values(claim, texts))))


def satisfies_rows(claim: Claim, formula: Term, fixed: Terms, texts: Texts) -> bool:
    """`satisfies`, but faster where the search has listed the rows of the conjuncts in the case `fixed`."""
    values, evaluate = read_values(claim, texts), Evaluator()

    @cache
    def value(atom: Term) -> Any:
        if atom.op == "app":  # each function is compiled once, and then called
            return value(atom.args[0])(value(atom.args[1]))
        return evaluate(replace(atom, values))

    for part in conjuncts(replace(formula, fixed)):
        family = family_of(GROUND(part)) if defined(part) is TRUE and GROUND(part).op == "all" else None
        if family is not None and not family.block.is_delicate:
            at = [prod(map(value, monomial)) for monomial in family.block.monomials]
            if all(isinstance(x, int) and abs(x) < _SMALL_VALUE for x in at):
                rows = family.block.matrix
                if (rows.times(np.array(at, np.float64)) < rows.strict).any():
                    return False
                continue
        if not evaluate(replace(part, values)):
            return False
    return True


def texts_of(claim: Claim, fixed: Terms, assignment: Assignment, given: Texts | None = None) -> Texts:
    """A value for each parameter, after those that are given as text."""
    texts = dict(given or {})
    for name, parameter in claim.parameters.items():
        if name not in texts and parameter is not claim.best:
            texts[name] = (
                to_text(fixed[parameter]) if parameter in fixed else value_text(parameter, assignment)
            )
    return texts


def find_model(
    claim: Claim, formula: Term, fixed: Terms, given: Texts | None = None, nonzero: Sequence[Term] = ()
) -> Texts | None:
    """Values of all the parameters that extend `fixed` and satisfy a formula. `given` spells some of `fixed`;
    it is passed for an instance, whose sets should be large, and not for a counterexample.

    Raises Undefined if the values that a branch proposes meet an undefined one.
    """
    rest = replace(formula, fixed)
    if not rest.free:
        try:
            return texts_of(claim, fixed, {}, given) if Evaluator()(rest) else None
        except Undefined:
            raise
        except Undecided:
            pass

    def accept(assignment: Assignment) -> None:
        texts = texts_of(claim, fixed, assignment, given)
        try:
            if satisfies(claim, formula, texts):
                raise _Found(texts)
        except Undefined as error:
            undefined.append(error)
            if len(undefined) == _MOST_UNDEFINED:
                raise
        except Undecided:  # a quantifier over a whole type, or two balls that overlap
            unevaluated.append(texts)

    undefined: list[Undefined] = []
    unevaluated: list[Texts] = []
    try:
        with suppress(Undecided):
            _Finder(accept, list(nonzero), ample=given is not None).explore(rest)
    except _Found as found:
        return found.texts
    if undefined:
        raise undefined[0]
    return None if is_evaluable(formula) else next(iter(unevaluated), None)
