"""The function behind `verify report`."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from verify.kernel.errors import InputError, Undecided
from verify.rationals import Number, brief, rational
from verify.reporting.contents import gather
from verify.reporting.pages import MARK, pages
from verify.store.checking import DEFAULT_FOLDER, AnyPath
from verify.store.workers import processors
from verify.store.writing import write_whole

if TYPE_CHECKING:
    from verify.sampling.checks.runner import CrossChecks

DEFAULT_SCALE = "1/10"


@dataclass(frozen=True)
class Report:
    """`disagreements` are the cross-checks that failed, each with its reason. They change no verdict."""

    index: Path
    statements: int
    claims: int
    lemmas: int
    disagreements: dict[str, str]


def report(
    certificates: AnyPath = DEFAULT_FOLDER,
    *,
    out: AnyPath = "report",
    only: str | Iterable[str] = (),
    scale: Number = DEFAULT_SCALE,
    second_opinion: bool = False,
    jobs: int | None = 1,
) -> Report:
    """Check a folder of certificates, or one file, and write a static site about them in the folder `out`.

    A folder that holds claims of the papers must hold them all, unless `only` names some statements or a
    paper. `scale` multiplies the trials of the sampling cross-checks, as for `sample`; 0 leaves them out.
    With `second_opinion`, z3 is asked to confirm the inferences, and the pages say which it did.

    Raises Rejected if a certificate is missing or does not check, and InputError rather than replace a file
    that no report wrote. Either way, nothing is written.
    """
    folder, factor = Path(out), rational(scale, "the scale")
    if factor < 0:
        raise InputError(f"the scale cannot be negative, and is {brief(factor)}")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    _require_ours([folder / "index.html"])
    contents = gather(Path(certificates), [only] if isinstance(only, str) else list(only), jobs)
    sampling = _cross_checks(contents.statements, factor) if factor and contents.statements else None
    disagreements = {
        f"{check.id}:{check.name}": "sampling disagrees with the bound"
        for check in (sampling.checks if sampling else ())
        if not check.agrees
    }
    confirmation = None
    if second_opinion:
        from verify.reporting.confirmation import confirm

        confirmation = confirm(contents.results, jobs or processors())
        disagreements |= {r.id: confirmation.opinions[r].failures[0] for r in confirmation.failures}
    texts = {folder / name: text for name, text in pages(contents, sampling, factor, confirmation)}
    _require_ours(texts)
    for path, text in texts.items():
        write_whole(path, text)
    for path in (folder / "pages").glob("*.html"):
        if path not in texts and _is_ours(path):
            path.unlink()
    return Report(
        folder / "index.html",
        len(contents.statements),
        len(contents.results) - len(contents.lemmas),
        len(contents.lemmas),
        disagreements,
    )


def _cross_checks(statements: Collection[str], scale: Number) -> "CrossChecks | None":
    from verify.sampling.checks.runner import CHECKS, sample

    names = [check.id for check in CHECKS if check.id in statements]
    try:
        return sample(names, scale=scale) if names else None
    except Undecided:  # too few trials to test anything, so there is nothing to show
        return None


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return MARK.encode() in file.read(200)


def _require_ours(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() and not _is_ours(path):
            raise InputError(
                f"{path} is not from a report, and would be lost; choose another folder with --out"
            )
