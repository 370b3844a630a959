"""The second opinion: real proofs are confirmed, and neither a corrupted export nor a faulty kernel is."""

import json
import re
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from verify.catalogue.updating import verify_all
from verify.claimfiles.loading import ClaimFile
from verify.export.smtlib.opinion import confirm_script, second_opinion, smtlib
from verify.kernel import calls, deduction, normalize, polynomials, rules
from verify.kernel.certificate import Certificate, load
from verify.kernel.notation import FALSE, TRUE, and_, implies, not_
from verify.kernel.terms import make, num
from verify.search.settle import settle
from verify.store.checking import check
from verify.store.writing import save

pytest.importorskip("z3")

SCRIPT = Path(__file__).parents[2] / "scripts" / "second_opinion.py"
PROOF = "ops.lemma14.repair"


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    assert verify_all(PROOF, out=folder).ok
    return folder


@pytest.fixture(scope="module")
def exported(catalogue):
    return smtlib(catalogue / f"{PROOF}.json")


@pytest.fixture
def script(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), *map(str, arguments)])
        monkeypatch.setattr("gc.set_threshold", lambda *_: None)
        return runpy.run_path(str(SCRIPT))["main"](), *capsys.readouterr()

    return run


def lemma(folder, parameters, show, *steps, name="planted"):
    """A lemma with these steps, in a file."""
    source = f"@lemma\ndef {name}({parameters}):\n    show({show})\n"
    evidence = {"statement": {"unroll": False, "steps": list(steps)}}
    save(Certificate(id=name, verdict="lemma", source=source, evidence=evidence), folder)
    return folder / f"{name}.json"


def test_a_proof_and_its_lemmas_are_confirmed_and_every_step_is_counted(catalogue, script, tmp_path):
    code, out, _ = script(catalogue, "--summary", tmp_path / "summary.json")
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert code == 0 and summary["ok"] and "0 failed" in out
    certificates = [load(path) for path in catalogue.glob("*.json")]
    assert set(summary["certificates"]) == {certificate.id for certificate in certificates}
    deductions = [x for c in certificates for x in c.evidence.values() if x != "evaluate"]
    counts = summary["confirmed"] | summary["outside"]
    assert counts["deduction closed"] == len(deductions)
    assert sum(count for kind, count in counts.items() if kind.endswith((" step", " cited"))) == sum(
        len(found["steps"]) for found in deductions
    )
    assert all(counts[f"{rule} step"] for rule in ("instantiate", "obtain", "arith", "propositional"))


def test_the_command_writes_a_script_that_stands_alone(cli, catalogue, script, tmp_path):
    run = cli("export", catalogue / f"{PROOF}.json", "--format", "smtlib")
    assert run.code == 0 and re.search(r"taken as given:\n(;.*\n)*; +\d+ lemma cited", run.out)
    (tmp_path / "proof.smt2").write_text(run.out)
    assert script(tmp_path / "proof.smt2")[0] == 0
    (tmp_path / "proof.smt2").write_text(run.out[: run.out.rindex("(push 1)")])
    code, _, err = script(tmp_path / "proof.smt2")
    assert code == 1 and "answers to" in err


@pytest.mark.parametrize(
    ("query", "old", "new"),
    [
        (": arith", r"\(assert \(not \(not", "(assert (and true (not"),
        ("rewrite: polynomial (add)", r"\(\+ ", "(+ 1 "),
        ("rewrite: connectives (and)", r"\(not \(= ", "(not (distinct "),
        ("rewrite: function call", r"\(body t\d+", "(body t0"),
        (": instantiate", r"\(assert \(offered .*", ""),
        (": obtain", r"\(=> \(fine", "(or (fine"),
        ("leads to False", r".*; step 0: goal", ""),
        ("leads to False", r".*; step \d+: lemma", ""),
        (": arith", r"\(assert", "(asert"),
    ],
)
def test_a_corrupted_export_is_rejected(exported, query, old, new):
    start = exported.index(query, exported.index("(set-logic"))
    corrupted = exported[:start] + re.sub(old, new, exported[start:], count=1)
    assert corrupted != exported and confirm_script(corrupted)


def test_no_query_is_unsat_for_want_of_consistent_premises(exported):
    *_, closing = queries = exported.split("(push 1)\n")
    emptied = [re.sub(r"\(assert \(not .*\n\(check-sat\)", "(check-sat)", query) for query in queries[:-1]]
    text = "(push 1)\n".join([*emptied, re.sub(r".*; step 0: goal", "", closing)])
    assert len(confirm_script(text)) >= len(queries) - 2  # the sign rules' assertion takes several lines


X = ["var", 0, "Int"]
SELF = ["all", ["lam", "Int", ["le", ["num", "0"], X]]]
SELF_TEXT = "all(0 <= x for x in Int)"
A_WITNESS = ["witness", SELF, 0]


def _spelt_without_second_part(monkeypatch):
    membership = normalize.membership

    def wrong(x, members):
        return make("in", x, members.args[0]) if members.op == "diff" else membership(x, members)

    monkeypatch.setattr(normalize, "membership", wrong)


FAULTS = {
    "a product loses a factor": (
        lambda patch: patch.setattr(
            polynomials, "product", lambda first, second: first if any(first) else second
        ),
        "polynomial",
        ("p: Real, q: Real", "(p + 11) * (q + 13) == p + 11"),
    ),
    "a comparison looks only at the constant": (
        lambda patch: patch.setattr(normalize, "nonnegative", lambda p: TRUE if p.get((), 0) > 0 else FALSE),
        "polynomial",
        ("p: Real", "0 <= p + 17"),
    ),
    "a difference is read as its first part": (
        _spelt_without_second_part,
        "membership",
        ("x: Int, A: Set, B: Set", "implies(x in A, x in A - B)"),
    ),
    "a call ignores its argument": (
        lambda patch: patch.setattr(calls, "substitute", lambda body, _: num(0)),
        "function call",
        ("p: Int", "(lambda y: y)(p) == 0"),
    ),
    "a factor that varies moves out of a sum": (
        lambda patch: patch.setattr(normalize, "uses_variable", lambda _: False),
        "leads to False",
        ("A: Set", "sum(x for x in A) == 0"),
    ),
    "an instance is taken for the whole": (
        lambda patch: patch.setattr(rules, "instantiate", lambda a, *t: implies(rules.instance(a, t)[1], a)),
        "instantiate",
        ("", SELF_TEXT, ["instantiate", SELF, ["num", "1"]]),
    ),
    "a witness is taken to satisfy the formula": (
        lambda patch: patch.setattr(rules, "obtain", lambda a, _: and_(a)),
        "obtain",
        ("", SELF_TEXT, ["obtain", SELF, 1]),
    ),
    "any combination is absurd": (
        lambda patch: patch.setattr(rules, "arith", lambda _, products, __: not_(and_(*products[0][1]))),
        "arith",
        (
            "",
            SELF_TEXT,
            ["obtain", SELF, 1],
            ["arith", [["1", ["not", ["le", ["num", "0"], A_WITNESS]]]], []],
        ),
    ),
    "a clause loses a part that is no fact": (
        lambda patch: patch.setattr(deduction.Deduction, "_resolve", lambda *_: FALSE),
        "leads to False",
        ("", SELF_TEXT, ["resolve", SELF]),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_rule_that_proves_a_false_lemma_is_the_one_blamed(fault, monkeypatch, tmp_path):
    plant, blamed, planted = FAULTS[fault]
    path = lemma(tmp_path, *planted)
    assert not check(path).ok
    polynomials.from_term.cache_clear()
    plant(monkeypatch)
    # Spare the steps from what the faulty rule adds to the contradiction: the solver takes them itself.
    monkeypatch.setattr(deduction.Deduction, "holds", lambda *_: True)
    try:
        (opinion,) = second_opinion(path).opinions
    finally:
        polynomials.from_term.cache_clear()
    assert not opinion.confirmed and opinion.failures
    assert all(re.search(rf"{blamed}.*: (sat|unknown)$", failure) for failure in opinion.failures)


@pytest.mark.parametrize(
    "show",
    [
        "all(x in A | B for x in A & B)",
        "all(x in A for x in A - B if x > 3)",
        "all(S <= A for S in subsets(A, 2))",
        "all(any(y == 2 * x for x in A) for y in {2 * x for x in A})",
        "all(len(s) == 2 for s in tuples(A, 2))",
        "all(any(y in S for S in subsets(A)) for y in {x for S in subsets(A) for x in S})",
        "implies(r in range(5), any(r == i for i in range(5)))",
        "implies([r, 1] == [1, r], r == 1)",
        "implies(r > 0, 1 / (2 * r) == (1 / r) / 2 and r ** -2 == (1 / r) ** 2)",
        "(A if r > 0 else A) | set() | (B & set()) == A",
        "sum(r * x for x in {len(A)}) == r * len(A)",
        "all(sum(y * x + r for x in A) == y * sum(x for x in A) + r * len(A) for y in B)",
    ],
)
def test_the_normal_form_of_each_operation_is_confirmed(show, tmp_path):
    text = f"@lemma\ndef planted(A: Set, B: Set, r: Real):\n    show({show})\n"
    save(settle(ClaimFile(text, "planted.claim").entries["planted"]), tmp_path)
    assert [opinion.failures for opinion in second_opinion(tmp_path).opinions] == [[]]


def test_a_grounded_proof_is_confirmed_and_users_names_stay_out(tmp_path):
    text = (
        '@claim\ndef größe(exit: SetFunction):\n    """)(exit)\n    (assert false)"""\n    N = ground(3)\n'
        "    assume(normalized(exit), submodular(exit, N))\n"
        "    show(all(exit(S) <= sum(exit({e}) for e in S) for S in subsets(N)))\n"
    )
    save(settle(ClaimFile(text, "mine.claim").entries["größe"]), tmp_path)
    script = smtlib(tmp_path / "größe.json")
    assert script.isascii() and "exit" not in script and "(assert false)" not in script
    assert confirm_script(script) == [] and "evaluated term" in script


def test_what_cannot_be_replayed_is_a_failure(catalogue, script, tmp_path, cli):
    assert script(tmp_path)[0] == 1
    path = lemma(tmp_path, "", SELF_TEXT)
    assert "without a contradiction" in script(path)[2]
    assert cli("export", path, "--format", "smtlib").code == 1
    assert cli("export", tmp_path, "--format", "smtlib").code == 2
    save(replace(load(path), lemmas=["planted"]), tmp_path)
    assert "cycle" in script(path)[2]
    save(load(catalogue / f"{PROOF}.json"), tmp_path)
    assert "no such certificate" in script(tmp_path / f"{PROOF}.json")[2]
