"""python -m scripts.trust EXPERIMENT [--count N] [--seed N] [--folder DIR]"""

import argparse
import gc
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from scripts.trust import comparisons, fuzzing, random_claims
from scripts.trust.mutants import Mutator
from scripts.trust.trials import tally
from verify.store.linking import files_in

EXPERIMENTS = {
    "mutants": Mutator,
    "claims": lambda _: random_claims.compare,
    "evaluator": lambda _: comparisons.evaluator,
    "normaliser": lambda _: comparisons.normaliser,
    "rules": lambda _: comparisons.quantifier_rules,
    "printer": lambda _: comparisons.printer,
    "fuzz-claims": lambda _: fuzzing.claim_file,
    "fuzz-certificates": lambda folder: partial(fuzzing.certificate, files_in(folder)),
}


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("experiment", choices=EXPERIMENTS)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first trial; the others follow it")
    parser.add_argument("--folder", type=Path, default=Path("certificates"))
    arguments = parser.parse_args()
    gc.set_threshold(100_000, 50, 100)
    trial = EXPERIMENTS[arguments.experiment](arguments.folder)
    outcomes: Counter[str] = Counter()
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        try:
            outcomes += tally(trial, [seed])
        except Exception as error:
            outcomes["FAULT"] += 1
            print(f"seed {seed}: {error!r:.600}", file=sys.stderr)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:7} {outcome}")
    return int("FAULT" in outcomes or not outcomes)


sys.exit(main())
