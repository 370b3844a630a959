"""Compare sums, products and maxima term by term."""

from itertools import combinations

from verify.kernel import polynomials as poly
from verify.kernel.notation import lam, not_
from verify.kernel.rules import inequality
from verify.kernel.terms import Term, make, num
from verify.search.smt.model import Model
from verify.search.smt.problem import Problem, closed_subterms
from verify.search.smt.triggers import apply_lemma

_MOST_PAIRS = 6  # in one round


def compare_termwise(problem: Problem) -> bool:
    """Try to refute an inequality of the goal by the sign of each term of its sums over one set."""
    lemma, added = problem.library("sum_nonnegative"), False
    for atom in list(problem.focus):
        holds = problem.solver.truth(atom)
        if lemma and atom.op == "le" and holds is not None:
            p = poly.scaled(inequality(atom if holds else not_(atom))[0], -1)
            sums = {factor.args[1]: factor for monomial in p for factor in monomial if factor.op == "sum"}
            for domain, example in sums.items():
                summand = problem.normal(lam(example.args[0].data[1], _summand(p, domain, example)))
                added |= apply_lemma(problem, lemma, [summand, domain], problem.generation[atom])
    return added


def _summand(p: poly.Polynomial, domain: Term, example: Term) -> Term:
    """What must be summed over the domain to give the part of p that is linear in such sums."""
    summands = []
    for monomial, coefficient in p.items():
        for i, factor in enumerate(monomial):
            is_sum = factor.op == "sum" and factor.args[0].data == example.args[0].data
            if (is_sum or factor.op == "len") and factor.args[-1] is domain:
                inner = factor.args[0].args if is_sum else ()
                summands.append(make("mul", num(coefficient), *inner, *monomial[:i], *monomial[i + 1 :]))
                break
    return make("add", *summands)


def equate_termwise(problem: Problem, model: Model) -> bool:
    """Two loops, one of them in the goal, are equal if their sets and their terms are."""
    in_focus = {term for atom in problem.focus for term in closed_subterms(atom)}
    loops = [term for term in model.terms if term.op in ("sum", "prod", "max")]
    pairs = [
        (first, second)
        for first, second in combinations(loops, 2)
        if first.op == second.op
        and first.args[0] is not second.args[0]
        and (first in in_focus or second in in_focus)
        and first.args[1].type == second.args[1].type
        and model.value(first.args[1]) == model.value(second.args[1])
    ]
    pairs.sort(
        key=lambda pair: (
            -len(_likeness(pair[0]) & _likeness(pair[1])) / len(_likeness(pair[0]) | _likeness(pair[1]))
        )
    )
    added = 0
    for first, second in pairs:
        lemma = problem.library(f"{first.op}_congruence")
        if lemma and added < _MOST_PAIRS:
            generation = max(problem.generation[first], problem.generation[second])
            values = [first.args[0], second.args[0], first.args[1], second.args[1]]
            added += apply_lemma(problem, lemma, values, generation)
    return bool(added)


def _likeness(loop: Term) -> set[object]:
    """Features that loops with equal terms tend to share."""
    return {loop.args[0].args[0].op, loop.args[1], *loop.args[0].free}
