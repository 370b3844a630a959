from dataclasses import replace
from pathlib import Path

import pytest

from verify.catalogue.showing import show
from verify.catalogue.updating import verify_all
from verify.kernel.certificate import load
from verify.store.writing import save

pytestmark = pytest.mark.usefixtures("catalogue")
OUT = Path("certificates")


def test_with_no_certificates(cli):
    listing, one = cli("show"), cli("show", "ops.lemma2")
    assert (listing.code, one.code, OUT.exists()) == (0, 0, False)
    assert "(no certificate)" in listing.out
    assert "It fails at 1." in one.out
    assert one.out.count("def square") == 1
    claims = [claim for found in cli("show", "--json").json["statements"] for claim in found["claims"]]
    assert {claim["verdict"] for claim in claims} == {"undecided"}
    assert cli("show", "--check").code == 1


def test_the_list_agrees_with_all_and_says_that_it_checked_nothing(cli):
    checked, listed = cli("all", "--json", "--jobs", 1).json, cli("show", "--json").json
    assert listed["statements"] == checked["statements"]
    assert (checked["checked"], listed["checked"]) == (True, False)
    assert "Nothing was checked" in cli("show").out
    one = cli("show", "ops.lemma2").out
    assert "recorded as refuted" in one and "Nothing was checked" in one
    assert (show().ok, show(check=True).ok) == (False, True)


def test_a_named_statement_is_checked_on_request(cli):
    verify_all()
    assert "ops.lemma2.repair (repair): checked" in cli("show", "ops.lemma2", "--check").out
    save(replace(load(OUT / "ops.lemma2.repair.json"), verdict="proved", range={}), OUT)
    run = cli("show", "ops.lemma2", "--check", "--json")
    assert (run.code, run.json["statements"][0]["claims"][1]["verdict"]) == (1, "undecided")


def test_even_the_list_drops_a_verdict_on_another_statement_or_a_missing_lemma(catalogue):
    verify_all()
    catalogue.edit("ops.lemma2", "n >= 1", "n >= 7")
    (OUT / "library.basics.base.json").unlink()
    assert {found.status for found in show().statements} == {"open"}


def test_one_statement_reads_no_other(cli, catalogue):
    verify_all()
    catalogue.write("ops.lemma1", "not a claim file")
    (OUT / "ops.lemma1.printed.json").write_text("{")
    assert cli("show", "ops.lemma2").code == 0
    assert cli("show").code == 2
