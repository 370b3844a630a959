"""Garble claim files and certificates. Whatever comes of it must be an answer or a one-line refusal."""

import json
import re
from pathlib import Path
from random import Random
from typing import Any

from scripts.trust.expressions import TYPES, expression
from scripts.trust.mutants import places
from verify.claimfiles.loading import ClaimFile
from verify.kernel.certificate import loads
from verify.kernel.checker import goal_of
from verify.kernel.errors import VerifyError
from verify.kernel.limits import budget
from verify.kernel.normalize import Normalizer
from verify.kernel.signatures import PLAIN_OPERATIONS
from verify.store.acceptance import check_steps, packaged_claim

_WORDS = re.split(
    " +",
    """( ) [ ] { } , : . = := * ** - / @ ; # ' " \\ ... None 1j 1e400 0x1f 1_0.5e-2 b'' f'{1.5}' \
    lambda for in if else not is async await yield return def class import with proof \
    Best T Int Real Set Seq Fn SetFunction assume show table tuple set sum all max range \
    claim lemma axiom opaque ℓ é \u202e \x00 \ud800 \n \r \t """,
)
_JSON: list[Any] = [None, True, -1, 0, 7, 10**30, [], {}, [[]], {"T": "SetFunction"}, {"T": 1}]
_JSON += ["", "1/0", "1/2", "Int", "T", "Fn[Int, Int]", "\x1b[2J", "\ud800"]
_JSON += [["var", 0, "Int"], ["witness", 1, 0], ["lam", "Int", 0], "opaque", "set", *sorted(PLAIN_OPERATIONS)]
_JSON += ["evaluate", "suppose", "discharge", "resolve", "obtain", "expand", "unfold", "arith"]


def _garbled(random: Random, text: str) -> str:
    words = re.findall(r"\w+|\s+|.", text) or [""]
    for _ in range(random.choice([1, 1, 2, 4])):
        at = random.randrange(len(words))
        alike = [word for word in words + _WORDS if word.isalnum() == words[at].isalnum()]
        if random.random() < 0.3:
            words[at] = random.choice(_WORDS)
        elif words[at].isalnum() or words[at] in "+-*/|&<>":  # likely to get past Python's own parser
            words[at] = random.choice(alike if words[at].isalnum() else "+-*/|&<>%")
    return "".join(words)


def _refusal(error: VerifyError) -> str:
    assert str(error) and str(error).isprintable(), repr(error)
    return type(error).__name__


def claim_file(random: Random) -> str:
    parameters = ", ".join(f"{name}: {type_}" for name, type_ in TYPES.items())
    text = (
        "def twice(g: Fn[T, T], t: T) -> T:\n    return g(g(t))\n\nK = 2.5\n\n"
        f"@claim\ndef c({parameters}):\n    z: Real = {expression(random, 'Real', 2)}\n"
        f"    assume(twice(lambda n: n + 1, i) > K)\n    show({expression(random, 'Bool', 3)})\n"
    )
    try:
        with budget(10**6):
            for entry in ClaimFile(_garbled(random, text), "fuzz").entries.values():
                Normalizer(unroll=random.random() < 0.5)(goal_of(entry.claim, entry.claim.statement))
    except VerifyError as error:
        return _refusal(error)
    return "read"


def certificate(paths: list[Path], random: Random) -> str:
    text = random.choice(paths).read_text()
    document = json.loads(text)
    steps = [found["steps"] for found in document["evidence"].values() if isinstance(found, dict)]
    spots = list(places(steps))
    fields = [
        (part, key) for part in (document, *document.values()) if isinstance(part, dict) for key in part
    ]
    way = random.random()
    tree, key = random.choice(spots if spots and way < 0.7 else fields)
    tree[key] = (
        _garbled(random, tree[key]) if isinstance(tree[key], str) and way > 0.8 else random.choice(_JSON)
    )
    try:
        with budget(10**7):
            check_steps(loads(_garbled(random, text) if way < 0.1 else json.dumps(document)), packaged_claim)
    except VerifyError as error:
        return _refusal(error)
    return "accepted"
