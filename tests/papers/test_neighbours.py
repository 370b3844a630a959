"""A proved claim must not be true by accident: a small change to its text makes it false.

`neighbour("old text", "new text", parameter=value, ...)` in a claim's proof names the change and a
counterexample to the changed claim. Where the refutation takes a proof, or the claim has no parameters, the
neighbour is in one of the claim files in neighbours/:

    @neighbour("ops.theorem1.general", "old text", "new text")
    def name():
        '''Why the changed claim is false.'''
        counterexample(parameter=value, ...)
        hints that derive a contradiction from `hypothesis`, if evaluation cannot

The claim's text comes from the package. A fourth argument names a definition that the claim calls: the change
is then made in a copy of it, `changed_NAME`. A file gets the imports of its claims and, if its name starts
with `ops`, the lemmas of `shared.claim`.
"""

import ast
import re
from functools import cache
from pathlib import Path
from textwrap import indent

import pytest

from verify.claimfiles.loading import ClaimFile, packaged, packaged_entry, packaged_names
from verify.kernel.certificate import Certificate
from verify.kernel.checker import check
from verify.search.certify import lemma_entry
from verify.search.settle import settle
from verify.store.acceptance import check_steps

CLAIMS = [
    entry
    for folder in ("ops", "greedy")
    for name in packaged_names(folder)
    for entry in packaged(name).entries.values()
    if entry.kind == "claim"
]
NEIGHBOURS = [
    pytest.param(entry, call, id=entry.id) for entry in CLAIMS for call in entry.directives("neighbour")
]
TEXTS = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted(Path(__file__).with_name("neighbours").glob("*.claim"))
}
DECLARED = {  # the neighbours, and the lemmas and claims that they rest on
    section: [node for node in ast.parse(text).body if getattr(node, "decorator_list", None)]
    for section, text in TEXTS.items()
}
ARGUMENTS = [
    pytest.param(section, node, id=f"{section}.{node.name}")
    for section in DECLARED
    for node in DECLARED[section]
]


def change_of(node):
    """The id of the claim, the old text, the new and perhaps a definition; None for a lemma."""
    match node.decorator_list:
        case [ast.Call(func=ast.Name(id="neighbour"), args=args)]:
            return tuple(map(ast.literal_eval, args))
    return None


def replace_once(text, old, new):
    assert text.count(old) == 1, f"{old!r} occurs {text.count(old)} times in\n{text}"
    return text.replace(old, new)


def changed_claim(name, claim_id, old, new, definition=None):
    entry = packaged_entry(claim_id)
    claim = replace_once(entry.file.declaration(entry.node), f"def {entry.name}(", f"def {name}(")
    if definition is None:
        return replace_once(claim, old, new)
    file, node = entry.file.definitions[definition]
    texts = replace_once(file.declaration(node), old, new), claim
    return "\n".join(replace_once(text, f"{definition}(", f"changed_{definition}(") for text in texts)


@cache
def load(section):
    """The file with each neighbour written out as a claim, after its imports and the shared lemmas."""
    lines = TEXTS[section].splitlines()
    imports = set()
    for node in reversed(DECLARED[section]):
        if change := change_of(node):
            imports.add(f"from {packaged_entry(change[0]).file.name} import *")
            proof = "\n".join(lines[node.body[0].end_lineno : node.end_lineno])
            claim = f"{changed_claim(node.name, *change)}\n    with proof:\n{indent(proof, '    ')}"
            lines[node.decorator_list[0].lineno - 1 : node.end_lineno] = [claim]
    shared = [TEXTS["shared"]] if section.startswith("ops") else []
    return ClaimFile("\n".join([*sorted(imports), *shared, *lines]), f"{section}.claim")


@pytest.mark.parametrize(("entry", "call"), NEIGHBOURS)
def test_the_neighbour_is_refuted(entry, call):
    old, new = map(ast.literal_eval, call.args)
    values = {keyword.arg: entry.file.text_of(keyword.value) for keyword in call.keywords}
    mentioned = [name for name in re.findall(r"\w+", new) if name in entry.file.definitions]
    definitions, marker, claim = entry.source(*mentioned, *values.values()).rpartition("@claim\n")
    source = definitions + marker + replace_once(claim, old, new)
    evidence = {"counterexample": "evaluate"}
    refutation = Certificate(
        id=entry.name, verdict="refuted", source=source, values=values, evidence=evidence
    )
    assert check(refutation, lemma=None).certificate.verdict == "refuted"


@pytest.mark.parametrize(("section", "node"), ARGUMENTS)
def test_the_neighbour_is_refuted_or_its_lemma_holds(section, node):
    entry = load(section).entries[node.name]
    certificate = settle(entry)
    check_steps(certificate, lambda name: lemma_entry(entry, name).claim)
    assert certificate.verdict in (["refuted"] if change_of(node) else ["lemma", "proved"])


def test_every_proved_claim_has_a_neighbour():
    changed = {change[0] for nodes in DECLARED.values() for node in nodes if (change := change_of(node))}
    proved = [
        entry
        for entry in CLAIMS
        if "open" not in entry.options and not any(map(entry.directives, ("check", "counterexample")))
    ]
    assert {entry.id for entry in proved if not entry.directives("neighbour")} - changed == set()
