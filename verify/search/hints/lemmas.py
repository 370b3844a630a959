"""The axioms and lemmas that one proof can see."""

import ast
from functools import cache

from verify.claimfiles.loading import ClaimFile, Entry, packaged
from verify.kernel.claims import axioms
from verify.kernel.errors import InputError
from verify.kernel.normalize import Normalizer
from verify.kernel.terms import bind
from verify.search.smt.matching import holes
from verify.search.smt.problem import Lemma
from verify.search.smt.triggers import Trigger

_CORE = "library.core"  # every proof outside the core sees its lemmas


@cache
def _lemma(entry: Entry) -> Lemma:
    return Lemma("lemma", entry.id, entry.claim, entry.claim.statement)


@cache
def _triggers(entry: Entry) -> list[Trigger]:
    found = []
    for call in entry.directives("trigger"):
        patterns = []
        for node in call.args:
            pattern = entry.claim.scope.term(node)
            for parameter in reversed(entry.claim.parameters.values()):
                pattern = bind(parameter, pattern)
            pattern = Normalizer(unroll=False)(pattern)
            for _ in entry.claim.parameters:
                pattern = pattern.args[0]
            patterns.append(pattern)
        if len(frozenset().union(*map(holes, patterns))) < len(entry.claim.parameters):
            raise entry.file.error(call, "a trigger must mention every parameter")
        found.append(Trigger(_lemma(entry), tuple(patterns)))
    return found


class Visible:
    """The core library, the file's imports, and what stands above the claim in its own file."""

    def __init__(self, entry: Entry) -> None:
        core = packaged(_CORE).imports
        self._files: dict[str, ClaimFile] = ({} if entry.file.name in core else core) | entry.file.imports
        own = list(entry.file.entries.values())
        self._own = {other.name: other for other in own[: own.index(entry)]}
        self._entries = [other for file in self._files.values() for other in file.entries.values()]
        self._entries += self._own.values()
        self._core = {other.name: other for other in self._entries if other.file.name in core}

    @property
    def triggers(self) -> list[Trigger]:
        return [trigger for entry in self._entries for trigger in _triggers(entry)]

    @property
    def names(self) -> list[str]:
        return [*axioms(), *(entry.name for entry in self._entries)]

    def from_core(self, name: str) -> Lemma | None:
        return _lemma(self._core[name]) if name in self._core else None

    def find(self, reference: ast.expr) -> Lemma | None:
        """The lemma that a bare name or a full id such as `ops.lemma3.printed` means, if any."""
        name = ast.unparse(reference)
        if name in axioms() and name not in self._own:
            return Lemma("axiom", name, axioms()[name](), axioms()[name]().statement)
        found = (
            [self._own[name]] if name in self._own else [e for e in self._entries if name in (e.name, e.id)]
        )
        if len(found) > 1:
            raise InputError(f"`{name}` is ambiguous: write {' or '.join(entry.id for entry in found)}")
        if found and (
            found[0].directives("check")
            or found[0].directives("counterexample")
            or "open" in found[0].options
        ):
            raise InputError(f"`{name}` is not proved for all parameters, so no proof can use it")
        return _lemma(found[0]) if found else None
