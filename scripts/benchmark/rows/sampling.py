"""`optimize` and `sample` have no peer: each is timed beside itself on ten times the work."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from scripts.benchmark.harness import Comparison, time_verify
from verify.sampling.samplers import feasible_sets

_N, _K, _SAMPLES = 100, 10, 100_000


def compare(random: Random) -> Iterator[Comparison]:
    seed = random.randrange(2**32)
    with TemporaryDirectory() as folder:
        paths = _write_samples(Path(folder), seed)
        for algorithm in ("max-marg-cont", "additive"):
            usual, tenfold = (
                time_verify("optimize", path, "--k", _K, "--algorithm", algorithm).read(
                    itemgetter("selection")
                )
                for path in paths
            )
            work = f"optimize, {algorithm}, {_SAMPLES:,} samples"
            yield Comparison(work, "itself, 10× the samples", usual, tenfold)
    usual, tenfold = (
        time_verify("sample", "--seed", seed, "--scale", scale).read(
            lambda document: [check["agrees"] for check in document["checks"]]
        )
        for scale in (1, 10)
    )
    yield Comparison("sample, every check", "itself, 10× the trials", usual, tenfold)


def _write_samples(folder: Path, seed: int) -> list[Path]:
    """Two files of one additive function, whose k best elements stand clear of the rest."""
    rng = np.random.default_rng(seed)
    weights = rng.integers(1, 100, _N) + 200 * (rng.permutation(_N) < _K)
    sets = feasible_sets(rng, _N, _K, 10 * _SAMPLES)
    rows = [f"{' '.join(map(str, sets[i]))},{value}\n" for i, value in enumerate(sets.totals(weights))]
    paths = [folder / "usual.csv", folder / "tenfold.csv"]
    for path, count in zip(paths, (_SAMPLES, len(rows)), strict=True):
        path.write_text("set,value\n" + "".join(rows[:count]))
    return paths
