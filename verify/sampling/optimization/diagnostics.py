"""What the samples themselves say against the hypotheses of the guarantees."""

from math import comb

import numpy as np
from flint import fmpq

from verify.sampling.intervals import tail_at_most
from verify.sampling.samples import Array, Samples, Sets

_FALSE_ALARM = fmpq(1, 10**6)


def _fingerprints(sets: Sets) -> Array:
    return sets.totals(np.random.default_rng(0).integers(2**64, size=sets.n, dtype=np.uint64))


def contradiction(samples: Samples) -> str | None:
    """Why the values cannot be those of a monotone function that is 0 on the empty set, if that is plain."""
    sets, values = samples.sets, samples.numerators
    for faults, fault in (
        (values < 0, "has a negative value"),
        ((sets.sizes == 0) & (values != 0), "gives the empty set a value other than 0"),
    ):
        if faults.any():
            return f"sample {faults.argmax() + 1} {fault}"
    _, firsts, classes = np.unique(_fingerprints(sets), return_index=True, return_inverse=True)
    for index in np.flatnonzero(values != values[firsts[classes]]).tolist():
        if sets[first := firsts[classes[index]]] == sets[index]:
            return f"samples {first + 1} and {index + 1} give one set two values"
    return None


def is_complete(sets: Sets, size: int) -> bool:
    """Whether these sets of one size are all the sets of that size, each equally often."""
    _, counts = np.unique(_fingerprints(sets), return_counts=True)
    return len(counts) == comb(sets.n, size) and bool(counts.min() == counts.max())


def looks_uniform(sets: Sets, size: int) -> bool:
    """Whether no element is in far more or far fewer of these sets of one size than chance explains."""
    count, share, level = len(sets), fmpq(size, sets.n), _FALSE_ALARM / (4 * sets.n)
    occurrences = sets.occurrences()
    return not (
        tail_at_most(int(occurrences.max()), count, share, level)
        or tail_at_most(count - int(occurrences.min()), count, 1 - share, level)
    )
