"""`verify diff`: proof regression between two folders of certificates."""

import argparse
from dataclasses import asdict

from verify.cli.certificates import add_jobs_option, counted, print_wrapped
from verify.cli.output import add_json_option, print_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the folder to measure against")
    parser.add_argument("new", metavar="NEW", help="the folder that must establish as much; it is checked")
    add_jobs_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    from verify.store.comparing import diff

    result = diff(arguments.old, arguments.new, arguments.jobs)
    if arguments.json:
        print_json({"ok": result.ok} | asdict(result))
    else:
        for title, changes in ("Regressions", result.regressions), ("Improvements", result.improvements):
            if changes:
                print(title)
                print_wrapped([(change.name, f"{change.kind}: {change.detail}") for change in changes], "  ")
        found = counted(len(result.regressions), "regression") if result.regressions else "no regression"
        print(f"Compared {counted(result.compared, 'claim')}: {found}.")
    return 0 if result.ok else 1
