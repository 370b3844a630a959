"""Terms as a reader expects them: `min`, `max` and `abs` by name, and values in their natural order."""

from collections.abc import Mapping

from verify.claimfiles.printing import sides, split_sign, to_text
from verify.kernel import polynomials as poly
from verify.kernel.notation import ZERO, minus, negative, not_
from verify.kernel.rules import inequality
from verify.kernel.terms import Term, make
from verify.kernel.types import INT
from verify.search.automatic.subterms import walk

_SET_SIGNS = {"union": " | ", "inter": " & ", "diff": " - "}


def readable(term: Term, names: Mapping[Term, str] | None = None) -> str:
    words = dict(names or {})
    for part in sorted(walk(term), key=lambda part: part.depth):
        if part.op == "ite" and not part.loose and (extremum := _extremum(part)):
            first, second = (to_text(branch, words) for branch in part.args[1:])
            is_abs = extremum == "max" and poly.from_term(negative(part.args[1])) == poly.from_term(
                part.args[2]
            )
            words[part] = f"abs({first})" if is_abs else f"{extremum}({first}, {second})"
        elif part.op in _SET_SIGNS and not part.loose and part not in words:  # no reliance on precedence
            words[part] = _SET_SIGNS[part.op].join(_operand(arg, names or {}, words) for arg in part.args)
    if term.op == "add":
        return to_text(make("add", *sorted(term.args, key=lambda summand: split_sign(summand)[0])), words)
    comparison = not_(term) if term.op == "not" else term
    if comparison.op != "le" or comparison.args[0] is not ZERO:
        return to_text(term, words)
    if comparison is not term and comparison.args[1].type == INT:  # as a sum reads it: p < 0 is p <= -1
        term = comparison = make("le", ZERO, poly.to_term(inequality(term)[0]))
    left, right = (_side(side, words) for side in sides(comparison))
    return f"{left} <= {right}" if comparison is term else f"{right} < {left}"


def _operand(term: Term, names: Mapping[Term, str], words: Mapping[Term, str]) -> str:
    text = to_text(term, words)
    return f"({text})" if term.op in (*_SET_SIGNS, "ite") and term not in names else text


def _side(side: Term, words: Mapping[Term, str]) -> str:
    summands = sorted(
        side.args if side.op == "add" else [side], key=lambda s: (len(t := to_text(s, words)), t)
    )
    return to_text(make("add", *summands) if len(summands) > 1 else side, words)


def _extremum(conditional: Term) -> str | None:
    """Whether a conditional picks the smaller or the larger of its branches."""
    condition, then, otherwise = conditional.args
    if condition.op != "le" or then.type[0] not in ("Int", "Real"):
        return None
    test, gap = poly.from_term(minus(*reversed(condition.args))), poly.from_term(minus(otherwise, then))
    if not gap or test.keys() != gap.keys() or len(ratios := {test[m] / gap[m] for m in gap}) > 1:
        return None
    return "min" if ratios.pop() > 0 else "max"
