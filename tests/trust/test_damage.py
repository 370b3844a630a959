"""Mutated certificates and garbled files."""

from functools import partial

import pytest

from scripts.trust import fuzzing, mutants
from scripts.trust.trials import tally
from verify.kernel.errors import Rejected
from verify.store.linking import files_in


def test_mutants_of_real_certificates(searched):
    mutator = mutants.Mutator(searched)
    assert mutator.paths == files_in(searched)
    outcomes = tally(mutator, range(300))
    assert all(outcomes[f"{kind.__name__}: rejected"] >= 10 for kind in mutator.kinds)


def test_a_checker_that_accepts_anything_would_be_noticed(searched, monkeypatch):
    monkeypatch.setattr(mutants, "check_steps", lambda *_: None)
    with pytest.raises((AssertionError, Rejected)):
        tally(mutants.Mutator(searched), range(30))


def test_garbled_certificates(searched):
    outcomes = tally(partial(fuzzing.certificate, files_in(searched)), range(500))
    assert outcomes["Rejected"] > 400


def test_garbled_claim_files():
    outcomes = tally(fuzzing.claim_file, range(1000))
    assert min(outcomes["read"], outcomes["SourceError"]) > 100
