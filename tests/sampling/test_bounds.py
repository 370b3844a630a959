"""The bounds in Python against the text of the claims that prove them."""

import pytest
from flint import fmpq

from verify.claimfiles.loading import packaged_entry
from verify.sampling import bounds
from verify.sampling.interpreter import Interpreter
from verify.sampling.precision import REALS

N, K, M, ETA = 30, 4, 9000, fmpq(1, 3)


def value(claim_id, path, **values):
    """The part of a claim's conclusion that these argument positions lead to."""
    claim = packaged_entry(claim_id).claim
    term = claim.conclusion
    for position in path:
        term = term.args[position]
    evaluate = Interpreter(REALS)
    point = {name: REALS.number(x) if isinstance(x, fmpq) else x for name, x in values.items()}
    evaluate.at({claim.parameters[name]: x for name, x in point.items()})
    return float(evaluate(term))


@pytest.mark.parametrize(
    ("claim_id", "failure"),
    [
        ("ops.lemma11.small_budget", bounds.small_budget_failure),
        ("ops.lemma11.any_budget", bounds.any_budget_failure),
        ("ops.theorem6.first_element_in_full", bounds.any_budget_failure),
        ("ops.corollary3.printed", bounds.any_budget_failure),
        ("ops.corollary4.printed", bounds.any_budget_failure),
    ],
)
def test_failure_chances(claim_id, failure):
    assert 1 - value(claim_id, [0], n=N, m=M, eta=ETA) == pytest.approx(float(failure(N, M, ETA)))


def test_the_size_of_the_estimates():
    module = packaged_entry("ops.lemma11.any_budget").file.module
    size = Interpreter(REALS)(module.definitions["estimation_size"]())
    assert all(size(n)(k) == bounds.commonest_size(n, k) for n in range(1, 10) for k in range(1, n + 1))


def test_overlap_and_miss():
    tail = value("ops.lemma1.tail", [0, 1], n=N, k=K, A=frozenset(range(7)), l=3)
    assert tail == pytest.approx(float(bounds.overlap_chance(N, K, 7, 3)))
    found = value("ops.lemma12.any_number_of_samples", [0, 0], n=N, k=K, m=9)
    assert 1 - found == pytest.approx(float(bounds.miss_chance(N, K, 9)))


def test_the_ratio_of_max_marg_cont():
    ratio = value("ops.theorem6.first_element_in_full", [1, 1], k=K, c=fmpq(1, 5), eta=fmpq(1, 50))
    assert ratio == pytest.approx(float(bounds.curvature_ratio(K, fmpq(1, 5), fmpq(1, 50))))


@pytest.mark.parametrize(("n", "bins"), [(30, 5), (10**6, 20)])
def test_the_ratio_of_algorithm_2(n, bins):
    loss = value("ops.theorem4.algorithm2_earns", [1, 0], n=n, L=bins)
    assert 1 / loss == pytest.approx(float(bounds.submodular_ratio(n)))
