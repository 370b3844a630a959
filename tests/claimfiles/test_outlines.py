"""The short cuts in reading the packaged files agree with reading them whole."""

import ast

import pytest

from verify.claimfiles.loading import FOLDERS, outline, packaged, packaged_names
from verify.kernel.claims import read_module
from verify.kernel.limits import budget

NAMES = [name for folder in FOLDERS for name in packaged_names(folder)]


def described(file, kinds):
    entries = [e for e in file.entries.values() if e.kind in kinds]
    declared = [(e.id, e.options, e.node.lineno, ast.dump(e.node), e.source()) for e in entries]
    return file.summary, file.statement, list(file.definitions), declared


@pytest.mark.parametrize("name", NAMES)
def test_an_outline_lacks_only_proofs_and_lemmas(name):
    whole, anything = packaged(name), ("claim", "lemma")
    assert described(outline(name), anything) == described(whole, ("claim",))
    assert described(outline(name, lemmas=True), anything) == described(whole, anything)
    assert not any(entry.proof for entry in outline(name, lemmas=True).entries.values())


@pytest.mark.parametrize("name", NAMES)
def test_the_text_of_a_certificate_states_the_packaged_claim(name):
    """The checker relies on this when it takes the packaged claim in place of an identical text."""
    with budget():
        for entry in packaged(name).entries.values():
            alone = read_module(entry.source(), "source").claims[entry.name]()
            assert (alone.kind, alone.statement) == (entry.kind, entry.claim.statement)
