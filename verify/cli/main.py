"""The `verify` command. Only the chosen command's module is imported."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from verify.garbage import YOUNG_ONLY
from verify.kernel.errors import InputError, VerifyError

COMMANDS = {
    "all": "bring the papers' certificates up to date, check them and print the table",
    "check": "check certificates, with no search",
    "diff": "find proof regressions between two folders of certificates",
    "show": "list the papers' statements, or show one in full",
    "prove": "settle the claims of a file",
    "matrix": "the matrix M of Lemmas 3 and 4, solved exactly",
    "zeta": "test the symmetry of the compact coverage function exhaustively",
    "gap": "the good and bad functions and their exact gap",
    "tightness": "build the instance on which greedy meets its bound, and measure it",
    "analyze": "exact properties of one set function",
    "optimize": "choose a set from (set, value) samples",
    "sample": "cross-check the probabilistic statements by simulation",
    "report": "build the reviewer's report",
    "export": "write a certificate as LaTeX or SMT-LIB",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def _run(argv: Sequence[str]) -> int:
    parser = _Parser(prog="verify", description="Exact, checkable mathematics about set functions.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = import_module(f"verify.cli.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    return int(arguments.run(arguments))


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    gc.set_threshold(*YOUNG_ONLY)
    atexit.register(gc.freeze)  # nor need terms be scanned and freed as the process ends
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads costs more than they give here
    if isinstance(sys.stdout, io.TextIOWrapper):  # results hold signs such as ≥, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except VerifyError as error:
        print(f"verify: {error}", file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:
        # The reader left early; keep the interpreter's last flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"verify: {error}", file=sys.stderr)
        return InputError.exit_code
    except KeyboardInterrupt:
        print("verify: interrupted", file=sys.stderr)
        return 130
    return code
