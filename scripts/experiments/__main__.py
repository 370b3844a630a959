"""Run the poster's experiments: print a table for each, and write its plot."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from scripts.experiments import instances
from verify.progress import progress

RANDOM = {
    "synthetic": "A-optimality, n = 12, d = 6, correlation {correlation}",
    "determinantal": "Determinantal, n = 10, σ = 2",
    "lp": "Linear program, 6 variables, 20 constraints",
}
NAMES = ("boston", *RANDOM, "timing")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.experiments", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)} (default: all)")
    parser.add_argument("--out", type=Path, default=Path("plots"), help="the plots' folder (default: plots)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=20, help="instances of each random kind (default 20)")
    parser.add_argument("--correlation", type=float, default=0.2, help="of the synthetic data (default 0.2)")
    parser.add_argument("--sizes", type=int, choices=range(1, 6), default=5, help="how many sizes to time")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no experiment {min(unknown)!r}; choose from {', '.join(NAMES)}")
    if arguments.repeats < 1 or arguments.seed < 0 or not 0 <= arguments.correlation < 1:
        parser.error("--repeats must be positive, --seed not negative, and --correlation in [0, 1)")
    if missing := [name for name in ("cvxpy", "matplotlib", "mlxtend") if not find_spec(name)]:
        sys.exit(f"not installed: {', '.join(missing)}; run `pip install '.[experiments]'`")
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in arguments.names or NAMES:
        _run(name, arguments)


def _run(name: str, arguments: argparse.Namespace) -> None:
    from scripts.experiments import timing
    from scripts.experiments.curves import measure, report

    draw, path = np.random.default_rng(arguments.seed), arguments.out / f"{name}.png"

    def instance():
        if name == "synthetic":
            return measure(instances.experiments(draw, arguments.correlation), "a-optimal", normalize=True)
        if name == "determinantal":
            return measure(instances.covariance(draw), name, sigma=2)
        return measure(instances.packing(draw), name)

    if name == "timing":
        timing.report(draw, timing.SIZES[: arguments.sizes], path)
    elif name == "boston":
        curves = measure(instances.boston(), "a-optimal", normalize=True)
        report("A-optimality, Boston Housing, n = 14, d = 14", [curves], path)
    else:
        repeats = [instance() for _ in progress(range(arguments.repeats), name)]
        report(RANDOM[name].format(correlation=arguments.correlation), repeats, path)


if __name__ == "__main__":
    main()
