"""`verify prove`: settle the claims of a file."""

import argparse
from pathlib import Path

from verify.cli.output import add_json_option, print_json
from verify.proving.ranges import read_settings
from verify.proving.settling import DEFAULT_TIMEOUT, prove


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a .claim file")
    parser.add_argument("--claim", metavar="NAME", help="settle this claim only")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="fix a parameter, with a result for each case: n=6, k=1..n, a=0,1/2",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the certificates here")
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT,
        metavar="S",
        help="seconds for each claim (default: 60)",
    )
    parser.add_argument("--full", action="store_true", help="print every inequality and every value")
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    results = prove(
        arguments.file, arguments.claim, read_settings(arguments.set), arguments.out, arguments.timeout
    )
    if arguments.json:
        print_json(results.as_json(arguments.full))
    else:
        print(results.text(arguments.full))
    return results.exit_code
