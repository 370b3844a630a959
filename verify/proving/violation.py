"""Where a counterexample breaks the conclusion, and the two sides there. All of it is evaluated exactly."""

from dataclasses import dataclass, field

from verify.claimfiles.printing import natural_order, to_text
from verify.kernel.balls import Ball
from verify.kernel.calls import apply, spine
from verify.kernel.checker import Checked
from verify.kernel.claims import Claim
from verify.kernel.errors import Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.limits import budget
from verify.kernel.normalize import literal
from verify.kernel.notation import not_
from verify.kernel.obligations import read_values
from verify.kernel.terms import Term, make, replace, substitute, symbol
from verify.proving.wording import readable

_RELATIONS = {"le": "<=", "eq": "==", "subset": "<=", "in": "in"}


@dataclass
class Violation:
    """`formula` is false once its bound names have the values in `at`."""

    formula: str = ""
    at: dict[str, str] = field(default_factory=dict)
    sides: list[tuple[str, str]] = field(default_factory=list)  # each as written, and its value


def violation(checked: Checked) -> Violation | None:
    """None unless the certificate refutes its claim by evaluation, at values of all the parameters."""
    if checked.certificate.evidence.get("counterexample") != "evaluate" or checked.trusted_routines:
        return None
    with budget():
        try:
            return _Descent(checked.claim, read_values(checked.claim, checked.certificate.values)).into(
                checked.claim.conclusion
            )
        except Undecided:
            return None


def _without_lambdas(term: Term) -> Term:
    if term.op in ("named", "opaque") or not term.args:
        return term
    args = [_without_lambdas(arg) for arg in term.args]
    if term.op == "app" and args[0].op == "lam":
        return _without_lambdas(substitute(args[0].args[0], args[1:]))
    return make(term.op, *args, data=term.data)


class _Descent:
    def __init__(self, claim: Claim, values: dict[Term, Term]) -> None:
        self.names = {
            term: name for name, term in claim.scope.names.items() if term.args and not term.literal
        }
        self.values, self.evaluate, self.found = values, Evaluator(), Violation()

    def value(self, term: Term) -> object:
        return self.evaluate(replace(term, self.values))

    def into(self, formula: Term) -> Violation:
        """Follow a false formula down to the part that makes it false."""
        formula = _without_lambdas(formula)
        head, arguments = spine(formula)
        if head.op in ("named", "opaque"):
            return self.into(apply(head.args[0], *arguments))
        if formula.op == "and":
            return self.into(next(part for part in formula.args if not self.value(part)))
        if formula.op == "ite":
            return self.into(formula.args[1 if self.value(formula.args[0]) else 2])
        if formula.op == "all" and len(formula.args) == 2:
            return self._instance(*formula.args)
        if formula.op == "not" and formula.args[0].op == "and" and formula.args[0].args[-1:]:
            last = formula.args[0].args[-1]  # of an implication or a disjunction
            self.found.formula = self.found.formula or readable(formula, self.names)
            return self.into(not_(last))
        self.found.formula = self.found.formula or readable(formula, self.names)
        relation = formula.args[0] if formula.op == "not" else formula
        if relation.op in _RELATIONS:
            pairs = [(readable(s, self.names), self._text(s)) for s in relation.args if not s.literal]
            self.found.sides = [(side, value) for side, value in pairs if side != value]
        return self.found

    def _instance(self, body: Term, domain: Term) -> Violation:
        stem, type_ = body.data
        taken = {leaf.data[0] for leaf in self.values}
        name = symbol(next(n for i in range(len(taken) + 1) if (n := stem + "_" * i) not in taken), type_)
        for member in sorted(literal(self.value(domain), domain.type).args, key=natural_order):
            self.values[name] = member
            if not self.value(apply(body, name)):
                self.found.at[name.data[0]] = to_text(member)
                break
        return self.into(apply(body, name))

    def _text(self, side: Term) -> str:
        value = self.value(side)
        return (
            f"about {value.ball.str(10, radius=False)}"
            if isinstance(value, Ball)
            else to_text(literal(value, side.type))
        )
