"""`report` has no peer: it is timed beside `check` on the same certificates, and on ten times as many."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from scripts.benchmark.harness import Comparison, time_verify
from verify.kernel.certificate import load
from verify.store.writing import save

_CLAIMS = 100
_CLAIM = '''
@claim
def diminishing_{0}(f: SetFunction):
    """A pair is worth at most its two elements."""
    assume(normalized(f), submodular(f, ground(4)))
    show({1} * f({{0, 1}}) <= {1} * (f({{0}}) + f({{1}})))
'''


def compare(random: Random) -> Iterator[Comparison]:
    with TemporaryDirectory() as temporary:
        root = Path(temporary)
        time_verify("all", "--out", root / "papers")
        yield _beside_check("report, the whole catalogue", root / "papers")

        factor = random.randrange(2, 100)
        (root / "own.claim").write_text(_CLAIM.format("0", factor))
        time_verify("prove", root / "own.claim", "--out", root / "own")
        model = load(root / "own/diminishing_0.json")
        for count in _CLAIMS, 10 * _CLAIMS:
            for i in range(count):
                name = f"diminishing_{i}"
                save(replace(model, id=name, source=model.source.replace(model.id, name)), root / "own")
            yield _beside_check(f"report, {count:,} claims of a user", root / "own")


def _beside_check(work: str, folder: Path) -> Comparison:
    """The answer is the number of certificates accepted."""
    ours = time_verify("report", folder, "--out", folder.parent / "report", "--jobs", 1)
    checked = time_verify("check", folder, "--jobs", 1)
    return Comparison(
        work,
        "check",
        ours.read(lambda document: document["claims"] + document["lemmas"]),
        checked.read(lambda document: len(document["results"])),
    )
