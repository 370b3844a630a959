"""Random expressions: the kernel against Python, and against a plain interpreter of the total model."""

import pytest

from scripts.trust import comparisons
from scripts.trust.trials import tally


@pytest.mark.parametrize(
    ("comparison", "count", "kinds"),
    [
        (comparisons.evaluator, 500, ["defined", "undefined"]),
        (comparisons.normaliser, 700, ["symbolic", "unrolled"]),
        (comparisons.quantifier_rules, 150, ["true", "false"]),
    ],
)
def test_they_agree(comparison, count, kinds):
    outcomes = tally(comparison, range(count))
    assert all(outcomes[kind] >= count // 20 for kind in kinds)
