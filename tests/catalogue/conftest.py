import pytest

from verify.claimfiles import loading
from verify.search import settle
from verify.search.certify import certify

FILES = {
    "library.basics": """
@lemma
def base():
    show(1 + 1 == 2)
    with proof:
        cite("floor_bounds")
""",
    "ops.lemma1": '''
"""Two and two are four."""
from library.basics import *
statement(title="Lemma 1", section="10")

@claim(role="printed")
def printed():
    show(2 + 2 == 4)
    with proof:
        cite("library.basics.base")
''',
    "ops.lemma2": """
statement(title="Lemma 2", section="2", finding="It fails at 1.")
sizes = range(2, 6)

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
        check(n=sizes)
        example(n=2)
""",
    "greedy.timing": """
statement(title="Timing", section="1")

@claim(role="printed", open="no range settles it")
def printed(n: Int):
    show(n * n >= 0)
""",
}


def forget_files():
    loading.packaged.cache_clear()
    loading.outline.cache_clear()


class Catalogue:
    """A small catalogue in place of the packaged one."""

    def __init__(self, root):
        self.root, self.searched = root, []

    def path(self, name):
        return self.root / f"{name.replace('.', '/')}.claim"

    def write(self, name, text):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)
        forget_files()

    def edit(self, name, old, new):
        text = self.path(name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))


@pytest.fixture
def catalogue(tmp_path, monkeypatch):
    """Its one hint, `cite(...)`, cites lemmas and axioms in the proof of a claim that needs none."""
    small, real_settle = Catalogue(tmp_path / "package"), settle.settle

    def cite_or_settle(entry, **options):
        small.searched.append(entry.id)
        if not entry.hints:
            return real_settle(entry, **options)
        names = [name.value for name in entry.hints[0].value.args]
        proof = {
            "unroll": False,
            "steps": [["lemma" if "." in name else "axiom", name, {}] for name in names],
        }
        verdict = "lemma" if entry.kind == "lemma" else "proved"
        return certify(entry, lambda name, _: proof if name == "statement" else "evaluate", verdict=verdict)

    monkeypatch.setattr(settle, "settle", cite_or_settle)
    monkeypatch.setattr(loading, "_PACKAGE", small.root)
    for folder in loading.FOLDERS:
        monkeypatch.setitem(loading.FOLDERS, folder, small.root / folder)
    for name, text in FILES.items():
        small.write(name, text)
    monkeypatch.chdir(tmp_path)
    yield small
    forget_files()
