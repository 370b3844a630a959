"""`verify check`: check certificates, and print what each one settles."""

import argparse
from pathlib import Path

from verify.claimfiles.loading import packaged_entry
from verify.cli.certificates import (
    add_jobs_option,
    counted,
    details,
    print_failures,
    print_source,
    print_wrapped,
)
from verify.cli.output import add_json_option, print_json
from verify.store.acceptance import Outcome, in_catalogue
from verify.store.checking import check


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a certificate or a folder (default: certificates)",
    )
    parser.add_argument("--against", metavar="FILE", help="they must settle exactly the claims of this file")
    parser.add_argument("--quiet", action="store_true", help="print only the failures and the count")
    add_jobs_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    result = check(*arguments.paths, against=arguments.against, jobs=arguments.jobs)
    accepted = [outcome for outcome in result.outcomes if not outcome.error]
    if arguments.json:
        print_json({"ok": result.ok, "results": [_as_json(outcome) for outcome in result.outcomes]})
    else:
        for outcome in () if arguments.quiet else accepted:
            if outcome.accepted.verdict != "lemma" or outcome.path in arguments.paths:
                _print(outcome)
    print_failures((outcome.path or outcome.id, outcome.error) for outcome in result.failures)
    if not arguments.json:
        lemmas = sum(outcome.accepted.verdict == "lemma" for outcome in accepted)
        failed = f"; {len(result.failures)} FAILED" if result.failures else ""
        print(f"Accepted {counted(len(accepted) - lemmas, 'claim')} and {counted(lemmas, 'lemma')}{failed}.")
    return result.exit_code


def _as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "accepted": not outcome.error,
        "statement": None if outcome.error else outcome.source,
    } | outcome.as_json()


def _print(outcome: Outcome) -> None:
    verdict = outcome.accepted.verdict
    print(f"{outcome.id}: {'a lemma, which is no verdict on a claim' if verdict == 'lemma' else verdict}")
    if in_catalogue(outcome.id):  # its definitions are the package's: `verify show` prints them
        entry = packaged_entry(outcome.id)
        print_source(entry.file.declaration(entry.node))
    else:
        print_source(outcome.source)
    print_wrapped(details(outcome), "  ")
    print()
