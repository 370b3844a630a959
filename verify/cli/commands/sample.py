"""`verify sample`: cross-check the probabilistic statements by simulation, and the identities at points."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from verify.cli.output import add_json_option, print_json, print_table
from verify.rationals import decimal

if TYPE_CHECKING:
    from verify.sampling.checks.runner import CrossChecks

_SIGNS = {"<=": "≤", "=": "=", ">=": "≥"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids",
        nargs="*",
        metavar="ID",
        help="a statement (ops.lemma1), one check (ops.theorem2:informed), a file or claim, or `identities`",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--scale", default="1", metavar="X", help="multiply the numbers of trials and points by X"
    )
    parser.add_argument(
        "--false-alarm",
        default="1/10000",
        metavar="P",
        help="the chance that any check disagrees with a right bound (default: %(default)s)",
    )
    parser.add_argument("--bound", metavar="B", help="test this bound in place of one check's own")
    parser.add_argument("--digits", type=int, default=60, metavar="D", help="for identities (default: 60)")
    parser.add_argument("--list", action="store_true", help="list the checks and identities, and run none")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.sampling.checks.runner import sample, select

    if arguments.list:
        checks, identities = select(arguments.ids)
        keys = [check.key for check in checks] + [entry.id for entry in identities]
        if arguments.json:
            print_json({"available": keys})
        else:
            print("\n".join(keys))
        return 0
    result = sample(
        arguments.ids,
        seed=arguments.seed,
        scale=arguments.scale,
        false_alarm=arguments.false_alarm,
        bound=arguments.bound,
        digits=arguments.digits,
    )
    if arguments.json:
        print_json(asdict(result))
    else:
        if result.checks:
            _print_checks(result, instances=bool(arguments.ids))
        if result.identities:
            _print_identities(result)
        print("Sampling gives no verdict.")
    return 0 if result.agrees else 1


def _print_checks(result: "CrossChecks", instances: bool) -> None:
    rows = [
        (
            f"{outcome.id}:{outcome.name}",
            f"{outcome.trials:,}",
            decimal(outcome.estimate, 4),
            "[{}, {}]".format(*(decimal(end) for end in outcome.interval)),
            f"{_SIGNS[outcome.relation]} {decimal(outcome.bound, 4)}",
            ("agrees" if outcome.could_fail else "too few trials") if outcome.agrees else "DISAGREES",
            f"derived from {outcome.claim}" if outcome.derived else outcome.claim or "(given by --bound)",
        )
        for outcome in result.checks
    ]
    print_table([("check", "trials", "estimate", "interval", "bound", "result", "proved as"), *rows])
    print()
    agreeing = sum(outcome.agrees and outcome.could_fail for outcome in result.checks)
    for outcome in result.checks:
        if instances or not outcome.agrees:
            print(f"{outcome.id}:{outcome.name}: {outcome.quantity}")
    print(
        f"{agreeing} of {len(rows)} checks agree (seed {result.seed}; "
        f"chance of any false alarm at most {result.false_alarm})."
    )


def _print_identities(result: "CrossChecks") -> None:
    for identity in result.identities:
        if not identity.agrees:
            verdict = "not tested" if identity.agrees is None else "DISAGREES"
            print(f"{identity.id}: {verdict}: {identity.reason}")
    tested = [identity for identity in result.identities if identity.points]
    agreeing = [identity for identity in tested if identity.agrees]
    print(
        f"{len(agreeing)} of {len(tested)} identities agree, at {sum(x.points for x in tested):,} points and "
        f"{result.digits} digits ({sum(not x.nonzero for x in agreeing)} only where both sides are 0)."
    )
    if untested := len(result.identities) - len(tested):
        print(f"No point was found for {untested} more.")
