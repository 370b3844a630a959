"""Bertrand's postulate, as the list of axioms states it."""

import pytest

from verify.kernel.claims import axioms
from verify.kernel.evaluate import Evaluator
from verify.kernel.terms import num, replace

BERTRAND = axioms()["bertrand"]()


def holds(formula, n):
    return Evaluator()(replace(formula, {BERTRAND.parameters["n"]: num(n)}))


def test_it_holds_on_small_numbers():
    assert all(holds(BERTRAND.body, n) for n in range(-5, 130))


@pytest.mark.parametrize("n", [0, -1])
def test_its_assumption_is_needed(n):
    assert not holds(BERTRAND.conclusion, n)
