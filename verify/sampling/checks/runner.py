"""Run the cross-checks, and compare each exact confidence interval with its bound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from flint import fmpq

from verify.claimfiles.loading import FOLDERS, Entry
from verify.kernel.errors import InputError, LimitError, Undecided
from verify.progress import progress
from verify.rationals import Number, brief, integer, rational
from verify.sampling.checks import children, good_and_bad, hidden_sets, near_additive, random_sets, submodular
from verify.sampling.checks.experiment import Check, Relation
from verify.sampling.checks.identities import DIGITS, POINTS, Identity, compare_sides, identities
from verify.sampling.intervals import confidence_interval

MAX_SCALE = 1000
MAX_DIGITS = 1000
ALL_IDENTITIES = "identities"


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

    `could_fail` is false if no result of so few trials would have done that. `claim` is the proved claim that
    states the bound, or None for a planted one. If `derived` is set, the bound is only worked out from it.
    """

    id: str
    name: str
    claim: str | None
    derived: bool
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
    digits: int
    identities: list[Identity]

    @property
    def agrees(self) -> bool:
        return all(x.agrees for x in self.checks) and all(x.agrees is not False for x in self.identities)


def select(names: list[str]) -> tuple[list[Check], list[Entry]]:
    """The checks and the identities that these names stand for; all of them if none is named."""
    known = {name for check in CHECKS for name in (check.id, check.key, check.id.partition(".")[0])}
    entries = identities([]) if not names or ALL_IDENTITIES in names else []
    for name in (name for name in names if name != ALL_IDENTITIES):
        found = identities([name]) if ":" not in name and name.partition(".")[0] in FOLDERS else []
        if not found and name not in known:
            nearest = get_close_matches(name.lower(), [*sorted(known), ALL_IDENTITIES], n=1)
            hint = f"; the nearest is {nearest[0]}" if nearest else ""
            raise InputError(f"{name!r} has no sampling check or identity{hint} (see `verify sample --list`)")
        entries += found
    checks = [c for c in CHECKS if not names or {c.id, c.key, c.id.partition(".")[0]}.intersection(names)]
    return checks, list(dict.fromkeys(entries))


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
        claim=check.claim if planted is None else None,
        derived=check.derived and planted is None,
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
    digits: int = DIGITS,
) -> CrossChecks:
    """Simulate the probabilistic statements, and evaluate the identities. This never changes a verdict.

    `ids` names statements ("ops.lemma1") or single checks ("ops.theorem2:informed"), or for their identities
    papers, files and claims; "identities" is all of those. By default everything runs. `scale` multiplies the
    numbers of trials and points. `false_alarm` bounds the chance that any check disagrees with a right bound.
    `bound` replaces the bound of the one check named, to see whether the trials reject it. `digits` is the
    precision of the identities.
    """
    seed, digits = integer(seed, "the seed", least=0), integer(digits, "the number of digits", least=30)
    factor, rate = rational(scale, "the scale"), rational(false_alarm, "the false-alarm rate")
    planted = None if bound is None else rational(bound, "the bound")
    if factor <= 0:
        raise InputError(f"the scale must be positive, not {brief(factor)}")
    if factor > MAX_SCALE:
        raise LimitError(f"the scale is past the limit of {MAX_SCALE}")
    if digits > MAX_DIGITS:
        raise LimitError(f"the number of digits is past the limit of {MAX_DIGITS}")
    if not 0 < rate < 1:
        raise InputError(f"the false-alarm rate must lie strictly between 0 and 1, not {brief(rate)}")
    checks, entries = select([ids] if isinstance(ids, str) else list(ids))
    if planted is not None and len(checks) != 1:
        raise InputError(
            f"a bound is for one check, and {len(checks)} are selected: "
            f"name one, as {(checks or CHECKS)[0].key}"
        )
    outcomes = [
        _run(check, seed, factor, rate / len(checks), planted) for check in progress(checks, "sampling")
    ]
    points = int((factor * POINTS).ceil())
    compared = [
        compare_sides(entry, seed, points, digits)
        for entry in progress(entries if planted is None else [], "identities")
    ]
    if not any(x.could_fail for x in outcomes) and not any(x.points for x in compared):
        cause = "no result of these trials could contradict a bound" if outcomes else compared[0].reason
        raise Undecided(f"nothing was tested: {cause}")
    return CrossChecks(seed, rate, outcomes, digits, compared)
