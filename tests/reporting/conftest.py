from contextlib import contextmanager
from pathlib import Path

import pytest

from verify.catalogue.updating import verify_all
from verify.claimfiles import loading
from verify.proving.settling import prove
from verify.reporting.site import report

# A paper in small: its theorem cites a false lemma, and is proved without it.
PAPER = {
    "hashing": """
@lemma
def rescue(x: Real):
    assume(x >= 1)
    show(x * x >= x)
""",
    "lemma9": '''
"""A square exceeds its root: n^2 > n."""
statement(title="Lemma 9", section="2", finding="It fails at one.")

def square(n: Int):
    return n * n

@claim(role="printed")
def printed(n: Int):
    assume(n >= 1)
    show(square(n) > n)
    with proof:
        counterexample(n=1)

@claim(role="repair")
def repair(n: Int):
    assume(n >= 2)
    show(square(n) > n)
    with proof:
        example(n=2)
        scale(n, 2, n)
''',
    "lemma2": '''
"""A square is at least three."""
from ops.lemma9 import *
statement(title="Lemma 2", section="3", misprint="n is at least 2.", printed_route=["ops.lemma9"])

@claim(role="repair")
def mended(n: Int):
    assume(n >= 2)
    show(square(n) >= 3)
    with proof:
        example(n=2)
        repair(n)
''',
    "theorem1": '''
"""Squares are large."""
from ops.hashing import *
statement(title="Theorem 1", section="4", left_out="Running time.", printed_route=["ops.lemma2"])

@claim(role="printed")
def printed(x: Real):
    assume(x >= 2)
    show(x * x >= 1)
    with proof:
        example(x=2)
        rescue(x)

@claim(role="sharper")
def wider(x: Real, a_rather_long_name: Real):
    """From one on."""
    assume(x >= 1, a_rather_long_name == x * x + x * x + x * x + x * x + x * x + x * x + x * x + 2 * x * x)
    show(x * x >= 1)
    with proof:
        example(x=1, a_rather_long_name=9)
        rescue(x)
''',
    "lemma14": """
statement(title="Lemma 14", section="5")

@claim(role="printed", open="nobody has tried")
def printed(n: Int):
    show(n * n >= 0)

@claim(role="instance")
def small(n: Int):
    show(n * n >= 0)
    with proof:
        check(n=range(7))
""",
}
OWN = '''
def double(x: Real):
    """</div><script>document.title = "taken"</script>"""
    return 2 * x

@claim
def pair(f: SetFunction):
    """<img src=x onerror="document.title = 'taken'"> {{ 7 * 7 }} a^2"""
    assume(normalized(f), submodular(f, ground(2)))
    show(f({0, 1}) <= f({0}) + f({1}))

@claim
def Pair(x: Real):
    # </pre><script>document.title = "taken"</script>
    assume(x >= 1)
    show(double(x) >= 3)
'''


@contextmanager
def _in_place_of_the_papers(root):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "_PACKAGE", Path(root.anchor) / "anything")
        patch.setitem(loading.FOLDERS, "ops", root / "ops")
        patch.setitem(loading.FOLDERS, "greedy", root / "greedy")
        loading.packaged.cache_clear()
        yield
    loading.packaged.cache_clear()


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder with `certificates` and their `report`, and a user's `own` with its `own-report`."""
    root = tmp_path_factory.mktemp("built")
    (root / "ops").mkdir()
    for name, text in PAPER.items():
        (root / "ops" / f"{name}.claim").write_text(text)
    with _in_place_of_the_papers(root):
        assert verify_all("ops", out=root / "certificates").ok
        report(root / "certificates", out=root / "report", scale="1/100")
    prove(OWN.partition("@claim\ndef Pair")[0], out=root / "own")
    prove(OWN, "Pair", out=root / "second")  # apart, for file systems that ignore letter case
    (root / "second/Pair.json").rename(root / "own/second.json")
    report(root / "own", out=root / "own-report")
    return root


@pytest.fixture
def small_paper(built):
    with _in_place_of_the_papers(built):
        yield built / "certificates"
