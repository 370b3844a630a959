"""`verify tightness`: the instance on which greedy meets its guarantee."""

import argparse

from verify.cli.output import add_json_option, print_json, print_table
from verify.constructions.quantity import describe
from verify.constructions.tightness import tightness

_LABELS = {
    "alpha": "curvature α",
    "gamma": "submodularity ratio γ",
    "greedy": "greedy, ties to the first element",
    "greedy_preferring_omega": "greedy, ties to Ω",
    "optimum": "optimum",
    "ratio": "greedy / optimum",
    "guarantee": "guarantee",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--k", help="the budget, at least 2 (default: symbolic)")
    parser.add_argument("--alpha", metavar="A", help="the curvature, in [0, 1] (default: symbolic)")
    parser.add_argument("--gamma", metavar="G", help="the submodularity ratio, in (0, 1] (default: symbolic)")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    result = tightness(arguments.k, arguments.alpha, arguments.gamma)
    if arguments.json:
        print_json({name: getattr(result, name) for name in ("k", *_LABELS, "method")})
        return 0
    print_table((label, describe(getattr(result, name))) for name, label in _LABELS.items())
    print(f"\nMethod: {result.method}.")
    print("The poster's f(x) is read with a factor x in its last term, which is missing as printed.")
    return 0
