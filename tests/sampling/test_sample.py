from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from verify.claimfiles.loading import packaged_entry
from verify.sampling.checks.runner import CHECKS, sample
from verify.sampling.intervals import confidence_interval
from verify.sampling.optimization.marginals import Marginals
from verify.sampling.samplers import sets_of_size


def test_every_check_agrees_on_a_short_run(cli):
    run = cli("sample", *(check.key for check in CHECKS), "--scale", "1/10", "--json")
    checks = run.json["checks"]
    assert run.code == 0
    assert len({(check["id"], check["name"]) for check in checks}) == len(CHECKS)
    for check in checks:
        low, high = map(Fraction, check["interval"])
        assert check["agrees"] is True and check["trials"] > 0
        assert low <= Fraction(check["estimate"]) <= high


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.key)
def test_each_check_names_a_claim_that_the_catalogue_affirms(check):
    entry = packaged_entry(check.claim)
    assert "open" not in entry.options and not entry.directives("counterexample") + entry.directives("check")


def test_every_probabilistic_statement_has_a_check():
    expected = {
        *(f"ops.theorem{i}" for i in range(1, 11)),
        *(f"ops.lemma{i}" for i in (1, *range(7, 19))),
        *(f"ops.corollary{i}" for i in range(1, 5)),
        *("ops.claim1", "ops.claim2", "ops.figure1", "ops.junta"),
    }
    assert {check.id for check in CHECKS} == expected


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.key)
def test_the_usual_trials_could_reject_the_bound(check):
    experiment = check.design(np.random.default_rng(0))
    highest_low, _ = confidence_interval(experiment.trials, experiment.trials, fmpq(1, 10_000 * len(CHECKS)))
    if experiment.relation != ">=":
        assert experiment.bound < highest_low
    if experiment.relation != "<=":
        assert experiment.bound > 1 - highest_low


@pytest.mark.parametrize(
    ("key", "wrong"),
    [
        ("ops.lemma1", "0.008"),  # half the bound
        ("ops.lemma8:counterexample", "1/60"),  # as printed
        ("ops.lemma9:counterexample-012", "120/126"),  # the other triple's, as symmetry would have it
        ("ops.lemma9:counterexample-013", "124/126"),
        ("ops.lemma14", "2/3"),  # as printed: k/n
        ("ops.theorem10:coverage", "1/4"),  # forgetting what the bad parts are worth
    ],
)
def test_a_planted_wrong_bound_fails(cli, key, wrong):
    run = cli("sample", key, "--bound", wrong)
    assert run.code == 1
    assert "DISAGREES  (given by --bound)" in run.out


def test_a_wrong_sampler_fails(monkeypatch):
    monkeypatch.setattr(
        "verify.sampling.checks.experiment.feasible_sets",
        lambda rng, n, k, m: sets_of_size(rng, n, k // 2, m),
    )
    assert not sample("ops.lemma12").agrees


def test_a_wrong_algorithm_fails(monkeypatch):
    monkeypatch.setattr(Marginals, "top", lambda self, k: list(range(k)))
    outcomes = sample(["ops.corollary3", "ops.corollary4", "ops.theorem6"], scale="1/10").checks
    assert [outcome.agrees for outcome in outcomes] == [False] * 3


def test_a_seed_fixes_a_checks_trials_whatever_runs_beside_it():
    def estimate(ids, seed):
        return sample(ids, seed=seed).checks[-1].estimate

    assert (
        estimate("ops.lemma18", 5)
        == estimate(["ops.lemma17", "ops.lemma18"], 5)
        != estimate("ops.lemma18", 6)
    )


def test_false_alarms_stay_below_the_stated_rate():
    alarms = sum(
        not sample("ops.claim1:cover", seed=s, scale="1/1000", false_alarm="1/2").agrees for s in range(60)
    )
    assert 5 <= alarms <= 36


def test_scale_multiplies_the_trials():
    assert sample("ops.lemma18", scale="2.5").checks[0].trials == 50_000


def test_list_names_the_checks(cli):
    assert cli("sample", "ops.lemma11", "--list").out.split() == [
        "ops.lemma11:estimates",
        "ops.lemma11:large-k",
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["lemma12"], 2, "the nearest is ops.lemma12"),
        (["ops.lemma18.any_deviation"], 2, "has no sampling check or identity"),
        (["--digits", 5], 2, "at least 30"),
        (["--digits", 10**6], 3, "past the limit"),
        (["--seed", -1], 2, "at least 0"),
        (["--scale", 0], 2, "must be positive"),
        (["--scale", "1e9"], 3, "past the limit"),
        (["ops.lemma18", "--scale", "1e-9"], 3, "nothing was tested"),
        (["--false-alarm", 1], 2, "strictly between"),
        (["ops.theorem2", "--bound", "1/2"], 2, "for one check"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, code, message):
    run = cli("sample", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (code, "", 1)
    assert message in run.err
