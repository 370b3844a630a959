"""No verdict on a random claim is contradicted by z3 or by brute force."""

from collections import Counter
from importlib.util import find_spec
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.trust import random_claims
from scripts.trust.trials import tally
from verify.kernel.certificate import Certificate


def test_against_brute_force():
    verdicts = tally(lambda random: random_claims.compare(random, with_solver=False), range(40))
    assert min(verdicts["proved"], verdicts["refuted"]) >= 5


@pytest.mark.skipif(not find_spec("z3"), reason="z3-solver is an optional extra")
def test_against_z3():
    verdicts = Counter()

    @settings(max_examples=60)
    @given(st.integers(10**6, 10**9))
    def compare(seed):
        verdicts[random_claims.compare(Random(seed))] += 1

    compare()
    assert min(verdicts["proved"], verdicts["refuted"]) >= 5


def test_the_comparison_would_notice_a_false_verdict(monkeypatch):
    claimed = Certificate(id="c", verdict="vacuous", source="")
    monkeypatch.setattr(random_claims, "_certificate", lambda _: claimed)
    with pytest.raises(AssertionError):
        tally(lambda random: random_claims.compare(random, with_solver=False), range(10))
