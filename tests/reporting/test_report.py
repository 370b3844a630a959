import re
import shutil
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest

from scripts.draw_theorem1 import picture
from verify.reporting import routes
from verify.reporting.contents import gather
from verify.reporting.prose import prose
from verify.reporting.site import report


def words(path):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8"))).split())


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def certificates(small_paper, tmp_path):
    return shutil.copytree(small_paper, tmp_path / "certificates")


def test_the_first_screen(built):
    text = words(built / "report/index.html").partition("False as printed")[0]
    for said in (
        "this version of each text",
        "✓ 1 holds Δ 1 corrected ✗ 1 false ? 1 open",
        "✓ 4 proved ◐ 1 checked ✗ 1 refuted ? 1 undecided",
        "FalseLemma 9 CorrectedLemma 2 Not provedLemma 14",
        "is proved for 1 statement.",
        "What is guaranteed",
        "What is assumed",
    ):
        assert said in text


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ("ops.lemma9", ["The claim above is false", "Counterexamplen=1", "square(n) is 1", "square(n):=n⋅n"]),
        ("ops.theorem1", ["Left outRunning time.", "untrusted guidance", "rescue(x)", "ops.hashing.rescue"]),
        ("ops.lemma14", ["Nothing is established: nobody has tried", "Rangen∈{0,…,6}", "1/100 of the usual"]),
        ("lemma-ops.hashing.rescue", ["no verdict on a claim", "Used byops.theorem1.printed"]),
    ],
)
def test_a_page_says_what_was_established(built, page, said):
    text = words(built / f"report/pages/{page}.html")
    assert [phrase for phrase in said if phrase not in text] == []


@pytest.mark.parametrize("name", ["report", "own-report"])
def test_every_link_leads_somewhere_inside(built, name):
    for page in (built / name).rglob("*.html"):
        for link in re.findall(r'<\w+ [^>]*?(?:href|src)="([^"]*)"', page.read_text(encoding="utf-8")):
            file, _, anchor = link.partition("#")
            target = (page.parent / file if file else page).read_text(encoding="utf-8")
            assert not anchor or f'id="{anchor}"' in target, (page, link)


def test_the_printed_route_is_broken_and_the_certified_one_whole(small_paper):
    contents = gather(small_paper)
    both = routes.two_routes(contents, "ops.theorem1")
    assert both.printed.edges == {
        ("ops.lemma9", "ops.lemma2"): "broken",
        ("ops.lemma2", "ops.theorem1"): "broken",
    }
    assert both.certified.edges == {("ops.hashing", "ops.theorem1"): "certified"}
    texts = list(ElementTree.fromstring(picture(contents)).itertext())
    assert {"rests on Lemma 9, refuted here", "threshold hashing"} <= set(texts)


def test_no_certified_edge_leaves_a_false_statement(small_paper):
    contents = gather(small_paper)
    whole = routes.paper_graph(contents, contents.statements.values())
    for drawing in whole, routes.two_routes(contents, "ops.lemma2").certified:
        sources = [drawing.nodes[a] for (a, _), kind in drawing.edges.items() if kind == "certified"]
        assert [(node.title, node.state) for node in sources] == [("Lemma 9", "proved")]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("ops.lemma9.printed", '"n":"1"', '"n":"2"'),
        ("ops.lemma9.printed", '"refuted"', '"proved"'),
        ("ops.hashing.rescue", "x >= 1", "x >= 0"),
        ("ops.theorem1.wider", "{", ""),
        ("ops.theorem1.wider", None, None),
        ("ops.hashing.rescue", None, None),
    ],
)
def test_it_refuses_what_does_not_check(cli, certificates, tmp_path, name, old, new):
    path = certificates / f"{name}.json"
    if old:
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    else:
        path.unlink()
    run = cli("report", certificates, "--out", tmp_path / "out")
    assert (run.code, run.out, run.err.count("\n")) == (1, "", 1)
    assert name in run.err
    assert not (tmp_path / "out").exists()


def test_nothing_checked_is_no_report(cli, tmp_path):
    for folder in tmp_path, tmp_path / "absent":
        assert cli("report", folder, "--out", tmp_path / "out").code == 1
    assert not (tmp_path / "out").exists()


def test_part_of_a_paper_is_called_a_part(cli, certificates, tmp_path):
    (certificates / "ops.theorem1.wider.json").unlink()
    run = cli("report", certificates, "--out", tmp_path / "out", "--only", "ops.lemma2", "--json")
    assert (run.code, run.json["statements"], run.json["claims"]) == (0, 1, 1)
    assert "Only 1 statement of" in words(tmp_path / "out/index.html")


def test_a_failed_cross_check_is_shown_and_moves_no_verdict(cli, small_paper, tmp_path, monkeypatch):
    from verify.sampling.checks import runner

    real = runner.sample
    monkeypatch.setattr(runner, "sample", lambda _, scale: real("ops.lemma14", scale=scale, bound="9/10"))
    run = cli("report", small_paper, "--out", tmp_path)
    assert run.code == 1 and "ops.lemma14" in run.err
    text = words(tmp_path / "index.html")
    assert "a cross-check disagrees" in text and "✓ 4 proved ◐ 1 checked ✗ 1 refuted" in text


def test_a_users_report(built):
    assert "✓ 1 proved ✗ 1 refuted" in words(built / "own-report/index.html")
    assert "model-written" not in words(built / "own-report/index.html")
    text = words(built / "own-report/pages/claim-pair.html")
    assert "{{ 7 * 7 }} a^2" in text
    in_order = text.replace("f({1})+f({0})", "f({0})+f({1})").replace("f(∅)+f({0,1})", "f({0,1})+f(∅)")
    assert "1 ×[f({0,1})+f(∅)≤f({0})+f({1})]submodular(f, ground(2))" in in_order
    assert "Counterexamplex=1" in words(built / "own-report/pages/claim-Pair-2.html")


def test_a_rebuild_is_the_same_and_spares_other_files(built, tmp_path):
    out = shutil.copytree(built / "report", tmp_path / "out")
    (out / "pages/notes.html").write_text("mine")
    report(built / "own", out=out)
    (out / "pages/notes.html").unlink()
    assert files(out) == files(built / "own-report")


@pytest.mark.parametrize("name", ["index.html", "pages/trust.html"])
def test_it_replaces_no_file_of_the_users(cli, built, tmp_path, name):
    (tmp_path / "pages").mkdir()
    (tmp_path / name).write_text("mine")
    assert cli("report", built / "own", "--out", tmp_path).code == 2
    assert list(files(tmp_path).values()) == [b"mine"]


@pytest.mark.parametrize("option", [("--scale", "-1"), ("--scale", "many"), ("--only", "ops.nothing")])
def test_bad_options(cli, built, tmp_path, option):
    run = cli("report", built / "own", "--out", tmp_path, *option)
    assert (run.code, run.err.count("\n")) == (2, 1)


def test_a_second_opinion_is_reported_either_way(cli, built, tmp_path, monkeypatch):
    pytest.importorskip("z3")
    from verify.reporting import confirmation

    assert "Second solver" not in words(built / "own-report/index.html")
    command = "report", built / "own", "--out", tmp_path, "--second-opinion", "--jobs", 1
    assert cli(*command).code == 0
    assert re.search(r"z3 \S+ confirmed [1-9]\d* inferences of", words(tmp_path / "pages/claim-pair.html"))

    answer = confirmation.second_opinion(built / "own")
    doubts = [replace(opinion, failures=["sat"]) for opinion in answer.opinions]
    monkeypatch.setattr(confirmation, "second_opinion", lambda *_, jobs: replace(answer, opinions=doubts))
    assert cli(*command).code == 1
    assert "2 certificates not confirmed" in words(tmp_path / "index.html")


def test_prose():
    assert prose("n^(1/4 − ε) < C_{1/t}, t_j, two_words `a<b`") == (
        "n<sup>1/4 − ε</sup> &lt; C<sub>1/t</sub>, t<sub>j</sub>, two_words <code>a&lt;b</code>"
    )
    assert prose("x^(<b>)") == "x<sup>&lt;b&gt;</sup>"
