"""What `all`, `check`, `diff` and `show` print alike."""

import argparse
import sys
from collections.abc import Iterable, Mapping, Sequence
from textwrap import indent, wrap

from verify.store.acceptance import Outcome

WIDTH = 100
UNBROKEN = "\N{NO-BREAK SPACE}"  # printed as a plain space, where no line is wrapped
_LONGEST_LINE = 2000


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="worker processes (default: every processor, on a large job)"
    )


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def print_wrapped(rows: Iterable[Sequence[str]], margin: str = "") -> None:
    """A table whose last column is wrapped to the width of the page."""
    table = list(rows)
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)][:-1]
    for *cells, last in table:
        start = margin + "".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        lines = wrap(last, max(WIDTH - len(start), 30), break_long_words=False, break_on_hyphens=False)
        print((start + f"\n{' ' * len(start)}".join(lines)).replace(UNBROKEN, " ").rstrip())


def print_source(text: str) -> None:
    """Indented, so that a stranger's text cannot pass for a line of ours."""
    print(indent("\n".join(map(_shortened, text.replace("\n\n\n", "\n\n").splitlines())), "    "))


def _shortened(line: str) -> str:
    rest = len(line) - _LONGEST_LINE
    return line if rest <= 0 else f"{line[:_LONGEST_LINE]} … ({rest} more characters: see --json)"


def listed(texts: Mapping[str, str], relation: str) -> str:
    return _shortened(", ".join(f"{name} {relation} {text}" for name, text in texts.items()))


def details(outcome: Outcome) -> list[tuple[str, str]]:
    """What goes with the verdict of an accepted certificate, as labelled rows."""
    certificate = outcome.accepted
    values = "counterexample" if certificate.verdict == "refuted" else "instance"
    attained = "attained" if certificate.attained else "approached, not attained"
    rows = [
        ("only for", listed(certificate.range, "in")),
        (values, listed(certificate.values, "=")),
        ("best constant", certificate.best and f"{certificate.best} ({attained})"),
        ("axioms", ", ".join(sorted(outcome.axioms))),
        ("trusted routines", ", ".join(sorted(outcome.trusted_routines))),
    ]
    return [(f"{label}:", text) for label, text in rows if text]


def print_failures(failures: Iterable[tuple[object, object]]) -> None:
    sys.stdout.flush()
    for subject, reason in failures:
        print(f"verify: {subject}: {reason}", file=sys.stderr)
