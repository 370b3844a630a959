"""Search the proofs of a packaged file, each on its own, and report failures, times and sizes.

    python scripts/try_proofs.py library.sums [NAME ...] [--from NAME]

The lemmas that a proof uses are taken on trust here; `verify all` checks the whole chain.
"""

import argparse
import sys
import time

from verify.claimfiles.loading import Entry, packaged
from verify.kernel.errors import VerifyError
from verify.search.settle import settle
from verify.store.writing import dumps


def attempt(entry: Entry, seconds: float) -> bool:
    start = time.process_time()
    try:
        certificate = settle(entry, seconds=seconds)
    except VerifyError as error:
        print(f"FAILED {entry.name} ({time.process_time() - start:.1f} s)\n{error}", flush=True)
        return False
    size = len(dumps(certificate)) / 1000
    print(
        f"{certificate.verdict:8}{entry.name} ({time.process_time() - start:.1f} s, {size:.0f} kB)",
        flush=True,
    )
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a dotted name, such as ops.lemma1")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--from", dest="first", help="start at this claim")
    parser.add_argument("--timeout", type=float, default=120)
    arguments = parser.parse_args()
    try:
        entries = packaged(arguments.file).entries
    except VerifyError as error:
        sys.exit(str(error))
    names = arguments.names or [name for name, entry in entries.items() if "open" not in entry.options]
    names = names[names.index(arguments.first) :] if arguments.first else names
    outcomes = [attempt(entries[name], arguments.timeout) for name in names]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
