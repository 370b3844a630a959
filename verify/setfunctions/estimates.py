"""What random sets say about α and γ where the table is out of reach. They prove no guarantee."""

import random
from dataclasses import dataclass

from flint import fmpq

from verify.progress import progress
from verify.setfunctions.objectives import Objective

TRIALS = 200
_LARGEST_SET = 12


@dataclass(frozen=True)
class Estimates:
    """The extremes over `trials` random instances of each definition. Both err on the hopeful side."""

    alpha_at_least: fmpq
    gamma_at_most: fmpq
    trials: int
    seed: int


def estimate(objective: Objective, seed: int) -> Estimates | None:
    """None if a sample shows that the function is not monotone."""
    draw, value = random.Random(seed), objective.value
    kept, ratio = fmpq(1), fmpq(1)
    for _ in progress(range(TRIALS), "sampling"):
        chosen = draw.sample(range(len(objective.names)), draw.randint(2, _LARGEST_SET))
        cut = draw.randint(0, len(chosen) - 2)
        base, added = chosen[:cut], chosen[cut:]
        start, end = value(base), value(chosen)
        gains = [value([*base, e]) - start for e in added]
        late = end - value(chosen[:-1])
        if min(*gains, late, end - start) < 0:
            return None
        if end > start:
            ratio = min(ratio, sum(gains, fmpq(0)) / (end - start))
        if gains[-1] > 0:
            kept = min(kept, late / gains[-1])
    return Estimates(1 - kept, ratio, TRIALS, seed)
