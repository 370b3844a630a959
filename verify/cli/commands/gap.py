"""`verify gap`: the good and bad functions and their gap."""

import argparse

from verify.cli.commands.matrix import add_node_options
from verify.cli.output import add_json_option, print_json, print_table
from verify.constructions.gap import Mixture, gap
from verify.constructions.quantity import describe


def configure(parser: argparse.ArgumentParser) -> None:
    add_node_options(parser)
    parser.add_argument("--k", help="the size of each part (default: symbolic)")
    parser.add_argument("--m", help="the number of parts, a divisor of k (default: symbolic)")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    result = gap(arguments.ell, arguments.k, arguments.m, arguments.nodes)
    if arguments.json:
        print_json(vars(result) | {"good": _as_json(result.good), "bad": _as_json(result.bad)})
        return 0
    print(f"g(y) = {result.good}\nb(y) = {result.bad}\nwhere C(y; t) = t·(1 − (1 − 1/t)^y)")
    print(f"g and b agree on sizes up to {result.agree_up_to}\n")
    print_table((name, describe(getattr(result, name))) for name in ("alpha", "beta", "ratio"))
    print(f"\nMethod: {result.method}.")
    return 0


def _as_json(function: Mixture) -> dict[str, object]:
    return {"slope": str(function.slope), "terms": [{"node": t, "weight": w} for t, w in function.terms]}
