"""The search for a refutation: solve the linear program, and make the case distinction that it ignores."""

from contextlib import suppress

from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel.errors import Undecided
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import not_
from verify.kernel.terms import Term, num
from verify.kernel.types import INT
from verify.search.automatic.facts import Fact
from verify.search.automatic.meanings import add_meaning
from verify.search.automatic.products import live_rows, refute_by_products, scalars
from verify.search.automatic.splitting import SLACK
from verify.search.automatic.subterms import obstacles
from verify.search.automatic.unknowns import Enumerator

_MOST_GUESSES = 7  # values tried on one branch for unknowns that have infinitely many
PLAIN = "one case seems to fail"
_UNBOUNDED = "an unknown set or integer in it has no finite range"


class OpenBranch(Undecided):
    """A branch that nothing closes; the message says what stood in the way."""

    @property
    def is_plain(self) -> bool:
        """Whether nothing stood in the way, so that the claim is very likely false."""
        return str(self) == PLAIN

    @property
    def is_unbounded(self) -> bool:
        return str(self) == _UNBOUNDED


class Tableau(Enumerator):
    degrees: tuple[int, ...] = (1, 2, 3)  # of the polynomial multipliers that are tried

    def __init__(self, normal: Normalizer, use_lemmas: bool = True) -> None:
        super().__init__(normal)
        self._use_lemmas = use_lemmas
        self._lemmas: dict[Term, Fact] = {}
        self.guesses = 0

    def explain(self, atom: Term) -> None:
        add_meaning(self, atom, self.lemma if self._use_lemmas else None)

    def lemma(self, formula: Term) -> Fact:
        if formula not in self._lemmas:
            self._lemmas[formula] = Tableau(self.normal, use_lemmas=False).case(not_(formula))
        return self._lemmas[formula]

    def refute(self) -> Fact:
        """A refutation of the branch. Raises OpenBranch where the search ends without one."""
        if (refutation := self.saturate() or self.relaxation.refute()) is not None:
            return refutation
        pending = list(dict.fromkeys(t for f in self.blocked if f not in self.retired for t in obstacles(f)))
        for term in pending:
            if term not in self.pins and (refutation := self.settle(term)) is not None:
                return refutation
        if (clause := self.worst_clause(bool(pending))) is not None:
            return self.split(clause)
        return self._finish([term for term in pending if term not in self.pins])

    def _finish(self, unbounded: list[Term]) -> Fact:
        if unbounded:
            return self.unbounded(unbounded[0])
        if factors := scalars(self):
            return self._nonlinear(factors[0])
        for rows in live_rows(self):
            for monomial in rows.block.monomials:
                if len(monomial) == 1 and monomial[0].type == INT and self.must_fix(monomial[0]):
                    return self.guess(monomial[0], self.nearest(monomial[0]), pinning=False)
        return self.leaf()

    def must_fix(self, integer: Term) -> bool:
        value = self.relaxation.value({(integer,): fmpq(1)})
        return abs(value - round(value)) > SLACK

    def guess(self, term: Term, value: Term, pinning: bool = True) -> Fact:
        """Try one of infinitely many values."""
        if self.guesses >= _MOST_GUESSES * (1 if pinning else 30):
            return self.stuck("it is not linear, and polynomial multipliers of low degree do not prove it")
        self.guesses += 1
        try:
            return self.try_value(term, value, pinning)
        finally:
            self.guesses -= 1

    def _nonlinear(self, scalar: Term) -> Fact:
        for degree in self.degrees:
            with suppress(Undecided):
                if (refutation := refute_by_products(self, degree)) is not None:
                    return refutation
        return self.guess(scalar, num(self._trial_value(scalar)))

    def _trial_value(self, scalar: Term) -> fmpq:
        """An end of the scalar's interval, or else its middle."""
        lows, highs = [], []
        for rows in self.relaxation.stack:
            if set(rows.block.monomials) - {()} == {(scalar,)}:
                form: poly.Polynomial = rows.block.polynomial(0)
                end, strict = -form.get((), fmpq(0)) / form[scalar,], bool(rows.block.matrix.strict[0])
                if form[scalar,] > 0:
                    lows.append((end, strict))
                else:
                    highs.append((-end, strict))
        ends = [(sign * max(found)[0], max(found)[1]) for sign, found in ((1, lows), (-1, highs)) if found]
        for end, strict in ends:
            if not strict:
                return end
        if len(ends) == 2:
            return (ends[0][0] + ends[1][0]) / 2
        return ends[0][0] + (1 if lows else -1) * max(abs(ends[0][0]), fmpq(1)) if ends else fmpq(0)

    def unbounded(self, term: Term) -> Fact:
        return self.stuck(_UNBOUNDED)

    def leaf(self) -> Fact:
        if self.relaxation.is_delicate and (refutation := self.relaxation.refute_exactly()) is not None:
            return refutation
        if any(universal not in self.retired for universal in self.waiting):
            return self.stuck(_UNBOUNDED)
        return self.stuck(PLAIN)

    def stuck(self, reason: str) -> Fact:
        raise OpenBranch(reason)
