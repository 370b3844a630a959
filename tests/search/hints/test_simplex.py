from hypothesis import given
from hypothesis import strategies as st

from verify.kernel import rules
from verify.kernel.normalize import Normalizer
from verify.kernel.notation import ZERO, not_
from verify.kernel.terms import make, num, symbol
from verify.kernel.types import REAL
from verify.search.smt.simplex import Simplex

UNKNOWNS = [symbol(name, REAL) for name in "xyz"]
small = st.integers(-3, 3)
rows = st.tuples(st.lists(small, min_size=3, max_size=3).filter(any), small, st.booleans())


@given(st.lists(rows, min_size=1, max_size=10))
def test_it_gives_a_point_that_satisfies_every_row_or_a_conflict_that_the_kernel_accepts(system):
    normal, simplex, literals = Normalizer(unroll=False), Simplex(), []
    for coefficients, constant, negated in system:
        summands = [make("mul", num(c), x) for c, x in zip(coefficients, UNKNOWNS, strict=True)]
        atom = normal(make("le", ZERO, make("add", num(constant), *summands)))
        literals.append(not_(atom) if negated else atom)
        if conflict := simplex.require(literals[-1]) or simplex.check():
            assert {literal for _, literal in conflict} <= set(literals)
            rules.arith(normal, [(weight, [literal]) for weight, literal in conflict], [])
            return
    for p, strict in map(rules.inequality, literals):
        value = sum(c * (simplex.values[simplex.columns[m]] if m else 1) for m, c in p.items())
        assert value > 0 if strict else value >= 0
