"""Have z3 confirm the inferences of certificates, or answer scripts from `verify export --format smtlib`.

    python scripts/second_opinion.py certificates --summary second-opinion.json

The exit code is 1 unless some query was asked and every answer is `unsat`.
"""

import argparse
import gc
import json
import sys
from pathlib import Path

from verify.export.smtlib.opinion import confirm_script, second_opinion
from verify.kernel.errors import InputError, VerifyError


def _scripts(paths: list[Path]) -> list[str]:
    failures = []
    for path in paths:
        found = confirm_script(path.read_text(encoding="ascii", errors="replace"))
        failures += [f"{path}: {failure}" for failure in found]
        print(f"{path}: {'not confirmed' if found else 'every answer is unsat'}")
    return failures


def _certificates(paths: list[Path], jobs: int, summary: Path | None) -> list[str]:
    result = second_opinion(*paths, jobs=jobs)
    report = result.as_json()
    if summary:
        summary.write_text(json.dumps(report, separators=(",", ":")) + "\n", encoding="utf-8")
    for title, key in (("Confirmed", "confirmed"), ("Taken as given", "outside")):
        print(f"{title}:", *(f"{count:9,}  {kind}" for kind, count in report[key].items()), sep="\n")
    failed = sum(bool(opinion.failures) for opinion in result.opinions)
    print(
        f"{result.solver}: {report['queries']:,} queries, {len(result.opinions):,} certificates, "
        f"{failed} failed"
    )
    failures = [f"{opinion.id}: {failure}" for opinion in result.opinions for failure in opinion.failures]
    return failures if failures or result.ok else ["there was no deduction to confirm"]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a certificate, folder or .smt2 file"
    )
    parser.add_argument("--summary", type=Path, metavar="FILE", help="write the certificates' counts as JSON")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="worker processes (default: 1)")
    arguments = parser.parse_args()
    scripts = [path for path in arguments.paths if path.suffix == ".smt2"]
    others = [path for path in arguments.paths if path not in scripts]
    gc.set_threshold(200_000, 50, 100)  # terms are never freed, so collecting often is wasted work
    try:
        failures = _scripts(scripts)
        if others:
            failures += _certificates(others, arguments.jobs, arguments.summary)
    except (VerifyError, OSError) as error:
        print(f"second opinion: {error}", file=sys.stderr)
        return getattr(error, "exit_code", InputError.exit_code)
    for failure in failures:
        print(f"second opinion: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
