import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.kernel.certificate import Certificate
from verify.kernel.errors import Rejected
from verify.store import acceptance
from verify.store.checking import check, check_certificate, check_file
from verify.store.writing import dumps, load_heading, save

REFUTED = {"verdict": "refuted", "range": {}, "evidence": {"counterexample": "evaluate"}}


def errors(result):
    return {outcome.id: str(outcome.error) for outcome in result.failures}


def test_prints_the_statement_with_its_range(cli, folder, evaluated):
    run = cli("check", folder(evaluated()))
    assert (run.code, run.err) == (0, "")
    for text in ("grows: checked", "show(n * k >= n)", "n in range(1, 5), k in range(1, n + 1)"):
        assert text in run.out


def test_a_refutation_is_accepted_and_shows_its_counterexample(cli, folder, evaluated):
    path = folder(evaluated("n * k > n", **REFUTED))
    assert "counterexample:  n = 1, k = 1" in cli("check", path).out
    run = cli("check", path, "--json")
    (result,) = run.json["results"]
    assert (run.code, result["verdict"], result["counterexample"]) == (0, "refuted", {"n": "1", "k": "1"})


def test_a_lemma_is_never_printed_as_proved(cli, folder, citing):
    path = folder(citing("helper", kind="lemma"))
    for target in path, path / "helper.json":
        run = cli("check", target)
        assert "0 claims and 1 lemma" in run.out
        assert "proved" not in run.out


@pytest.mark.parametrize("jobs", [1, 2])
def test_axioms_are_inherited_and_a_bad_lemma_brings_down_what_cites_it(folder, citing, jobs):
    false = citing("false", kind="lemma", source="@lemma\ndef false():\n    show(1 == 2)\n")
    base = citing("base", kind="lemma", axioms=["floor_bounds"])
    path = folder(false, base, citing("middle", "false"), citing("top", "middle"), citing("fine", "base"))
    result = check(path, jobs=jobs)
    assert set(errors(result)) == {"false", "middle", "top"}
    assert errors(result)["top"].startswith("it rests on false: ")
    assert check_file(path / "fine.json").axioms == {"floor_bounds"}


def test_each_lemma_is_checked_once(folder, citing, monkeypatch):
    seen, kernel = [], acceptance.check
    monkeypatch.setattr(acceptance, "check", lambda c, *rest: (seen.append(c.id), kernel(c, *rest)))
    path = folder(citing("base", kind="lemma"), citing("a", "base"), citing("b", "a", "base"))
    assert check(path, path / "b.json").ok
    assert sorted(seen) == ["a", "b", "base"]


def test_a_chain_longer_than_the_stack(citing):
    chain = [citing("a0", kind="lemma")] + [citing(f"a{i + 1}", f"a{i}", kind="lemma") for i in range(1100)]
    assert check_certificate(citing("top", "a1100", bundle=chain)).certificate.verdict == "proved"


def test_only_a_proved_claim_can_be_cited(folder, citing, evaluated):
    result = check(folder(evaluated(), citing("top", "grows")))
    assert errors(result) == {"top": "it rests on grows, which is checked, not proved"}


def test_lemmas_come_from_the_bundle_or_the_folder(folder, citing):
    inner = citing("inner", "outer", kind="lemma")
    top = citing("top", "inner", bundle=[inner])
    with pytest.raises(Rejected, match="rests on outer: no such certificate"):
        check_certificate(top)
    assert check_certificate(top, folder(citing("outer", kind="lemma"))).certificate.id == "top"
    with pytest.raises(Rejected, match="an id twice"):
        check_certificate(citing("top", "inner", bundle=[inner, inner]))


def test_a_lemma_of_another_folder_or_bundle_is_not_borrowed(folder, citing):
    lemma = citing("helper", kind="lemma")
    first = folder(citing("a", "helper", bundle=[lemma]), citing("b", "helper"))
    assert set(errors(check(folder(lemma, name="other"), first))) == {"b"}


def test_a_file_under_another_lemmas_name(folder, citing):
    path = folder(citing("top", "helper"))
    save(citing("other", kind="lemma"), path, stem="helper")
    assert "holds other instead" in errors(check(path))["top"]


def test_cycles(folder, citing):
    pair = [citing("a", "b"), citing("b", "a")]
    found = errors(check(folder(*pair, citing("itself", "itself"), citing("above", "a"), citing("apart"))))
    assert set(found) == {"a", "b", "itself", "above"}
    assert all("cycle" in reason for reason in found.values())
    with pytest.raises(Rejected, match="cycle"):
        check_certificate(citing("top", "a", bundle=pair))


@given(st.lists(st.sets(st.integers(0, 5), max_size=2), min_size=5, max_size=5))
def test_accepted_exactly_when_well_founded(cited):
    def lemma(name, numbers, bundle=()):
        lemmas = sorted(f"a{i}" for i in numbers)
        steps = {"unroll": False, "steps": [["lemma", other, {}] for other in lemmas]}
        source = f"@lemma\ndef {name}():\n    show(True)\n"
        return Certificate(
            id=name,
            verdict="lemma",
            source=source,
            lemmas=lemmas,
            evidence={"statement": steps},
            bundle=bundle,
        )

    founded = set()
    for _ in cited:
        founded |= {i for i, numbers in enumerate(cited) if numbers <= founded}
    top = lemma("top", {0}, [lemma(f"a{i}", numbers) for i, numbers in enumerate(cited)])
    if 0 in founded:
        assert check_certificate(top).certificate.id == "top"
    else:
        with pytest.raises(Rejected):
            check_certificate(top)


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b"\xff\xfe\x00", b'{"format": 2}'])
def test_a_damaged_file_hides_no_other(cli, folder, evaluated, damage):
    path = folder(evaluated())
    (path / "bad.json").write_bytes(damage)
    run = cli("check", path)
    assert run.code == 1
    assert "grows: checked" in run.out
    assert run.err.count("\n") == 1
    assert "bad.json" in run.err


def test_checking_nothing_is_no_success(cli, folder, evaluated, tmp_path):
    assert cli("check", folder()).code == 1
    assert cli("check", tmp_path / "absent").code == 1
    assert cli("check", folder(evaluated(), name="full"), folder()).code == 1
    assert cli("check", folder(evaluated()), "--jobs", 0).code == 2


def test_a_limit_has_its_own_exit_code(cli, folder, evaluated):
    assert cli("check", folder(evaluated("9 ** 999999999 >= n"))).code == 3


def test_against(cli, folder, evaluated, citing, tmp_path):
    claims, path = tmp_path / "mine.claim", folder(evaluated())

    def against(text):
        claims.write_text(text)
        run = cli("check", path, "--against", claims)
        return run.code, run.err

    assert against("# spaced otherwise\n" + evaluated("n*k>=n").source) == (0, "")
    code, message = against(evaluated("n * k >= k").source)
    assert (code, "its statement is not that of" in message) == (1, True)
    code, message = against(evaluated().source + citing("second").source)
    assert (code, "second: no certificate settles" in message) == (1, True)
    folder(citing("second", kind="lemma"))
    assert against(evaluated().source + citing("second").source)[0] == 1
    folder(citing("second"))
    code, message = against(evaluated().source)
    assert (code, "has no claim `second`" in message) == (1, True)
    assert against("def f(): return 1")[0] == against("def")[0] == 2


def test_check_loads_no_search(folder, evaluated):
    program = (
        "import sys; from verify.cli.main import main; assert main(['check', sys.argv[1]]) == 0\n"
        "heavy = 'verify.search', 'sympy', 'networkx', 'highspy', 'numpy', 'z3'\n"
        "assert not [name for name in sys.modules if name.startswith(heavy)]"
    )
    subprocess.run([sys.executable, "-c", program, folder(evaluated())], check=True, capture_output=True)


def test_the_heading_of_a_file_in_any_layout(tmp_path, evaluated):
    path, text = tmp_path / "grows.json", dumps(evaluated())
    path.write_text(text)
    assert load_heading(path) == evaluated(evidence={})
    path.write_text(json.dumps(json.loads(text), indent=4))
    assert load_heading(path).range == evaluated().range
    path.write_text(text[:-20])
    with pytest.raises(Rejected):
        load_heading(path)
