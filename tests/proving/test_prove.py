"""`verify prove` as a user meets it: output, exit codes, certificates and bad input."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from flint import fmpq

from verify.kernel import polynomials as poly
from verify.kernel import rules
from verify.proving.guessing import closed_form
from verify.proving.settling import prove

EXAMPLES = Path(__file__).parents[2] / "examples"
HEAD = "@claim\ndef it(f: SetFunction):\n    N = ground(3)\n"


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.claim").write_text(text, encoding="utf-8")
        return tmp_path / "mine.claim"

    return write


def test_a_proof_names_its_inequalities_and_what_it_did_not_need(cli, written):
    body = "    assume(normalized(f), monotone(f, N), submodular(f, N))\n"
    body += "    show(f({0, 1}) <= f({0}) + f({1}))\n"
    run = cli("prove", written(HEAD + body))
    assert (run.code, run.out.splitlines()) == (
        0,
        [
            "it: proved",
            "  this weighted sum is absurd:",
            "    1 × [normalized(f)]        0 <= f(set())",
            "    1 × [submodular(f, N)]     f(set()) + f({0, 1}) <= f({0}) + f({1})",
            "    1 × [the conclusion fails] f({0}) + f({1}) < f({0, 1})",
            "  not needed: monotone(f, N)",
        ],
    )


@pytest.mark.parametrize("name", ["greedy_any_curvature", "information_distance", "vacuous_monotone_cut"])
def test_the_sums_that_are_shown_add_up(name):
    (result,) = prove(EXAMPLES / f"{name}.claim")
    assert result.derivation.sums
    for case in result.derivation.sums:
        rows = [
            poly.product(poly.from_term(s.weight), rules.inequality(s.inequality)[0]) for s in case.summands
        ]
        assert not any(poly.total(rows))


def test_an_assumption_that_is_called_unneeded_can_be_dropped():
    assumptions = ["X <= N", "normalized(f)", "nonnegative(f, N)", "symmetric(f, N)", "submodular(f, N)"]

    def settled(kept):
        head = HEAD.replace("SetFunction", "SetFunction, X: Set")
        return prove(f"{head}    assume({', '.join(kept)})\n    show(f(X) >= f(set()))\n")[0]

    unused = settled(assumptions).derivation.unused
    assert unused
    assert settled([text for text in assumptions if text not in unused]).verdict == "proved"


def test_a_counterexample_shows_the_violated_instance_and_both_sides(cli):
    run = cli("prove", EXAMPLES / "min_of_two.claim", "--json")
    (result,) = run.json["results"]
    assert (run.code, result["verdict"], set(result["counterexample"])) == (1, "refuted", {"f", "g"})
    assert set(result["violation"]["at"]) == {"S", "i", "j"}
    (left, larger), (_, smaller) = result["violation"]["sides"]
    assert left == "min(f(S | {i, j}), g(S | {i, j})) + min(f(S), g(S))"
    assert (larger, smaller) == ("1", "0")


def test_a_counterexample_has_the_smallest_ground_set():
    assert prove(EXAMPLES / "conditioning_lowers_information.claim")[0].counterexample["n"] == "3"


def test_vacuous_names_the_conflict(cli):
    run = cli("prove", EXAMPLES / "vacuous_monotone_cut.claim", "--json")
    conflict = ["normalized(f)", "monotone(f, N)", "symmetric(f, N)", "any(f({e}) > 0 for e in N)"]
    assert (run.code, run.json["results"][0]["conflicting_assumptions"]) == (1, conflict)


def test_warnings():
    two = HEAD.replace("f: SetFunction", "f: SetFunction, g: SetFunction, h: SetFunction")
    assume = "normalized(f), monotone(f, N), symmetric(f, N), symmetric(g, N)"
    (zero,) = prove(f"{two}    assume({assume})\n    show(f(N) <= 0)\n")[0].warnings
    assert "only the zero function for f" in zero
    (outside,) = prove(f"{HEAD}    assume(nonnegative(f, N))\n    show(f({{3}}) >= 0)\n")[0].warnings
    assert outside == "the conclusion uses f({3}), but f is constrained only inside {0, 1, 2}"


def test_ranges_give_a_table_a_guess_and_certificates(cli, tmp_path):
    run = cli(
        "prove",
        EXAMPLES / "random_set.claim",
        "--set",
        "k=1..n",
        "--set",
        "n=2..4",
        "--out",
        tmp_path,
        "--json",
    )
    table = {
        (int(r["values"]["n"]), int(r["values"]["k"])): (r["verdict"], r["best"]) for r in run.json["results"]
    }
    assert table == {
        (n, k): ("checked", str(fmpq(1, -(-n // k)))) for n in (2, 3, 4) for k in range(1, n + 1)
    }
    assert (run.code, run.json["guesses"]) == (0, {"random_set": "1/ceil(n/k)"})
    assert sorted(tmp_path.iterdir()) == sorted(Path(r["certificate"]) for r in run.json["results"])
    assert cli("check", tmp_path).code == 0


def test_a_claim_is_vacuous_only_if_every_case_is():
    def verdicts(k):
        return [r.verdict for r in prove(EXAMPLES / "random_set.claim", values={"n": 2, "k": k})]

    assert verdicts(range(2, 5)) == ["checked"]
    assert verdicts([3, 4]) == ["vacuous", "vacuous"]


@pytest.mark.parametrize(
    ("formula", "guess"),
    [
        (lambda k: 1 - (1 - 1 / k) ** int(k.p), "1 - (1 - 1/k)**k"),
        (lambda k: (3 * k + 7) / (5 * k + 11), "(3*k + 7)/(5*k + 11)"),
        (lambda k: fmpq([13, 71, 29, 101, 7, 53][int(k.p) - 1], 103), None),
    ],
)
def test_guesses(formula, guess):
    ks = [fmpq(k) for k in range(1, 7)]
    assert closed_form([{"k": k} for k in ks], list(map(formula, ks))) == guess


def test_a_certificate_with_lemmas_checks_alone(cli, written, tmp_path):
    own = written(
        "from library.setfunctions import *\n\n"
        "@lemma\ndef above(f: SetFunction, N: Set, A: Set):\n    assume(monotone(f, N), A <= N)\n"
        "    show(f(A) <= f(N))\n    with proof:\n        monotone_le(f, N, A, N)\n\n"
        "@claim\ndef hinted(f: SetFunction, N: Set):\n    assume(monotone(f, N))\n"
        "    show(f(set()) <= f(N))\n    with proof:\n        above(f, N, set())\n"
    )
    assert cli("prove", own, "--out", tmp_path / "out").code == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["hinted.json"]
    assert cli("check", tmp_path / "out", "--against", own).code == 0


def test_certificates_are_the_same_in_every_process(tmp_path):
    for seed in "12":
        command = [
            sys.executable,
            "-m",
            "verify",
            "prove",
            EXAMPLES / "information_distance.claim",
            "--out",
            tmp_path / seed,
        ]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()} for seed in "12")
    assert len(first) == 1
    assert first == second


def test_explaining_a_certificate_loads_no_solver():
    script = "import sys, verify.proving.derivation, verify.proving.wording; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"highspy", "numpy", "sympy"} & set(loaded.split())


def test_limits_give_undecided(cli, written):
    run = cli("prove", EXAMPLES / "double_greedy.claim", "--timeout", "0.001")
    assert (run.code, "raise --timeout" in run.out) == (3, True)
    run = cli(
        "prove", written(HEAD.replace("3", "60") + "    assume(monotone(f, N))\n    show(f(N) >= f(set()))\n")
    )
    assert (run.code, "past the limit" in run.out) == (3, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--claim", "random_sat"], "did you mean `random_set`?"),
        (["--set", "m=3"], "no claim has a parameter `m`"),
        (["--set", "N=3"], "fixed inside the claim"),
        (["--set", "n"], "--set takes NAME=VALUES"),
        (["--set", "n=2", "--set", "n=3"], "set twice"),
        (["--set", "n=1/2"], "(n: Int)"),
        (["--set", "n=2.."], "cannot set"),
        (["--set", "n=5..2"], "no case"),
        (["--set", "c=1"], "which is `Best`"),
        (["--set", "n=2-4"], "n=2..4"),
        (["--set", "n=2:4"], "n=2..4"),
        (["--timeout", "nan"], "positive number"),
    ],
)
def test_bad_options(cli, options, message):
    run = cli("prove", EXAMPLES / "random_set.claim", *options)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


def test_bad_files(cli, written, tmp_path):
    run = cli("prove", written(HEAD + "    assume(submodualr(f, N))\n    show(True)\n"))
    assert run.code == 2
    assert run.err.endswith("mine.claim:4:12: unknown name `submodualr`; did you mean `submodular`?\n")
    assert "holds no `@claim`" in cli("prove", written("x = 1\n")).err
    assert cli("prove", tmp_path / "absent.claim").code == 2


def test_results_in_python_and_in_a_notebook():
    holds, fails = (prove(f"{HEAD}    show(f(N) {relation} f(N))\n") for relation in ("<=", "<"))
    assert (bool(holds), bool(fails), bool(holds[0]), bool(fails[0])) == (True, False, True, False)
    assert repr(fails).startswith("it: refuted")
    assert "f(N) &gt; f(N)" in fails._repr_html_()


@pytest.mark.parametrize(
    "lines",
    [
        ["assume(x >= 1 or y >= 1, x >= 1)", "show(x >= 0)"],
        ["assume(x >= 0, y >= 1)", "show(sqrt(x) + y >= sqrt(x))"],
        [
            "assume(implies(n == 1, x >= 1), implies(n == 2, x >= 1))",
            "show(x >= 0)",
            "with proof: check(n={1, 2})",
        ],
    ],
    ids=["also an alternative", "keeps a value defined", "another case's fact"],
)
def test_a_needed_assumption_is_not_called_unneeded(lines):
    (result,) = prove("\n    ".join(["@claim\ndef it(n: Int, x: Real, y: Real):", *lines]))
    assert result.holds and set(result.derivation.unused) <= {"x >= 1 or y >= 1"}
