"""`analyze`, all results exact, against γ alone in floats; and on tables full of ties, against itself."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from scripts.benchmark import float_ratio
from scripts.benchmark.harness import Comparison, Timed, require, time_call, time_process, time_verify
from scripts.experiments.instances import boston
from verify.rationals import rational
from verify.routines.table import subset_sums
from verify.setfunctions.analysis import analyze

N, K = 19, 6
PEER = "numpy floats, γ alone"


def compare(random: Random) -> Iterator[Comparison]:
    draw = np.random.default_rng(random.getrandbits(64))
    with TemporaryDirectory() as name:
        folder = Path(name)
        generic = _generic(draw, N)
        process, peer = _both("table", _as_json(generic, folder))
        yield Comparison(f"analyze, n = {N}, JSON: process", PEER, process, peer.read(_peer_gamma), 2)
        call = time_call(partial(analyze, generic, k=K)).read(lambda result: _rounded(result.gamma))
        yield Comparison(
            f"analyze, n = {N}: call", PEER, call, Timed(peer.answer["seconds"], _peer_gamma(peer.answer)), 2
        )

        for work, kind, path, target in [
            (f"n = {N}, CSV", "table", _as_csv(generic, folder), 2),
            (f"n = {N}, a-optimal", "a-optimal", _experiments(draw.normal(size=(N, 6)).round(3), folder), 2),
            ("n = 14, JSON", "table", _as_json(_generic(draw, 14), folder), None),
        ]:
            ours, theirs = _both(kind, path)
            yield Comparison(f"analyze, {work}: process", PEER, ours, theirs.read(_peer_gamma), target)

        for work, (values, gamma) in {"γ = 1": _coverage(draw), "size alone": _size_only(draw)}.items():
            tied = _analyze("table", _as_json(values, folder))
            itself = Timed(process.seconds, _rounded(gamma))
            yield Comparison(
                f"analyze, n = {N}, ties, {work}: process", "itself, generic", tied, itself, 1 / 3
            )

        rows = draw.normal(size=(N, 6)).round(3)
        distinct = _analyze("a-optimal", _experiments(rows, folder))
        for work, degenerate, submodular in [
            ("repeated rows", np.vstack([rows[:-3], rows[:3]]), False),
            ("a zero row", np.vstack([rows[:-1], 0 * rows[0]]), False),
            ("orthogonal rows", _orthogonal(draw), True),
            ("d = 1", rows[:, :1], True),
        ]:
            tied = _analyze("a-optimal", _experiments(degenerate, folder))
            gamma = 1 if submodular else float_ratio.submodularity_ratio(float_ratio.a_optimal(degenerate))
            itself = Timed(distinct.seconds, _rounded(gamma))
            yield Comparison(
                f"analyze, n = {N}, ties, {work}: process", "itself, generic", tied, itself, 1 / 3
            )

        require("mlxtend", "pip install mlxtend")
        rows = np.array(boston(), float)
        tied = _analyze("a-optimal", _experiments(rows, folder), "--normalize")
        noisy = _analyze("a-optimal", _experiments(draw.normal(0, 100, rows.shape), folder), "--normalize")
        table = float_ratio.a_optimal(rows / np.linalg.norm(rows, axis=1, keepdims=True))
        itself = Timed(noisy.seconds, _rounded(float_ratio.submodularity_ratio(table)))
        yield Comparison("analyze, n = 14, ties, Boston: process", "itself, generic", tied, itself, 1 / 3)


def _analyze(kind: str, path: Path, *options: str) -> Timed:
    return time_verify("analyze", kind, path, "--k", K, *options).read(
        lambda answer: _rounded(rational(answer["gamma"]))
    )


def _both(kind: str, path: Path) -> tuple[Timed, Timed]:
    return _analyze(kind, path), time_process(sys.executable, float_ratio.__file__, kind, path).read(
        json.loads
    )


def _rounded(gamma) -> str:
    return f"{float(gamma):.5g}"


def _peer_gamma(answer) -> str:
    return _rounded(answer["gamma"])


def _generic(draw, n: int) -> list[int]:
    """A concave function of random weights, with noise that keeps it monotone and breaks submodularity."""
    totals = subset_sums(draw.integers(10**8, 10**9, n).tolist())
    return ((totals**0.8).astype(np.int64) + draw.integers(0, 5 * 10**5, 1 << n) * (totals > 0)).tolist()


def _coverage(draw) -> tuple[list[int], float]:
    sets = np.arange(1 << N)
    items = [sum(1 << e for e in draw.choice(N, 3, replace=False).tolist()) for _ in range(40)]
    return sum(sets & item != 0 for item in items).tolist(), 1


def _size_only(draw) -> tuple[list[int], float]:
    gains = draw.integers(1, 10, N)
    gamma = min(gains[s] / gains[s:t].mean() for s in range(N) for t in range(s + 1, N + 1))
    return np.cumsum([0, *gains])[subset_sums([1] * N)].tolist(), gamma


def _orthogonal(draw):
    """The rows of a reflection in a drawn vector, scaled by drawn factors: exact in five decimals."""
    normal = draw.integers(1, 10, N)
    reflection = normal @ normal * np.eye(N) - 2 * np.outer(normal, normal)
    return reflection * draw.integers(50, 500, (N, 1)) / 10**5


def _as_json(values: list[int], folder: Path) -> Path:
    path = folder / "table.json"
    path.write_text(json.dumps(values))
    return path


def _as_csv(values: list[int], folder: Path) -> Path:
    sets, path = [""], folder / "table.csv"
    for e in range(N):
        sets += [f"{smaller} {e}".lstrip() for smaller in sets]
    rows = (f"{chosen},{value / 10**6:.6f}\n" for chosen, value in zip(sets, values, strict=True))
    path.write_text("set,value\n" + "".join(rows))
    return path


def _experiments(rows, folder: Path) -> Path:
    path = folder / "experiments.csv"
    np.savetxt(path, rows, fmt="%.5f", delimiter=",")
    return path
