"""Replay a deduction in the kernel, and record each formula that it adds and each rewrite that it makes.

Nothing recorded is believed: a wrong or missing record leaves some query satisfiable.
"""

from dataclasses import dataclass
from typing import Any

from flint import fmpq

from verify.kernel import polynomials
from verify.kernel.calls import apply, reduced, spine
from verify.kernel.deduction import Deduction, Statements, Step
from verify.kernel.membership import own_member
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import TRUE, ZERO, lam
from verify.kernel.rules import inequality
from verify.kernel.terms import Term, make, num, substitute, uses_variable


@dataclass(frozen=True)
class Rewrite:
    """One change at the root of a term."""

    before: Term
    after: Term
    evaluated: bool
    splits: bool  # a sum, over its summands


@dataclass(frozen=True)
class Addition:
    """A step's formula as the rule wrote it, and in normal form. Step 0 adds the negated goal."""

    position: int
    step: Step
    formula: Term
    fact: Term


def _split(total: Term) -> Term:
    """A sum as terms `sum * constant factors`, in which the kernel has not yet multiplied anything out."""
    f, domain = total.args
    summands = [ZERO]
    for monomial, coefficient in polynomials.from_term(f.args[0]).items():
        varying = tuple(filter(uses_variable, monomial))
        fixed = [substitute(x, [ZERO]) for x in monomial if x not in varying]
        rest = (
            make("sum", lam(f.data[1], polynomials.to_term({varying: fmpq(1)})), domain)
            if varying
            else make("len", domain)
        )
        summands.append(make("mul", rest, num(coefficient), *fixed))
    return make("add", *summands)


class _RecordingNormalizer(Normalizer):
    def __init__(self, unroll: bool) -> None:
        super().__init__(unroll)
        self.rewrites: list[Rewrite] = []
        self._calls: list[dict[Term, Term]] = [{}]  # for each rewrite under way, the terms it has normalized
        self._evaluated: Term | None = None

    def __call__(self, term: Term) -> Term:
        result = self._calls[-1][term] = super().__call__(term)
        return result

    def _value(self, term: Term) -> Term | None:
        self._evaluated = super()._value(term)
        return self._evaluated

    def _rewrite(self, term: Term) -> Term:
        self._calls.append({})
        result = super()._rewrite(term)
        calls = self._calls.pop()
        evaluated, self._evaluated = self._evaluated is result, None
        if result is term:
            return result
        f, arguments = spine(term)
        if arguments and f in calls and calls[f].op == "lam":
            f, arguments = calls[f], [calls[x] for x in arguments]
            self.rewrites.append(Rewrite(apply(f, *arguments), reduced(f, arguments)[1], False, False))
            return result
        before = make(term.op, *[calls.get(arg, arg) for arg in term.args], data=term.data)
        after, last = result, next(reversed(calls), None)
        if splits := term.op == "sum" and not evaluated and self._listed("sum", before.args[1]) is None:
            if before is not result:
                self._done[term] = result
                self(after := _split(before))  # the rewrites that lead on to the result
        elif last is not None and last not in term.args and term.op not in ("union", "inter", "range"):
            if calls[last] is result:  # the rule wrote `last`, and the rest is other rewrites' work
                after = last
            elif term.op == "all" and result is TRUE:
                domain = before.args[1]
                before = make("all", lam(term.args[0].data[1], own_member(domain)), domain)
        self.rewrites.append(Rewrite(before, after, evaluated, splits))
        return result


class Trace(Deduction):
    """A finished deduction. The kernel's refusal of a step is raised as usual."""

    def __init__(self, goal: Term, statements: Statements, unroll: bool, steps: list[Step]) -> None:
        self.additions: list[Addition] = []
        self._steps = [["goal"], *steps]
        self._recorder = _RecordingNormalizer(unroll)
        self.rewrites = self._recorder.rewrites
        super().__init__(goal, statements, unroll)
        self.check(steps)

    def _add(self, formula: Term) -> Term:
        self.normal = self._recorder
        fact, position = super()._add(formula), len(self.additions)
        self.additions.append(Addition(position, self._steps[position], formula, fact))
        return fact

    def term(self, written: Any) -> Term:
        """A term as some step writes it."""
        return self._term(written)

    def normal_term(self, written: Any) -> Term:
        return self._normal_term(written)


def nonnegative_side(formula: Term) -> Term:
    """The polynomial that the kernel multiplies when an inequality is a factor."""
    return polynomials.to_term(inequality(formula)[0])


def expanded(factors: list[Term]) -> Term:
    return polynomials.to_term(polynomials.from_term(make("mul", *factors)))
