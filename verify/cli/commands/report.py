"""`verify report`: a static site about checked certificates."""

import argparse
from dataclasses import asdict

from verify.cli.certificates import add_jobs_option, counted, print_failures
from verify.cli.output import add_json_option, print_json
from verify.reporting.site import DEFAULT_SCALE, report
from verify.store.checking import DEFAULT_FOLDER


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "certificates",
        nargs="?",
        default=DEFAULT_FOLDER,
        metavar="PATH",
        help="a folder of certificates, or one file (default: %(default)s)",
    )
    parser.add_argument("--out", default="report", metavar="DIR", help="default: %(default)s")
    parser.add_argument(
        "--only", action="append", default=[], metavar="ID", help="one statement or paper; may be repeated"
    )
    parser.add_argument(
        "--scale",
        default=DEFAULT_SCALE,
        metavar="X",
        help="multiply the trials of the sampling cross-checks; 0 leaves them out (default: %(default)s)",
    )
    parser.add_argument("--second-opinion", action="store_true", help="have z3 confirm the inferences too")
    add_jobs_option(parser)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    built = report(
        arguments.certificates,
        out=arguments.out,
        only=arguments.only,
        scale=arguments.scale,
        second_opinion=arguments.second_opinion,
        jobs=arguments.jobs,
    )
    if arguments.json:
        print_json(asdict(built))
    else:
        statements = f" of {counted(built.statements, 'statement')}" if built.statements else ""
        print(f"Checked {counted(built.claims, 'claim')}{statements}, and {counted(built.lemmas, 'lemma')}.")
        print(f"Open {built.index}")
    print_failures(built.disagreements.items())
    return 1 if built.disagreements else 0
