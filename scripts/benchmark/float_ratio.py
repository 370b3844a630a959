"""The peer of `analyze`: γ alone, in numpy floats, over all 3^n pairs. Usage: float_ratio.py KIND FILE."""

import json
import sys
import time
from pathlib import Path

import numpy as np

BATCH = 2**15


def submodularity_ratio(values):
    """Bases with equally many free elements go in batches that fit the cache; sums are built by doubling."""
    full, best = len(values) - 1, 1.0
    sizes = np.bitwise_count(np.arange(full + 1))
    for count in range(2, full.bit_length() + 1):
        level, length = np.flatnonzero(sizes == full.bit_length() - count), max(BATCH >> count, 1)
        for start in range(0, len(level), length):
            bases = level[start : start + length]
            unions, sums = np.empty((1 << count, len(bases)), np.int64), np.empty((1 << count, len(bases)))
            unions[0], sums[0], free, here = bases, 0, full ^ bases, values[bases]
            for half in (1 << j for j in range(count)):
                bit = free & -free
                free ^= bit
                np.add(unions[:half], bit, out=unions[half : 2 * half])
                np.add(sums[:half], values[bases | bit] - here, out=sums[half : 2 * half])
            with np.errstate(all="ignore"):
                best = np.fmin.reduce(sums / (values.take(unions) - here), axis=None, initial=best)
    return float(best)


def a_optimal(rows):
    """The table at β = σ = 1, by one rank-one update of the posterior for each set."""
    posteriors = np.eye(rows.shape[1])[None]
    for row in rows:
        moved = posteriors @ row
        shrunk = posteriors - moved[:, :, None] * (moved / (1 + moved @ row)[:, None])[:, None, :]
        posteriors = np.concatenate([posteriors, shrunk])
    return rows.shape[1] - np.trace(posteriors, axis1=1, axis2=2)


def read(kind, path):
    if kind == "a-optimal":
        return a_optimal(np.loadtxt(path, delimiter=","))
    if path.suffix == ".json":
        return np.array(json.loads(path.read_text()), float)
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=1)  # takes the rows to be in mask order


if __name__ == "__main__":
    table = read(sys.argv[1], Path(sys.argv[2]))
    begun = time.process_time()
    print(json.dumps({"gamma": submodularity_ratio(table), "seconds": time.process_time() - begun}))
