"""Read the catalogue with its stored certificates. Nothing is searched for or written."""

from functools import partial
from pathlib import Path

from verify.catalogue.review import Review
from verify.catalogue.statements import is_open, select
from verify.claimfiles.loading import Entry, outline, packaged
from verify.kernel.certificate import load
from verify.kernel.errors import VerifyError
from verify.store.acceptance import Outcome, inherit, require_current
from verify.store.checking import DEFAULT_FOLDER, AnyPath, check_linked
from verify.store.linking import Linker
from verify.store.writing import load_heading


def show(*ids: str, folder: AnyPath = DEFAULT_FOLDER, check: bool = False, jobs: int | None = 1) -> Review:
    """The statements, or those that `ids` name, with the verdicts of the certificates in `folder`.

    With `check`, the kernel checks those certificates and their lemmas, and each outcome holds its whole
    certificate. Without, the verdicts are only what the files record, and `Review.checked` is False;
    proofs are then not read, nor are lemmas unless `ids` name them. A claim whose certificate is missing,
    rejected or about another statement is `undecided`; the folder need not exist.
    """
    selection = select(ids, packaged if check else partial(outline, lemmas=True) if ids else outline)
    linker = Linker(load if check else load_heading)
    wanted = [entry for entry in selection.entries.values() if not is_open(entry)]
    outcomes = {entry.id: linker.by_id(Path(folder), entry.id) for entry in wanted}
    ordered = linker.in_order(outcomes.values())
    if check:
        check_linked(ordered, jobs)
    else:
        for entry in wanted:
            if entry.kind == "claim":
                _compare_statement(entry, outcomes[entry.id])
        for outcome in ordered:
            inherit(outcome, outcome.lemmas)
    return Review(selection, {outcome.id: outcome for outcome in ordered} | outcomes, check)


def _compare_statement(entry: Entry, outcome: Outcome) -> None:
    """Even unchecked, a verdict is not shown beside another statement than its own."""
    try:
        require_current(outcome.accepted, entry)
    except VerifyError as error:
        outcome.error = error
