import multiprocessing
from dataclasses import replace
from pathlib import Path

import pytest

from verify.catalogue import graph
from verify.catalogue.updating import verify_all
from verify.kernel import routines
from verify.kernel.certificate import load
from verify.search import settle
from verify.store import acceptance
from verify.store.checking import check
from verify.store.writing import save

pytestmark = pytest.mark.usefixtures("catalogue")
OUT = Path("certificates")
EVERY = ["library.basics.base", "ops.lemma1.printed", "ops.lemma2.printed", "ops.lemma2.repair"]


def stored(folder=OUT):
    return {path.stem: path.read_bytes() for path in sorted(folder.iterdir())}


def failures(review):
    return {outcome.id: str(outcome.error) for outcome in review.failures}


def test_from_an_empty_folder(cli):
    run = cli("all", "--json", "--jobs", 1)
    assert (run.code, run.err) == (0, "")
    assert [(found["id"], found["status"]) for found in run.json["statements"]] == [
        ("ops.lemma2", "false"),
        ("ops.lemma1", "holds"),
        ("greedy.timing", "open"),
    ]
    repair, proved, unsettled = (found["claims"][-1] for found in run.json["statements"])
    assert (repair["verdict"], repair["parameters"], repair["range"]) == ("checked", ["n"], {"n": "sizes"})
    assert (proved["axioms"], proved["certificate"]) == (
        ["floor_bounds"],
        str(OUT / "ops.lemma1.printed.json"),
    )
    assert (unsettled["verdict"], unsettled["certificate"]) == ("undecided", None)
    assert list(stored()) == EVERY
    assert check().ok


def test_the_table(cli):
    table = cli("all", "--jobs", 1).out
    assert "ops.lemma2     false   printed refuted, repair checked\n" in table
    assert "3 statements: 1 holds, 1 false, 1 open." in table


@pytest.mark.skipif(
    multiprocessing.get_start_method() != "fork", reason="workers must see the small catalogue"
)
def test_jobs_write_the_same_bytes():
    assert verify_all().ok
    assert verify_all("ops", out="two", jobs=2).ok
    assert stored() == stored(Path("two"))


def test_what_checks_is_kept_and_each_is_checked_once(monkeypatch):
    seen, kernel = [], acceptance.check
    monkeypatch.setattr(acceptance, "check", lambda c, *rest: (seen.append(c.id), kernel(c, *rest)))
    assert verify_all().searched == EVERY
    assert verify_all().searched == []
    assert sorted(seen) == sorted(2 * EVERY)
    assert verify_all(fresh=True).searched == EVERY


@pytest.mark.parametrize(
    ("old", "new", "searched"),
    [
        ("n >= 2", "n > 1", ["ops.lemma2.repair"]),
        ("n * n", "n * n * n", ["ops.lemma2.printed", "ops.lemma2.repair"]),
        ("n=sizes", "n=range(2, 9)", ["ops.lemma2.repair"]),
        ("range(2, 6)", "range(2, 9)", ["ops.lemma2.repair"]),
        ("counterexample(n=1)", "counterexample(n=2 - 1)", ["ops.lemma2.printed"]),
        ("n * n", "n*n  # the same", []),
    ],
)
def test_a_changed_claim_is_searched_again(catalogue, old, new, searched):
    verify_all()
    before = stored()
    catalogue.edit("ops.lemma2", old, new)
    assert sorted(failures(verify_all(search=False))) == searched
    assert stored() == before
    review = verify_all()
    assert (review.ok, review.searched) == (True, searched)


@pytest.mark.parametrize("proof", ["cite()", "check(b=[True]); cite()"])
def test_a_checked_claim_that_gets_a_proof(catalogue, proof):
    text = "@claim\ndef same(b: Bool):\n    show(b or not b)\n    with proof:\n        "
    catalogue.write("library.more", text + "check(b=[True])\n        example(b=True)")
    assert verify_all("library.more").ok
    catalogue.write("library.more", text + proof)
    assert "stale" in failures(verify_all("library.more", search=False))["library.more.same"]


def test_a_damaged_certificate_is_replaced():
    verify_all()
    before = stored()
    (OUT / "library.basics.base.json").write_text("{")
    assert verify_all().searched == ["library.basics.base"]
    assert stored() == before


def test_ids_bring_their_lemmas(cli):
    assert verify_all("OPS.Lemma1").searched == EVERY[:2]
    (statement,) = verify_all("ops.lemma2.repair").statements
    assert (statement.status, len(statement.claims)) == (None, 1)
    assert "accepted" in cli("all", "library.basics").out


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["ops.lema1"], 2, "did you mean `ops.lemma1`"),
        (["ops.lemma2.repai"], 2, "did you mean `ops.lemma2.repair`"),
        (["--jobs", 0], 2, "at least 1"),
        (["--out", "package/ops/lemma1.claim"], 2, "not a folder"),
        (["greedy.timing"], 3, "nothing was checked"),
    ],
)
def test_bad_usage(cli, arguments, code, message):
    run = cli("all", *arguments)
    assert (run.code, run.err.count("\n")) == (code, 1)
    assert message in run.err


def test_a_failed_search_is_named_and_the_run_goes_on(cli, catalogue):
    catalogue.edit("ops.lemma2", "counterexample(n=1)", "counterexample(n=2)")
    run = cli("all", "--jobs", 1)
    assert run.code == 3
    assert run.err.startswith("verify: ops.lemma2.printed: the counterexample")
    assert "printed FAILED, repair checked" in run.out
    assert len(stored()) == 3


def test_a_crash_in_the_search_costs_one_claim(monkeypatch):
    working = settle.settle
    monkeypatch.setattr(
        settle, "settle", lambda entry, **_: 1 / 0 if entry.name == "repair" else working(entry)
    )
    assert list(failures(verify_all())) == ["ops.lemma2.repair"]


def test_a_failed_lemma_takes_the_status_away(catalogue):
    catalogue.edit("library.basics", "== 2", "== 3")
    review = verify_all("ops.lemma1")
    assert (review.exit_code, review.statements[0].status) == (1, "open")
    assert failures(review)["ops.lemma1.printed"].startswith("it rests on library.basics.base")
    assert "library.basics.base" not in stored()


def test_a_cycle_fails_and_its_mending_is_noticed(catalogue):
    verify_all()
    catalogue.edit("library.basics", "floor_bounds", "ops.lemma1.printed")
    found = failures(verify_all(fresh=True))
    assert sorted(found) == EVERY[:2]
    assert all("cycle" in reason for reason in found.values())
    catalogue.edit("ops.lemma1", '"library.basics.base"', "")
    assert verify_all().ok


def test_only_a_full_run_removes_and_only_what_is_ours(catalogue):
    verify_all()
    certificate = load(OUT / "ops.lemma2.repair.json")
    save(replace(certificate, id="repair"), OUT)
    save(certificate, OUT, stem="ops.lemma2.my_copy")
    (OUT / "ops.my.notes.json").write_text("{}")
    catalogue.edit("ops.lemma2", "def repair", "def mended")
    assert verify_all("ops").removed == []
    assert list(failures(verify_all(search=False))) == ["ops.lemma2.repair"]
    assert verify_all().removed == ["ops.lemma2.repair"]
    assert {"repair", "ops.lemma2.my_copy", "ops.my.notes"} < set(stored())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sizes =", "sizes", "lemma2.claim:3"),
        ('role="repair"', 'role="fix"', "`role` must be"),
        ("finding=", "findings=", "`findings` is not one of"),
        (', section="2"', "", "are needed"),
    ],
)
def test_a_broken_file_loses_no_certificate(catalogue, old, new, message):
    verify_all()
    catalogue.edit("ops.lemma2", old, new)
    review = verify_all()
    assert (review.exit_code, len(review.statements), list(stored())) == (2, 2, EVERY)
    assert message in failures(review)["ops.lemma2"]


@pytest.mark.parametrize(
    ("old", "new"), [("n * n", "n * n + 1"), ("n >= 2", "n == 2"), ("range(2, 6)", "range(2, 3)")]
)
def test_a_catalogue_id_binds_to_the_packaged_claim(old, new):
    verify_all()
    certificate = load(OUT / "ops.lemma2.repair.json")
    altered = replace(certificate, source=certificate.source.replace(old, new))
    assert check(save(replace(altered, id="repair"), OUT)).ok
    assert check(save(altered, OUT)).exit_code == 1
    assert check(save(replace(certificate, id="ops.lemma3.repair"), OUT)).exit_code == 1


def test_a_catalogue_certificate_is_shown_with_the_packaged_text(cli):
    verify_all()
    certificate = load(OUT / "ops.lemma2.repair.json")
    path = save(replace(certificate, source=certificate.source.replace("> n)", "> n)  # for all n")), OUT)
    for options in [], ["--json"]:
        run = cli("check", path, *options)
        assert (run.code, "square(n) > n" in run.out, "for all n" in run.out) == (0, True, False)


def test_no_routine_supports_proved(monkeypatch):
    monkeypatch.setattr(routines, "import_module", lambda _: type("Routine", (), {"stand_ins": dict}))
    verify_all()
    save(replace(load(OUT / "library.basics.base.json"), trusted_routines=["zeta"]), OUT)
    assert "trusted routine" in failures(check())["ops.lemma1.printed"]


def test_the_graph():
    review = verify_all()
    dependencies = graph.dependency_graph(outcome.accepted for outcome in review.outcomes.values())
    assert list(dependencies.edges) == [tuple(EVERY[:2])]
    assert graph.inherited_axioms(dependencies, "ops.lemma1.printed") == {"floor_bounds"}
    order = graph.order_of_work(dependencies)
    assert order.index(EVERY[0]) < order.index(EVERY[1])
    assert graph.cycles(dependencies) == {}
