"""The best constant: the least ratio over all open branches, and the evidence that no better one holds."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from verify.claimfiles.loading import Entry
from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.kernel.calls import apply
from verify.kernel.claims import Claim
from verify.kernel.errors import Undecided
from verify.kernel.notation import ONE, ZERO, and_, less, minus, not_, over
from verify.kernel.obligations import Terms, closure, is_lower_bound, map_comparison, read_range, read_values
from verify.kernel.terms import Term, bind, make, num, replace, symbol
from verify.kernel.types import REAL
from verify.search.automatic.blocks import single
from verify.search.automatic.cases import each_case
from verify.search.automatic.facts import Fact, derived
from verify.search.automatic.instances import simple_functions
from verify.search.automatic.models import Explorer, Texts, find_model, satisfies, satisfies_rows, texts_of
from verify.search.automatic.points import (
    Point,
    is_homogeneous,
    least_ratio,
    small_points,
    value_at,
    whole_multiple,
)
from verify.search.automatic.products import scalars
from verify.search.automatic.relaxation import Rows
from verify.search.automatic.values import Assignment, decided, numbers, signature
from verify.search.builder import Builder

_SMALL_TABLE = 40  # values; for more, the vertex is not traded for an instance in smaller numbers


@dataclass(frozen=True)
class Extreme:
    """A branch on which the ratio comes down to `ratio`. The sides are signed so that less is better."""

    ratio: fmpq
    case: Terms
    decided: Assignment
    limit: Point  # in the branch's closure; a direction if its constant is zero
    inner: Point | None  # in the branch itself, where that differs
    top: poly.Polynomial
    bottom: poly.Polynomial
    promising: frozenset[int]  # the rows that bind at the limit, in a large program


class _Minimizer(Explorer):
    """Branch and bound: once a ratio is known, only the branches that beat it are followed."""

    def __init__(self, case: Terms, top: Term, bottom: Term, record: Extreme | None) -> None:
        super().__init__()
        self.chosen, self.top, self.bottom, self.record = (
            case,
            poly.from_term(top),
            poly.from_term(bottom),
            record,
        )
        self.relaxation.stack.append(Rows(None, single({(): fmpq(1)}, True)))
        self._demand_improvement()

    def _demand_improvement(self) -> None:
        if self.record is not None:
            ratio = poly.to_term(poly.scaled(self.bottom, self.record.ratio))
            formula = self.normal(less(poly.to_term(self.top), ratio))
            self.relaxation.exchange(
                1, Rows(None, single(*rules.inequality(formula)), lambda _: (formula, Fact(formula)))
            )

    def guess(self, term: Term, value: Term, pinning: bool = True) -> Fact:
        if pinning and term.op == "symbol":
            name = term.data[0]
            raise Undecided(f"a best constant needs values for `{name}`; list some with `--set {name}=...`")
        if pinning:
            raise Undecided(
                "a best constant needs a linear claim and finite ranges; "
                "write a ratio `a / b >= c` as `a >= c * b`, and fix other parameters with --set"
            )
        return super().guess(term, value, pinning)

    def refute(self) -> Fact:
        """A large program with no case distinction is solved once, for its optimum."""
        if not self.level and self.saturate() is None and self.relaxation.is_large and self._is_plain():
            limit = least_ratio(self.relaxation, self.top, self.bottom)
            if limit is not None and self._is_reached(limit):
                return self._improve(limit)
        return super().refute()

    def _is_plain(self) -> bool:
        atoms = [atom for rows in self.relaxation.stack for m in rows.block.monomials for atom in m]
        return not (self.clauses or self.blocked or scalars(self)) and all(a.type == REAL for a in atoms)

    def _is_reached(self, limit: Point) -> bool:
        """Whether a point of the closure lies in the branch, once its free scale is set to 1."""
        if is_homogeneous(self.relaxation.stack):
            limit |= whole_multiple(limit)
        strict = [
            (rows, i)
            for rows in self.relaxation.stack
            for i in rows.block.matrix.strict.nonzero()[0].tolist()
        ]
        return all(value_at(limit, rows.block.polynomial(i)) > 0 for rows, i in strict)

    def leaf(self) -> Fact:
        limit = least_ratio(self.relaxation, self.top, self.bottom)
        if limit is None:
            raise Undecided("no constant works: the ratio of the two sides is unbounded")
        return self._improve(limit)

    def _improve(self, limit: Point) -> Fact:
        ratio = value_at(limit, self.top) / value_at(limit, self.bottom)
        if self.record is not None and ratio >= self.record.ratio:
            return self.stuck("")
        inner = None if self._is_reached(limit) else next(small_points(self.relaxation, False), None)
        promising = frozenset(self.relaxation.promising)
        self.record = Extreme(
            ratio, self.chosen, decided(self), limit, inner, self.top, self.bottom, promising
        )
        self._demand_improvement()
        return self.refute() if self.level else self.stuck("")


def extreme(claim: Claim, cases: Iterable[Terms]) -> Extreme | None:
    """None if the right side is never positive."""
    left, right, lower = symbol("lhs", REAL), symbol("rhs", REAL), is_lower_bound(claim)

    def named(comparison: Term, rhs: Term) -> Term:
        return not_(and_(make("eq", left, comparison.args[lower]), make("eq", right, rhs)))

    formula = and_(*claim.assumptions, not_(map_comparison(claim, named)), less(ZERO, right))
    record = None
    for case in cases:
        search = _Minimizer(case, left if lower else minus(ZERO, left), right, record)
        search.explore(replace(formula, case))
        record = search.record
    return record


def constant(claim: Claim, found: Extreme) -> fmpq:
    return found.ratio if is_lower_bound(claim) else -found.ratio


def attaining(claim: Claim, domains: Terms, found: Extreme) -> Texts | None:
    """An instance that meets the bound with a positive right side."""
    assert claim.best is not None
    met = not_(map_comparison(claim, lambda le, rhs: not_(and_(less(ZERO, rhs), make("le", *le.args[::-1])))))
    met = replace(met, {claim.best: num(constant(claim, found))})
    formula = and_(*claim.assumptions, met)
    if found.inner is None:
        simple = texts_of(claim, found.case, found.decided, simple_functions(claim, found.case))
        with suppress(Undecided):
            if satisfies(claim, met, simple) and satisfies_rows(claim, formula, found.case, simple):
                return {name: simple[name] for name in claim.parameters if name in simple}
        if len(found.limit) > _SMALL_TABLE:
            return texts_of(claim, found.case, numbers(found.limit) | found.decided)
    for case in [found.case] if found.inner is None else each_case(domains, {}):
        if (texts := find_model(claim, formula, case)) is not None:
            return texts
    return None


def approach(entry: Entry, ranges: Mapping[str, str], found: Extreme, builder: Builder) -> Fact:
    """The claim at a better constant, instantiated so near the limit that it fails."""
    claim, inner = entry.claim, found.inner
    if claim.best is None or inner is None:
        raise Undecided("floating point is too coarse to settle whether the best constant is attained")
    domains, better = read_range(claim, ranges), rules.witness(builder.goal)
    best = num(constant(claim, found))
    excess = minus(better, best) if is_lower_bound(claim) else minus(best, better)
    bottom = value_at(inner, found.bottom) / inner[()]
    gap = value_at(inner, found.top) / inner[()] - found.ratio * bottom
    at_limit = value_at(found.limit, found.bottom)
    if scale := found.limit[()]:
        step = make("mul", num(min(bottom, at_limit / scale) / (2 * gap)), excess)
        near = make("ite", make("le", step, ONE), step, ONE)
        weights = minus(ONE, near), near
    else:
        weights = over(num(gap / at_limit), excess), ONE
    ends = [
        read_values(claim, texts_of(claim, found.case, numbers(point) | found.decided))
        for point in ({**found.limit, (): scale or fmpq(1)}, inner)
    ]
    parameters = [p for p in claim.parameters.values() if p is not claim.best]
    order = [*domains, *(p for p in parameters if p not in domains)]
    values = [
        ends[1][p] if p in found.case or p in found.decided else _blend(p, [end[p] for end in ends], weights)
        for p in order
    ]
    universal = builder.normal(replace(closure(claim.body, domains, parameters), {claim.best: better}))
    clause = builder.normal(rules.instantiate(universal, *values))
    return derived(clause, [], lambda builder: builder.instantiate(universal, *values))


def _blend(parameter: Term, ends: list[Term], weights: tuple[Term, Term]) -> Term:
    wanted, result = signature(parameter.type)
    if result != REAL:
        return ends[1]
    arguments = [symbol("x", type_) for type_ in wanted]
    body = make(
        "add", *[make("mul", w, apply(end, *arguments)) for w, end in zip(weights, ends, strict=True)]
    )
    for argument in reversed(arguments):
        body = bind(argument, body)
    return body
