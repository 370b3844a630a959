"""Bring a folder of the papers' certificates up to date, and check it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verify.catalogue.graph import cycles, dependency_graph, order_of_work
from verify.catalogue.renewing import Renewal, renew
from verify.catalogue.review import Review
from verify.catalogue.statements import Selection, is_open, select
from verify.claimfiles.loading import FOLDERS
from verify.garbage import young_objects_only
from verify.kernel.errors import InputError, Rejected, VerifyError
from verify.progress import progress
from verify.store.acceptance import Outcome, cycle_error, inherit
from verify.store.checking import DEFAULT_FOLDER, AnyPath
from verify.store.linking import files_in
from verify.store.workers import completed, processors
from verify.store.writing import load_heading


@young_objects_only()
def verify_all(
    *ids: str,
    out: AnyPath = DEFAULT_FOLDER,
    fresh: bool = False,
    search: bool = True,
    jobs: int | None = 1,
    timeout: float = float("inf"),
) -> Review:
    """Bring the certificates in `out` up to date, and check each once.

    `ids` name papers, statements, library files or claims, and the lemmas that these cite come along. With
    none, the whole catalogue is done, and certificates of catalogue ids that no longer exist are removed.
    A stored certificate is kept if it checks and answers its claim as that now stands, unless `fresh`.
    Without `search` nothing is written or removed, and what would have been is a failure.
    `timeout` bounds each search, in seconds. `jobs=None` uses every processor for the whole catalogue.

    A claim that fails raises nothing: see `Review.ok` and `Review.failures`. The outcomes' certificates
    leave their evidence in the files.
    """
    folder = Path(out)
    if fresh and not search:
        raise InputError("a fresh run needs the search")
    if not timeout > 0:
        raise InputError("the timeout must be positive")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    selection = select(ids)
    workers = (1 if ids else processors()) if jobs is None else jobs
    template = Renewal("", folder, not fresh, search, timeout)
    own: dict[str, Outcome] = {}  # before their lemmas are taken into account
    wanted = [name for name, entry in selection.entries.items() if not is_open(entry)]
    searched = _renew_all(wanted, template, workers, own)
    outcomes = _complete(own)
    # A kept certificate may fail by a lemma that the claim's present proof no longer cites.
    doubtful = [name for name in own if outcomes[name].error and not own[name].error and name not in searched]
    if search and doubtful:
        searched += _renew_all(doubtful, replace(template, keep=False), workers, own)
        outcomes = _complete(own)
    outcomes = _needed(wanted, outcomes)
    removed = []
    for path in () if ids else _leftovers(folder, selection):
        if search:
            path.unlink(missing_ok=True)
            removed.append(path.stem)
        else:
            outcomes[path.stem] = Outcome(path.stem, path, error=Rejected("stale: no claim needs it"))
    return Review(selection, outcomes, True, sorted(searched), removed)


def _renew_all(ids: list[str], template: Renewal, jobs: int, own: dict[str, Outcome]) -> list[str]:
    """Put into `own` the outcomes of these ids, and of the lemmas they cite. Returns the ids searched."""
    tasks = [replace(template, id=name) for name in ids]
    seen, searched = {*own, *ids}, []
    with completed(renew, tasks, jobs) as results:
        for task, (outcome, is_new) in progress(results, "certifying", len(tasks)):
            own[task.id] = outcome
            if is_new:
                searched.append(task.id)
            for lemma in outcome.certificate.lemmas if outcome.certificate else ():
                if lemma not in seen:
                    seen.add(lemma)
                    tasks.append(replace(template, id=lemma))
    return searched


def _complete(own: dict[str, Outcome]) -> dict[str, Outcome]:
    outcomes = {name: replace(outcome) for name, outcome in own.items()}
    graph = dependency_graph(outcome.certificate for outcome in own.values() if outcome.certificate)
    for name, cycle in cycles(graph).items():
        outcomes[name].error = cycle_error(cycle)
    for name in order_of_work(graph):
        outcomes[name].lemmas = {lemma: outcomes[lemma] for lemma in sorted(graph.predecessors(name))}
        inherit(outcomes[name], outcomes[name].lemmas)
    return outcomes


def _needed(wanted: list[str], outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
    """The wanted outcomes and their lemmas', in an order that does not depend on the workers."""
    needed: dict[str, Outcome] = {}
    pending = list(wanted)
    for name in pending:
        if name not in needed:
            needed[name] = outcomes[name]
            pending += outcomes[name].lemmas
    return needed


def _leftovers(folder: Path, everything: Selection) -> Iterator[Path]:
    """Files that are certificates of catalogue ids, under their own names, and that no claim needs."""
    for path in files_in(folder):
        name, entry = path.stem, everything.entries.get(path.stem)
        ours = name.count(".") == 2 and name.partition(".")[0] in FOLDERS
        if ours and (not entry or is_open(entry)) and name.rpartition(".")[0] not in everything.unreadable:
            with suppress(VerifyError):
                if load_heading(path).id == name:
                    yield path
