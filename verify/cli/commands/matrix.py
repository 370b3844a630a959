"""`verify matrix`: the matrix M of Lemmas 3 and 4."""

import argparse
from collections.abc import Iterable

from flint import fmpq

from verify.cli.output import add_json_option, print_json, print_table
from verify.constructions.matrix import Rows, matrix
from verify.rationals import brief, with_decimal

_SHOWN_BY_DEFAULT = 10


def configure(parser: argparse.ArgumentParser) -> None:
    add_node_options(parser)
    parser.add_argument("--inverse", action="store_true", help="invert M as well")
    parser.add_argument(
        "--entries", action="store_true", help=f"print M also when ell is above {_SHOWN_BY_DEFAULT}"
    )
    add_json_option(parser)


def add_node_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ell", metavar="L", help="the number of nodes; needed unless --nodes is given")
    parser.add_argument(
        "--nodes", metavar="T1,T2,…", help="distinct rationals such as 2,6,7/2 (default: Lemma 3's search)"
    )


def run(arguments: argparse.Namespace) -> int:
    result = matrix(arguments.ell, arguments.nodes, arguments.inverse)
    entries = result.entries() if arguments.entries or len(result.nodes) <= _SHOWN_BY_DEFAULT else None
    if arguments.json:
        print_json(
            {
                "nodes": result.nodes,
                "matrix": entries and _as_text(entries),
                "determinant": result.determinant,
                "solution": result.solution,
                "inverse": result.inverse and _as_text(result.inverse),
            }
        )
        return 0
    source = "Lemma 3's search" if arguments.nodes is None else "the command line"
    print(f"ℓ = {len(result.nodes)}, nodes from {source}\ndet M = {with_decimal(result.determinant)}\n")
    print_table([("node t", "solution x*"), *_shortened(zip(result.nodes, result.solution, strict=True))])
    for title, rows in ("M", entries), ("inverse of M", result.inverse):
        if rows:
            print(f"\n{title}")
            print_table(_shortened(rows))
    return 0


def _as_text(rows: Rows) -> list[list[str]]:
    return [[str(entry) for entry in row] for row in rows]


def _shortened(rows: Iterable[Iterable[fmpq]]) -> list[list[str]]:
    return [[brief(entry) for entry in row] for row in rows]
