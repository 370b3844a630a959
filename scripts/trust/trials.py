"""Run a seeded experiment many times."""

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random

from scripts.trust.python_meaning import TooLarge
from verify.kernel.limits import budget


def tally(trial: Callable[[Random], str], seeds: Iterable[int]) -> Counter[str]:
    """How often each outcome came up. A fault is raised."""
    outcomes: Counter[str] = Counter()
    for seed in seeds:
        try:
            with budget():
                outcomes[trial(Random(seed))] += 1
        except TooLarge:
            outcomes["skipped as too large"] += 1
    return outcomes
