"""Signs that a claim may not say what its author meant."""

from collections.abc import Callable, Collection
from contextlib import suppress

from verify.claimfiles.printing import to_text
from verify.kernel.checker import Checked
from verify.kernel.errors import LimitError, Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.normalize import literal
from verify.kernel.notation import and_
from verify.kernel.obligations import Terms, read_values
from verify.kernel.operations import Members, Value
from verify.kernel.syntax import read_rational
from verify.kernel.terms import Term, num, replace
from verify.kernel.types import REAL, SET, function

_WORK = 3 * 10**5  # for tracing a claim that holds; a larger one goes without
_WORK_IF_REFUTED = 10**7

_Calls = dict[Term, dict[Members, None]]


class _Covered(Exception):
    """No further call could give a warning."""


def only_zero(checked: Checked, given: Collection[str]) -> list[str]:
    """The search gives an instance a zero function only where it finds no other. It did not pick `given`."""
    certificate = checked.certificate
    if certificate.verdict == "refuted" or certificate.attained:
        return []
    return [
        f"the assumptions leave only the zero function for {name}, so the claim may say nothing"
        for name, text in certificate.values.items()
        if name not in given and text.startswith("lambda") and text.endswith(": 0")
    ]


def unconstrained_uses(checked: Checked) -> list[str]:
    """Set functions that the conclusion calls on an element which the assumptions never involve."""
    claim, certificate = checked.claim, checked.certificate
    if not certificate.values or not claim.assumptions:
        return []
    with (
        suppress(Undecided, LimitError),
        budget(_WORK_IF_REFUTED if certificate.verdict == "refuted" else _WORK),
    ):
        if sum(map(len, certificate.values.values())) > _WORK // 30 and certificate.verdict != "refuted":
            return []
        values = read_values(claim, certificate.values)
        if claim.best is not None:
            values[claim.best] = num(read_rational(certificate.best))
        shown = _calls(claim.conclusion, values)
        assumed = _calls(and_(*claim.assumptions), values, until=shown)
        found = []
        for f, calls in assumed.items():
            known = frozenset[Value]().union(*calls)
            outside = next((members for members in shown[f] if not members <= known), None)
            if known and outside is not None:
                call, whole = (to_text(literal(members, SET)) for members in (outside, known))
                name = f.data[0]
                found.append(
                    f"the conclusion uses {name}({call}), but {name} is constrained only inside {whole}"
                )
        return found
    return []


def _calls(formula: Term, values: Terms, until: _Calls | None = None) -> _Calls:
    """The sets at which evaluation calls each set function, or enough to cover the elements of `until`."""
    calls: _Calls = {p: {} for p in values if p.type == function(SET, REAL)}
    missing = {p: set[Value]().union(*sets) for p, sets in (until or {}).items()}

    def recording(parameter: Term) -> Callable[[Members], Value]:
        f = Evaluator()(values[parameter])

        def call(members: Members) -> Value:
            calls[parameter][members] = None
            if missing:
                missing[parameter] -= members
                if not any(missing.values()):
                    raise _Covered
            return f(members)

        return call

    with suppress(_Covered):
        Evaluator({p: recording(p) for p in calls})(
            replace(formula, {p: v for p, v in values.items() if p not in calls})
        )
    return calls
