"""One random case each, for the evaluator, the normaliser, the rules and the printer.

Each function raises AssertionError on a disagreement, and otherwise says what kind of case it met.
"""

from random import Random

from scripts.trust.expressions import SYMBOLS, any_expression, at, expression, point, term_of
from scripts.trust.model import has_type, meaning, plain
from scripts.trust.python_meaning import UNDEFINED, python_value
from verify.claimfiles.printing import to_text
from verify.kernel import rules
from verify.kernel.definedness import defined
from verify.kernel.errors import Undefined
from verify.kernel.evaluate import Evaluator
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import for_all
from verify.kernel.types import fits


def evaluator(random: Random) -> str:
    """The evaluator and the definedness condition, against Python."""
    text, values = any_expression(random), point(random)
    term = at(term_of(text), values)
    total = meaning(term)
    try:
        expected = python_value(text, values)
    except UNDEFINED:
        assert not meaning(defined(term)), (text, values)
        try:  # `all` and `any` may stop before they reach the undefined member
            assert plain(Evaluator()(term)) == total, (text, values)
        except Undefined:
            return "undefined"
        return "settled before an undefined member"
    assert plain(Evaluator()(term)) == expected == total, (text, values)
    assert Evaluator()(defined(term)) and has_type(expected, term.type), (text, values)
    return "defined"


def normaliser(random: Random) -> str:
    """A normal form has the term's value at each point, a type as narrow, and itself as its normal form."""
    text, unroll = any_expression(random), random.random() < 0.5
    fixed = {name: value for name, value in point(random).items() if random.random() < 0.3}
    term = at(term_of(text), fixed)
    points = [point(random) for _ in range(3)]
    expected = [meaning(at(term, values)) for values in points]
    normal = Normalizer(unroll)(term)
    case = text, fixed, unroll
    assert [meaning(at(normal, values)) for values in points] == expected, (*case, points)
    assert fits(normal.type, term.type), case
    assert Normalizer(unroll)(normal) is normal, case
    return "unrolled" if unroll else "symbolic"


def quantifier_rules(random: Random) -> str:
    """What `instantiate`, `obtain` and `expand` add is true, as written and in normal form."""
    formula = for_all(
        SYMBOLS["j"], term_of(expression(random, "Bool", 2)), term_of(expression(random, "Set", 1))
    )
    formula = for_all(SYMBOLS["i"], formula, term_of(expression(random, "Set", 1)))
    values, normal = point(random), Normalizer(random.random() < 0.5)
    universal = at(formula, values)
    meaning(universal)
    chosen = [term_of(values[name]) for name in "ij"]
    facts = [rules.instantiate(universal, *chosen[:count]) for count in (1, 2)]
    facts += [rules.obtain(universal, count) for count in (1, 2)]
    if meaning(defined(universal.args[1])):
        facts.append(rules.expand(normal, universal))
    assert all(meaning(fact) and meaning(normal(fact)) for fact in facts), to_text(universal)
    return "true" if meaning(universal) else "false"


def printer(random: Random) -> str:
    """Printed text reads back with the same value, and prints as the same text."""
    text, is_normal = any_expression(random), random.random() < 0.5
    term = Normalizer(unroll=False)(term_of(text)) if is_normal else term_of(text)
    printed, values = to_text(term), point(random)
    again = term_of(printed)
    assert meaning(at(again, values)) == meaning(at(term, values)), (text, printed, values)
    assert to_text(again) == printed, (text, printed, to_text(again))
    return "normal" if is_normal else "as written"
