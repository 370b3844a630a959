"""`verify sample`: cross-check the probabilistic statements by simulation."""

import argparse
from dataclasses import asdict

from verify.cli.output import add_json_option, print_json, print_table
from verify.rationals import decimal

_SIGNS = {"<=": "≤", "=": "=", ">=": "≥"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", nargs="*", metavar="ID", help="a statement (ops.lemma1) or one check (ops.theorem2:informed)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--scale", default="1", metavar="X", help="multiply the numbers of trials by X")
    parser.add_argument(
        "--false-alarm",
        default="1/10000",
        metavar="P",
        help="the chance that any check disagrees with a right bound (default: %(default)s)",
    )
    parser.add_argument("--bound", metavar="B", help="test this bound in place of one check's own")
    parser.add_argument("--list", action="store_true", help="list the checks, and run none")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.sampling.checks.runner import sample, select

    if arguments.list:
        keys = [check.key for check in select(arguments.ids)]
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
    )
    if arguments.json:
        print_json(asdict(result))
    else:
        rows = [
            (
                f"{outcome.id}:{outcome.name}",
                f"{outcome.trials:,}",
                decimal(outcome.estimate, 4),
                "[{}, {}]".format(*(decimal(end) for end in outcome.interval)),
                f"{_SIGNS[outcome.relation]} {decimal(outcome.bound, 4)}",
                ("agrees" if outcome.could_fail else "too few trials") if outcome.agrees else "DISAGREES",
            )
            for outcome in result.checks
        ]
        print_table([("check", "trials", "estimate", "interval", "bound", "result"), *rows])
        print()
        agreeing = sum(outcome.agrees and outcome.could_fail for outcome in result.checks)
        for outcome in result.checks:
            if arguments.ids or not outcome.agrees:
                print(f"{outcome.id}:{outcome.name}: {outcome.quantity}")
        print(
            f"{agreeing} of {len(rows)} agree (seed {result.seed}; "
            f"chance of any false alarm at most {result.false_alarm}). Sampling gives no verdict."
        )
    return 0 if result.agrees else 1
