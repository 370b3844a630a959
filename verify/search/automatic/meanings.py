"""What conditionals, maxima, quotients, floors and irrational constants mean, as facts from the axioms."""

from collections.abc import Callable
from functools import cache

from flint import fmpq

from verify.kernel import rules
from verify.kernel.balls import Ball
from verify.kernel.calls import apply
from verify.kernel.claims import read_module
from verify.kernel.errors import Undecided
from verify.kernel.evaluate import Evaluator
from verify.kernel.notation import and_, conjuncts, for_all, not_
from verify.kernel.terms import Term, make, num, symbol
from verify.kernel.types import REAL
from verify.search.automatic.branch import Branch
from verify.search.automatic.facts import Fact, by_axiom, by_rule, instantiated

_AXIOMS = {"inv": "reciprocal", "floor": "floor_bounds", "sqrt": "square_root", "exp": "exp_tangent"}
_DIGITS = 6  # to which an irrational constant is enclosed

# With these, a minimum needs a case distinction only where it is bounded from above.
_LEMMAS = """
@lemma
def smaller(a: Real, b: Real):
    m = min(a, b)
    show(m <= a, m <= b, a <= m or b <= m)

@lemma
def larger(a: Real, b: Real):
    m = max(a, b)
    show(a <= m, b <= m, m <= a or m <= b)
"""


@cache
def _statement(name: str) -> Term:
    return read_module(_LEMMAS, "lemmas").claims[name]().statement


def add_meaning(branch: Branch, atom: Term, proved: Callable[[Term], Fact] | None) -> None:
    """`proved` gives the fact for a true closed formula; without it, no lemma is used."""
    normal = branch.normal
    if not atom.free:
        _enclose(branch, atom)
    elif atom.op in _AXIOMS:
        branch.add(by_axiom(normal, _AXIOMS[atom.op], [], atom.args[0]))
    elif atom.op == "max":
        f, domain = atom.args
        for member in branch.candidates(domain) or []:
            branch.add(by_axiom(normal, "maximum", [domain.type[1]], f, domain, member))
    elif atom.op == "ite":
        for a, b in (atom.args[1:], atom.args[:0:-1]) if proved else ():
            for name, branches in (("smaller", (a, b)), ("larger", (b, a))):
                if proved and normal(make("ite", make("le", a, b), *branches)) is atom:
                    lemma = proved(normal(_statement(name)))
                    branch.add(instantiated(normal, lemma.formula, lemma, a, b))
                    return
        branch.add(by_axiom(normal, "conditional", [REAL], *atom.args))


def _enclose(branch: Branch, constant: Term) -> None:
    """Replace a constant by a witness between two rationals. The normal form would drop its own bounds."""
    try:
        value = Evaluator()(constant)
    except Undecided:
        return
    if not isinstance(value, Ball):
        return
    mantissa, exponent = value.ball.mid().man_exp()
    middle, unit = mantissa * fmpq(2) ** int(exponent), fmpq(1, 10**_DIGITS)
    while 0 < abs(middle) < 1000 * unit:
        unit /= 1000
    low = ((middle / unit - fmpq(1, 100)).floor()) * unit
    x = symbol("x", REAL)
    described = and_(make("eq", x, constant), make("le", num(low), x), make("le", x, num(low + 2 * unit)))
    never = branch.normal(for_all(x, not_(described)))
    exists = by_rule(not_(never), [], lambda builder: builder.instantiate(never, constant))
    name = rules.witness(never)
    named = by_rule(branch.normal(not_(apply(never.args[0], name))), [exists], lambda b: b.obtain(never))
    branch.add(named)
    equation = branch.normal(make("eq", constant, name))
    branch.pin(constant, name, equation, [named])
    branch.retired |= dict.fromkeys(conjuncts(equation))  # a trial value for the witness must not meet it
