"""How commands print: one JSON object, or aligned text."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def print_json(document: object) -> None:
    """Exact numbers (fmpq, fmpz) and paths are written as strings."""
    json.dump(document, sys.stdout, indent=2, default=str)
    print()


def print_table(rows: Iterable[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
