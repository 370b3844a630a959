"""A proved claim must not be true by accident: a small change to its text makes it false.

`neighbour("old text", "new text", parameter=value, ...)` in a claim's proof names the change and a
counterexample to the changed claim.
"""

import ast
import re

import pytest

from verify.claimfiles.loading import packaged, packaged_names
from verify.kernel.certificate import Certificate
from verify.kernel.checker import check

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


def has_unbounded_quantifier(formula):
    seen, pending = set(), [formula]
    while pending:
        term = pending.pop()
        if term.op == "all" and len(term.args) == 1:
            return True
        pending += [arg for arg in term.args if arg not in seen]
        seen.update(term.args)
    return False


@pytest.mark.parametrize(("entry", "call"), NEIGHBOURS)
def test_the_neighbour_is_refuted(entry, call):
    old, new = map(ast.literal_eval, call.args)
    values = {keyword.arg: entry.file.text_of(keyword.value) for keyword in call.keywords}
    mentioned = [name for name in re.findall(r"\w+", new) if name in entry.file.definitions]
    definitions, marker, claim = entry.source(*mentioned, *values.values()).rpartition("@claim\n")
    assert claim.count(old) == 1
    source = definitions + marker + claim.replace(old, new)
    evidence = {"counterexample": "evaluate"}
    refutation = Certificate(
        id=entry.name, verdict="refuted", source=source, values=values, evidence=evidence
    )
    assert check(refutation, lemma=None).certificate.verdict == "refuted"


def test_every_proved_claim_that_evaluation_can_refute_has_a_neighbour():
    unproved = ("check", "counterexample")
    missing = [
        entry.id
        for entry in CLAIMS
        if entry.claim.parameters
        and "open" not in entry.options
        and not any(map(entry.directives, (*unproved, "neighbour")))
        and not has_unbounded_quantifier(entry.claim.body)
    ]
    assert missing == []
