"""`verify analyze`: exact properties of one set function."""

import argparse

from verify.cli.output import add_json_option, print_json

_KINDS = """\
kinds:
  table              CSV with the columns set,value; or a .json list indexed by bit mask
  a-optimal          one experiment a row
  determinantal      a covariance matrix
  facility-location  one customer a row, one facility a column
  coverage           one item a row, one element a column of 0s and 1s, and optionally a column `weight`
  regression         one observation a row; the last column is the target
  lp                 the objective and a 0 in the first row, then one constraint a·x ≤ b a row
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _KINDS, argparse.RawDescriptionHelpFormatter
    parser.add_argument("kind", metavar="KIND", help="what the file holds (see below)")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--k", type=int, help="the budget: adds greedy, the optimum and the guarantee")
    parser.add_argument(
        "--columns",
        type=lambda text: text.split(","),
        help="the columns to read: names, positions from 1, or ranges, as in age,3,5-9",
    )
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns (default: if it has no number)",
    )
    parser.add_argument("--beta", help="a-optimal: the prior has variance 1/β² (default 1)")
    parser.add_argument("--sigma", help="a-optimal, determinantal: the noise has variance σ² (default 1)")
    parser.add_argument("--normalize", action="store_true", help="a-optimal: scale each row to unit length")
    parser.add_argument("--target", help="regression: the column to explain (default: the last)")
    parser.add_argument("--seed", type=int, default=0, help="for the estimates past 20 elements (default 0)")
    parser.add_argument("--out", metavar="DIR", help="write a certificate into this folder")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.setfunctions.analysis import analyze

    options = ("k", "columns", "header", "beta", "sigma", "normalize", "target", "seed", "out")
    result = analyze(arguments.file, arguments.kind, **{name: getattr(arguments, name) for name in options})
    if arguments.json:
        print_json(result.document())
    else:
        print(result)
    return 0
