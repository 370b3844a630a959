import pytest

from verify.store.comparing import diff


@pytest.fixture
def changes(folder):
    def compare(old, new):
        result = diff(folder(*old, name="old"), folder(*new, name="new"))
        return [change.kind for change in result.regressions], [change.kind for change in result.improvements]

    return compare


def test_wording_and_names_are_no_change(changes, evaluated):
    source = (
        "def times(a: Int, b: Int):\n    return a * b\n\n"
        '@claim\ndef grows(m: Int, j: Int):\n    """New words."""\n'
        "    assume(m>=1, j>=1)\n    show(times(m, j) / m >= 1)\n"
    )
    new = evaluated(
        source=source, range={"m": "[1, 2, 3, 4]", "j": "range(1, 1 + m)"}, values={"m": "2", "j": "1"}
    )
    old = evaluated("product(n, k) / n >= 1", "def product(x: Int, y: Int):\n    return x * y\n")
    assert changes([old], [new]) == ([], [])


def test_a_changed_definition_changes_the_statement(changes, evaluated):
    old, new = (evaluated("n * k >= least", f"least = {least}\n") for least in (1, 0))
    assert changes([old], [new]) == (["statement changed"], [])


@pytest.mark.parametrize(
    ("n", "k", "expected"),
    [
        ("range(1, 4)", "range(1, n + 1)", (["verdict weakened"], [])),
        ("range(1, 9)", "[1]", (["verdict weakened"], [])),
        ("[1, 2, 3, 5]", "range(1, n + 1)", (["verdict weakened"], [])),
        ("range(1, 5)", "range(1, 5)", ([], ["verdict strengthened"])),
    ],
)
def test_ranges_are_compared_case_by_case(changes, evaluated, n, k, expected):
    assert changes([evaluated()], [evaluated(range={"n": n, "k": k})]) == expected


def test_proved_against_checked(changes, evaluated):
    steps = {"statement": {"unroll": False, "steps": []}, "instance": "evaluate"}
    proved, checked = evaluated("n == n", verdict="proved", range={}, evidence=steps), evaluated("n == n")
    assert changes([proved], [checked]) == (["verdict weakened"], [])
    assert changes([checked], [proved]) == ([], ["verdict strengthened"])


def test_a_checked_claim_that_falls(changes, evaluated):
    fallen = {"verdict": "refuted", "range": {}, "evidence": {"counterexample": "evaluate"}}
    new = evaluated("n < 9", values={"n": "9", "k": "1"}, **fallen)
    assert changes([evaluated("n < 9")], [new]) == (["verdict changed"], [])


def test_a_new_verdict_is_not_taken_at_its_word(changes, evaluated):
    assert changes([evaluated()], [evaluated(verdict="proved", range={})]) == (["rejected"], [])


def test_an_axiom_added_through_a_lemma(changes, citing):
    new = [citing("top", "helper"), citing("helper", kind="lemma", axioms=["floor_bounds"])]
    assert changes([citing("top")], new) == (["axiom added"], [])


def test_lemmas_may_come_and_go_but_claims_may_not(changes, citing):
    old = [citing("top", "helper"), citing("helper", kind="lemma"), citing("gone"), citing("demoted")]
    new = [citing("top"), citing("demoted", kind="lemma"), citing("extra")]
    assert changes(old, new) == (["claim lost", "claim lost"], ["claim added"])


def test_the_command(cli, folder, citing, tmp_path):
    old, empty = folder(citing("top"), name="old"), folder(name="empty")
    assert cli("diff", old, old).code == 0
    run = cli("diff", old, empty, "--json")
    assert (run.code, run.json["regressions"][0]["kind"]) == (1, "claim lost")
    assert cli("diff", empty, old).code == cli("diff", old, tmp_path / "absent").code == 2
    (empty / "top.json").write_text("{")
    assert "old unreadable" in cli("diff", empty, old).out
