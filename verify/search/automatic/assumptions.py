"""Which facts of a deduction are which of the claim's assumptions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import islice

from verify.kernel import rules
from verify.kernel.calls import apply
from verify.kernel.claims import Claim
from verify.kernel.definedness import defined_and_true
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import FALSE, TRUE
from verify.kernel.obligations import Terms, closure
from verify.kernel.terms import Term, bind, leading_binders
from verify.search.automatic.cases import each_case

_MOST_CASES = 500


@dataclass(frozen=True)
class Opened:
    """One case of the ranges, with witnesses for the other parameters."""

    names: dict[Term, str]
    formulas: list[Term]  # in normal form


def opened_cases(
    normal: Normalizer, claim: Claim, body: Term, domains: Terms, formulas: Sequence[Term]
) -> Iterator[Opened | None]:
    """Formulas as a deduction of `body` for all parameters meets them; None for a case that is lost.

    The ranges' values are put in one at a time, as in the deduction, so that the normal forms agree.
    """
    rest = [p for p in claim.parameters.values() if p not in domains and p is not claim.best]

    def function(formula: Term, parameters: Sequence[Term]) -> Term:
        return normal(reduce(lambda inner, p: bind(p, inner), reversed(parameters), formula))

    def applied(f: Term, values: Iterable[Term]) -> Term:
        return reduce(lambda g, value: normal(apply(g, value)), values, f)

    goal = function(defined_and_true(closure(body, {}, rest)), list(domains))
    functions = [function(formula, [*domains, *rest]) for formula in formulas]
    cases = list(islice(each_case(domains, {}), _MOST_CASES + 1))
    if len(cases) > _MOST_CASES:
        yield None
        return
    for case in cases:
        universal = applied(goal, case.values())
        if len(leading_binders(universal)) < len(rest):  # the normal form has settled the case
            yield _settled_by_one([applied(f, case.values()) for f in functions])
        else:
            names = {w: p.data[0] for w, p in zip(rules.witnesses(universal, len(rest)), rest, strict=True)}
            yield Opened(names, [applied(f, [*case.values(), *names]) for f in functions])


def _settled_by_one(functions: list[Term]) -> Opened | None:
    """The case, if one formula fails whatever the other parameters are. The rest then say nothing."""
    for position, body in enumerate(functions):
        while body.op == "lam":
            body = body.args[0]
        if body is FALSE:
            return Opened({}, [FALSE if i == position else TRUE for i in range(len(functions))])
    return None
