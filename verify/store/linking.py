"""Find the lemmas that certificates cite, in their bundles or their folders, and put them in order."""

from collections.abc import Callable, Iterable
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from verify.kernel.certificate import Certificate, load
from verify.kernel.errors import Rejected, VerifyError
from verify.store.acceptance import Outcome, cycle_error


def files_in(path: Path) -> list[Path]:
    """The certificate files of a folder; any other path stands for itself."""
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix == ".json" and not file.name.startswith("."))


class Linker:
    """Reads each file once. Nothing that it returns has been checked."""

    def __init__(self, read: Callable[[Path], Certificate] = load) -> None:
        self._read, self.by_id = read, cache(self._by_id)
        self._files: dict[Path, Outcome] = {}
        self._bundles: dict[Outcome, dict[str, Outcome]] = {}

    def file(self, path: Path) -> Outcome:
        if path not in self._files:
            try:
                self._files[path] = self.given(self._read(path), path)
            except VerifyError as error:
                self._files[path] = Outcome(path.stem, path, error=error)
            except OSError as error:
                self._files[path] = Outcome(path.stem, path, error=Rejected(error.strerror))
        return self._files[path]

    def given(self, certificate: Certificate, path: Path | None) -> Outcome:
        bundle = {lemma.id: Outcome(lemma.id, path, lemma) for lemma in certificate.bundle}
        outcome = Outcome(certificate.id, path, certificate)
        if len(bundle) < len(certificate.bundle):
            outcome.error = Rejected("its bundle holds an id twice")
        self._bundles |= dict.fromkeys([outcome, *bundle.values()], bundle)
        return outcome

    def _by_id(self, folder: Path | None, claim_id: str) -> Outcome:
        if folder is None:
            return Outcome(claim_id, error=Rejected("no such certificate"))
        found = self.file(folder / f"{claim_id}.json")
        if found.id != claim_id:
            return Outcome(claim_id, found.path, error=Rejected(f"{found.path} holds {found.id} instead"))
        return found

    def in_order(self, roots: Iterable[Outcome]) -> list[Outcome]:
        """The roots and all that they rest on, lemmas first. What a cycle blocks gets an error instead."""
        graph: dict[Outcome, list[Outcome]] = {}
        pending = list(roots)
        for outcome in pending:
            if outcome not in graph:
                folder = outcome.path and outcome.path.parent
                for name in outcome.certificate.lemmas if outcome.certificate else ():
                    outcome.lemmas[name] = self._bundles[outcome].get(name) or self.by_id(folder, name)
                graph[outcome] = list(outcome.lemmas.values())
                pending += graph[outcome]
        sorter, cycle = TopologicalSorter(graph), []
        try:
            sorter.prepare()
        except CycleError as error:  # the sorter still gives all that no cycle blocks
            cycle = error.args[1][::-1]
        ordered: list[Outcome] = []
        while ready := sorter.get_ready():
            ordered += ready
            sorter.done(*ready)
        for outcome in graph.keys() - ordered:
            outcome.error = Rejected("it rests on a cycle of lemmas")
        error_on_cycle = cycle_error([outcome.id for outcome in cycle])
        for outcome in cycle:
            outcome.error = error_on_cycle
        return ordered
