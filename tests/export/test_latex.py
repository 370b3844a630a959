import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.export.latex import latex
from verify.export.tex import text_to_tex
from verify.proving.settling import prove

CLAIMS = r'''
def twice(x: Real) -> Real:
    """100% of $x_1$ & #{ ~^^5c é 中 ≤ ζ"""
    return 2 * x if x >= 0 else mean(x for i in range(2))

@claim
def pair(f: SetFunction):
    r"""[A pair] \input{secret} \end{flushleft}"""
    N = ground(2)
    assume(normalized(f), monotone(f, N), submodular(f, N))
    show(f(N) <= f({0}) + f({1}))

@claim
def wrong(n: Int, größe: Int):
    assume(n >= 0, größe == 1)
    show(twice(n) > größe)
    with proof:
        counterexample(n=0, größe=1)

@claim
def best(x: Real, c: Best):
    assume(x >= 0)
    show(3 * x >= c * 2 * x)

@claim
def small(n: Int):
    show(n * n >= n)
    with proof:
        check(n=range(5))

@claim
def empty(x: Real):
    assume(x > 1, x < 0)
    show(x == 5)

@claim
def alike(l: Real, ell: Real):
    assume(l >= 1, ell >= 2 * l)
    show(ell >= 2)
'''


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("certificates")
    prove(CLAIMS, out=out)
    return out


def compact(text):
    return re.sub(r"\\allowbreak|\\displaystyle|\\raggedright|\s", "", text)


def test_a_proof_is_a_weighted_sum_of_named_inequalities(cli, folder):
    run = cli("export", folder / "pair.json", "--format", "latex")
    assert run.code == 0
    text = compact(run.out)
    assert r"\item$f(N)\lef(\{0\})+f(\{1\})$" in text
    assert r"\textsf{submodular}(f,N)\;\mathrel" in text
    rows = re.findall(r"&([^&]*)\\tabularnewline", text)
    assert rows == ["normalized(f)", "submodular(f,N)", "theconclusionfails"]
    assert "Notneeded:monotone(f,N)." in text


def test_the_proof_uses_the_letters_of_the_claim(folder):
    text = compact(latex(folder / "alike.json"))
    assert r"$2$&$[1\le\ell]$&l\ensuremath{>}=1" in text
    assert r"$1$&$[\ell'<2]$&theconclusionfails" in text


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("wrong", r"Refuted: the claim is false. It fails at \begin{itemize} \item $n = 0$"),
        ("best", r"Here $c = \frac{3}{2}$, and no larger constant will do."),
        ("small", r"but only for \begin{itemize} \item $n \in \{0, \ldots, 4\}$"),
        ("empty", "Vacuous: the assumptions contradict each other."),
    ],
)
def test_the_verdict_is_stated_with_its_limits(folder, name, said):
    text = latex(folder / f"{name}.json")
    assert compact(said) in compact(text)
    assert ("Proved" in text) == (name == "best")


def test_a_certificate_that_does_not_check_is_not_exported(cli, folder, tmp_path):
    forged = tmp_path / "small.json"
    forged.write_text((folder / "small.json").read_text().replace(">= n", "> n"))
    for path, code in (forged, 1), (tmp_path / "absent.json", 1), (folder, 2):
        run = cli("export", path, "--format", "latex")
        assert (run.code, run.out, run.err.count("\n")) == (code, "", 1)


@given(st.text() | st.text("\\{}$%&#^_~[]\n inputé²"))
def test_text_stays_text(text):
    written = text_to_tex(text)
    assert written.isascii() and written.isprintable()
    bare = re.sub(r"\\[#$%&_{}]|\\[`'^~\"Hvc]\{\w\}|\\ensuremath\{\\\w+(\{\w\})?\}", "", written)
    bare = re.sub(
        r"\\(text(backslash|asciicircum|asciitilde|superscript|subscript)|ensuremath|ss|o)\{", "{", bare
    )
    assert not set(bare) & set("\\#$%&_^~")
    assert bare.count("{") == bare.count("}")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_it_compiles(folder, tmp_path):
    documents = [latex(path) for path in sorted(folder.iterdir())]
    opening, closing = r"\begin{document}", r"\end{document}"
    bodies = [document.partition(opening)[2].replace(closing, "") for document in documents[1:]]
    (tmp_path / "all.tex").write_text(documents[0].replace(closing, "".join(bodies) + closing))
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout[-1000:]
