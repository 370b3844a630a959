"""`verify export`: write a certificate in another notation."""

import argparse
from pkgutil import resolve_name

from verify.cli.output import add_json_option, print_json

# Each function checks the certificate at a path, and returns the text.
FORMATS = {
    "latex": "verify.export.latex:latex",
    "smtlib": "verify.export.smtlib.opinion:smtlib",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "certificate", metavar="CERTIFICATE", help="a certificate's file; it is checked first"
    )
    parser.add_argument("--format", required=True, choices=FORMATS, type=str.lower)
    add_json_option(parser)


def run(arguments: argparse.Namespace) -> int:
    text = resolve_name(FORMATS[arguments.format])(arguments.certificate)
    if arguments.json:
        print_json({"certificate": arguments.certificate, "format": arguments.format, "text": text})
    else:
        print(text, end="")
    return 0
