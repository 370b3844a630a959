"""Damage real certificates. A mutant must be rejected, or still be a proof of the same statement."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

from verify.export.smtlib.opinion import confirm_script
from verify.export.smtlib.script import export
from verify.kernel.certificate import Certificate, load, loads
from verify.kernel.checker import claim_of
from verify.kernel.claims import axioms
from verify.kernel.errors import LimitError, Rejected
from verify.store.acceptance import Outcome, check_steps, inherit, packaged_claim
from verify.store.linking import Linker, files_in

Document = dict[str, Any]
Place = tuple[list[Any], int]

_EDITS = [
    (" <= ", " < "),
    (" <= ", " >= "),
    (" >= ", " > "),
    (" >= ", " <= "),
    (" == ", " != "),
    (" + ", " - "),
]
_EDITS += [(" - ", " + "), (" * ", " + "), (" | ", " & "), ("all(", "any("), (": Int", ": Real"), ("1", "2")]
_EDITS += [("0", "1"), (" and ", " or "), (" not ", " ")]


def _deductions(document: Document) -> list[list[Any]]:
    return [found["steps"] for found in document["evidence"].values() if isinstance(found, dict)]


def _steps(document: Document, *rules: str) -> list[Any]:
    return [step for steps in _deductions(document) for step in steps if not rules or step[0] in rules]


def places(tree: list[Any]) -> Iterator[Place]:
    for i, part in enumerate(tree):
        yield tree, i
        if isinstance(part, list):
            yield from places(part)


def _relist(document: Document) -> None:
    """Keep the lists in step with the steps, so that it takes more than that to reject the mutant."""
    for kind in ("axiom", "lemma"):
        document[f"{kind}s"] = sorted({step[1] for step in _steps(document, kind)})


class Mutator:
    """Each kind of damage raises IndexError where the certificate has nothing of that kind."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.linker, self.random = folder, Linker(), Random()
        self.paths = [path for path in files_in(folder) if self._accepts(load(path))]
        self.kinds: list[Callable[[Document], None]] = [
            *(self.multiplier, self.index, self.instance, self.dropped_step, self.dropped_branch),
            *(self.swapped_lemma, self.cycle, self.axiom, self.statement, self.definition, self.verdict),
            self.false_conclusion,
        ]

    def __call__(self, random: Random) -> str:
        """Try one mutant, and say what became of it. Anything but a refusal is raised."""
        self.random, kind = random, random.choice(self.kinds)
        for path in random.sample(self.paths, len(self.paths)):
            original = json.loads(path.read_bytes())
            with suppress(IndexError):
                kind(mutant := deepcopy(original))
                if loads(json.dumps(mutant)) != load(path):
                    break
        else:
            raise AssertionError(f"no certificate can be given the damage {kind.__name__}")
        certificate = loads(json.dumps(mutant))
        if not self._accepts(certificate):
            return f"{kind.__name__}: rejected"
        assert kind not in (self.false_conclusion, self.cycle, self.verdict), (kind.__name__, path)
        assert claim_of(certificate).statement is packaged_claim(certificate.id).statement, (
            kind.__name__,
            path,
        )
        if mutant["evidence"] == original["evidence"] or not find_spec("z3"):
            return f"{kind.__name__}: still a proof"
        lemmas = {name: packaged_claim(name) for name in certificate.lemmas}
        failures = confirm_script(export(certificate, claim_of(certificate), lemmas).text)
        assert not failures, (kind.__name__, path, failures)
        return f"{kind.__name__}: still a proof, confirmed by z3"

    def _accepts(self, certificate: Certificate) -> bool:
        """As `verify check` does, but with the lemmas in the folder taken as checked."""
        outcome: Outcome = self.linker.given(certificate, self.folder / "mutant.json")
        self.linker.in_order([outcome])
        inherit(outcome, outcome.lemmas)
        try:
            check_steps(outcome.accepted, packaged_claim)
        except (Rejected, LimitError):
            return False
        return True

    def multiplier(self, document: Document) -> None:
        row = self.random.choice([row for step in _steps(document, "arith") for row in step[1]])
        row[0] = self.random.choice(["0", "1", "2", "1/3", f"-{row[0]}", f"1{row[0]}"])

    def index(self, document: Document) -> None:
        tree, i = self.random.choice([(t, i) for t, i in places(_steps(document)) if type(t[i]) is int])
        tree[i] = self.random.choice(
            [tree[i] + 1, tree[i] - 1, -tree[i], -1, self.random.randint(0, tree[i])]
        )

    def instance(self, document: Document) -> None:
        step = self.random.choice(_steps(document, "instantiate"))
        others = [value for other in _steps(document, "instantiate") for value in other[2:]]
        step[self.random.choice(range(2, len(step)))] = self.random.choice([*others, ["num", "1/2"]])

    def dropped_step(self, document: Document) -> None:
        steps = self.random.choice(_deductions(document))
        del steps[self.random.choice(range(len(steps)))]
        _relist(document)

    def dropped_branch(self, document: Document) -> None:
        steps = self.random.choice(_deductions(document))
        start = end = self.random.choice([i for i, step in enumerate(steps) if step[0] == "suppose"])
        depth = 1
        while depth:
            end += 1
            depth += {"suppose": 1, "discharge": -1}.get(steps[end][0], 0)
        keep = self.random.randint(0, 1)  # the whole branch, or only what closes it
        del steps[start + keep : end + 1 - keep]
        _relist(document)

    def swapped_lemma(self, document: Document) -> None:
        self.random.choice(_steps(document, "lemma"))[1] = self.random.choice(self.paths).stem
        _relist(document)

    def axiom(self, document: Document) -> None:
        self.random.choice(_steps(document, "axiom"))[1] = self.random.choice([*axioms(), "mine"])
        _relist(document)

    def cycle(self, document: Document) -> None:
        """The claim cites itself, and bundles the same circular certificate as that lemma."""
        self.random.choice(_deductions(document))[:] = [["lemma", document["id"], {}]]
        _relist(document)
        document["bundle"] = [deepcopy(document)]

    def _edit(self, document: Document, in_claim: bool) -> None:
        text = document["source"]
        border = re.search(r"^@(claim|lemma)", text, re.MULTILINE).start()
        spots = [
            (found.start(), old, new) for old, new in _EDITS for found in re.finditer(re.escape(old), text)
        ]
        at, old, new = self.random.choice([spot for spot in spots if (spot[0] > border) == in_claim])
        document["source"] = text[:at] + new + text[at + len(old) :]

    def statement(self, document: Document) -> None:
        self._edit(document, in_claim=True)

    def definition(self, document: Document) -> None:
        self._edit(document, in_claim=False)

    def verdict(self, document: Document) -> None:
        document["verdict"] = self.random.choice(["proved", "checked", "refuted", "vacuous", "lemma"])

    def false_conclusion(self, document: Document) -> None:
        """A claim known to be false, under an id of its own so that only the kernel's rules can reject it."""
        if document["verdict"] != "proved":
            raise IndexError
        document["id"] = document["id"].rpartition(".")[2]
        head, _, tail = document["source"].rpartition("show(")
        document["source"] = f"{head}show(False, {tail}"
