"""Run the cross-checks, and compare each exact confidence interval with its bound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError, LimitError, Undecided
from verify.progress import progress
from verify.rationals import Number, brief, integer, rational
from verify.sampling.checks import children, good_and_bad, hidden_sets, near_additive, random_sets, submodular
from verify.sampling.checks.experiment import Check, Relation
from verify.sampling.intervals import confidence_interval

MAX_SCALE = 1000


def _catalogue_order(check: Check) -> list[str]:
    return [piece.zfill(2) for piece in re.split(r"(\d+)", check.id)]


CHECKS = sorted(
    (
        value
        for module in (random_sets, children, good_and_bad, hidden_sets, submodular, near_additive)
        for value in vars(module).values()
        if isinstance(value, Check)
    ),
    key=_catalogue_order,
)


@dataclass(frozen=True)
class Outcome:
    """One check. It `agrees` unless its whole interval contradicts `quantity relation bound`.

    `could_fail` is false if no result of so few trials would have done that.
    """

    id: str
    name: str
    quantity: str
    trials: int
    estimate: fmpq
    interval: tuple[fmpq, fmpq]
    relation: Relation
    bound: fmpq
    agrees: bool
    could_fail: bool


@dataclass(frozen=True)
class CrossChecks:
    """If every bound is right, all checks agree except with chance at most `false_alarm`."""

    seed: int
    false_alarm: fmpq
    checks: list[Outcome]

    @property
    def agrees(self) -> bool:
        return all(outcome.agrees for outcome in self.checks)


def select(names: list[str]) -> list[Check]:
    """The checks of these statements or keys; all of them if none is named."""
    known = {name for check in CHECKS for name in (check.id, check.key)}
    for name in names:
        if name not in known:
            nearest = get_close_matches(name.lower(), known, n=1)
            hint = f"; the nearest is {nearest[0]}" if nearest else ""
            raise InputError(f"{name!r} has no sampling check{hint} (see `verify sample --list`)")
    return [check for check in CHECKS if not names or check.id in names or check.key in names]


def _run(check: Check, seed: int, scale: fmpq, miss: fmpq, planted: fmpq | None) -> Outcome:
    # A stream of its own gives a check the same trials whichever others run beside it.
    experiment = check.design(np.random.default_rng([*check.key.encode(), seed]))
    trials = int((scale * experiment.trials).ceil())
    batches = range(0, trials, experiment.trials)
    successes = sum(experiment.count(min(experiment.trials, trials - done)) for done in batches)
    interval = confidence_interval(successes, trials, miss)
    relation, bound = experiment.relation, experiment.bound if planted is None else planted

    def allows(low: fmpq, high: fmpq) -> bool:
        return (relation == ">=" or low <= bound) and (relation == "<=" or bound <= high)

    return Outcome(
        id=check.id,
        name=check.name,
        quantity=experiment.quantity,
        trials=trials,
        estimate=fmpq(successes, trials),
        interval=interval,
        relation=relation,
        bound=bound,
        agrees=allows(*interval),
        could_fail=not all(allows(*confidence_interval(count, trials, miss)) for count in (0, trials)),
    )


def sample(
    ids: str | Iterable[str] = (),
    *,
    seed: int = 0,
    scale: Number = 1,
    false_alarm: Number = "1/10000",
    bound: Number | None = None,
) -> CrossChecks:
    """Cross-check the probabilistic statements by simulation. The outcome never changes a verdict.

    `ids` names statements ("ops.lemma1") or single checks ("ops.theorem2:informed"); by default all run.
    `scale` multiplies the numbers of trials. `false_alarm` bounds the chance that any check disagrees with
    a right bound. `bound` replaces the bound of the one check named, to see whether the trials reject it.
    """
    checks = select([ids] if isinstance(ids, str) else list(ids))
    seed = integer(seed, "the seed", least=0)
    factor, rate = rational(scale, "the scale"), rational(false_alarm, "the false-alarm rate")
    planted = None if bound is None else rational(bound, "the bound")
    if factor <= 0:
        raise InputError(f"the scale must be positive, not {brief(factor)}")
    if factor > MAX_SCALE:
        raise LimitError(f"the scale is past the limit of {MAX_SCALE}")
    if not 0 < rate < 1:
        raise InputError(f"the false-alarm rate must lie strictly between 0 and 1, not {brief(rate)}")
    if planted is not None and len(checks) > 1:
        raise InputError(
            f"a bound is for one check, and {len(checks)} are selected: name one, as {checks[0].key}"
        )
    outcomes = [
        _run(check, seed, factor, rate / len(checks), planted) for check in progress(checks, "sampling")
    ]
    if not any(outcome.could_fail for outcome in outcomes):
        raise Undecided("nothing was tested: no result of these trials could contradict a bound")
    return CrossChecks(seed, rate, outcomes)
