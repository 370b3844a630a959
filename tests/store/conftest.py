from dataclasses import replace

import pytest

from verify.kernel.certificate import Certificate
from verify.store.writing import save


@pytest.fixture
def citing():
    """A true claim or lemma whose deduction cites these lemmas and axioms."""

    def make(name, *lemmas, kind="claim", axioms=(), **changes):
        steps = [["lemma", lemma, {}] for lemma in lemmas] + [["axiom", axiom, {}] for axiom in axioms]
        evidence = {"statement": {"unroll": False, "steps": steps}}
        certificate = Certificate(
            id=name,
            verdict="proved" if kind == "claim" else "lemma",
            source=f"@{kind}\ndef {name}():\n    show(1 + 1 == 2)\n",
            lemmas=sorted(lemmas),
            axioms=sorted(axioms),
            evidence=evidence | ({"instance": "evaluate"} if kind == "claim" else {}),
        )
        return replace(certificate, **changes)

    return make


@pytest.fixture
def evaluated():
    """A claim about n and k, checked by evaluation."""

    def make(show="n * k >= n", before="", **changes):
        certificate = Certificate(
            id="grows",
            verdict="checked",
            source=f"{before}@claim\ndef grows(n: Int, k: Int):\n"
            f"    assume(n >= 1, k >= 1)\n    show({show})\n",
            range={"n": "range(1, 5)", "k": "range(1, n + 1)"},
            values={"n": "1", "k": "1"},
            evidence={"statement": "evaluate", "instance": "evaluate"},
        )
        return replace(certificate, **changes)

    return make


@pytest.fixture
def folder(tmp_path):
    def write(*certificates, name="certificates"):
        (tmp_path / name).mkdir(exist_ok=True)
        for certificate in certificates:
            save(certificate, tmp_path / name)
        return tmp_path / name

    return write
