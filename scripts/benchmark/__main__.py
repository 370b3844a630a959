"""Run the chosen groups of rows and print the table. Exits 1 if an answer differs or no row could run."""

import argparse
import pkgutil
import sys
from importlib import import_module
from random import Random, randrange

from scripts.benchmark import rows
from scripts.benchmark.harness import Comparison, PeerMissing
from verify.cli.output import print_table
from verify.progress import progress


def main() -> int:
    groups = [module.name for module in pkgutil.iter_modules(rows.__path__)]
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(groups)} (default: all)")
    parser.add_argument("--seed", type=int, default=randrange(10**6), help="default: drawn afresh")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(groups):
        parser.error(f"no group {min(unknown)!r}; choose from {', '.join(groups)}")

    table = []
    for group in progress(arguments.groups or groups, "benchmark"):
        try:
            for comparison in import_module(f"{rows.__name__}.{group}").compare(Random(arguments.seed)):
                table.append(_cells(comparison))
        except PeerMissing as missing:
            print(f"{group}: skipped, as {missing}", file=sys.stderr)
    print(f"Seconds of CPU time, seed {arguments.seed}\n")
    print_table([("work", "peer", "ours", "theirs", "ratio", "target", "answers"), *table])
    return 0 if table and all(cells[-1] == "agree" for cells in table) else 1


def _cells(row: Comparison) -> tuple[str, ...]:
    ratio = row.peer.seconds / row.ours.seconds
    target = f"{row.target:g}× {'met' if ratio >= row.target else 'MISSED'}" if row.target else ""
    answers = "agree" if row.ours.answer == row.peer.answer else "DIFFER"
    times = f"{row.ours.seconds:.3f}", f"{row.peer.seconds:.3f}", f"{ratio:.1f}×"
    return row.work, row.peer_name, *times, target, answers


if __name__ == "__main__":
    sys.exit(main())
