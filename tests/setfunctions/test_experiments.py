"""The experiment scripts run, and their float greedy is the exact one."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMPARE = """
import numpy as np
from scripts.experiments.relaxation import greedy_order, plain_greedy_order
from verify.setfunctions.analysis import analyze
rows = np.random.default_rng(0).normal(size=(7, 3))
exact = analyze(rows, "a-optimal", k=7).attained_at["greedy"]["run"]
assert greedy_order(rows) == plain_greedy_order(rows) == exact
"""


@pytest.fixture(autouse=True)
def extras():
    for name in ("cvxpy", "matplotlib", "mlxtend"):
        pytest.importorskip(name)


def test_a_short_run_prints_and_plots(tmp_path):
    command = [
        sys.executable,
        "-m",
        "scripts.experiments",
        "synthetic",
        "lp",
        "--repeats",
        "1",
        "--out",
        tmp_path,
    ]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed.count("least") == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lp.png", "synthetic.png"]


def test_the_timed_greedy_is_greedy():
    assert subprocess.run([sys.executable, "-c", COMPARE], cwd=ROOT, check=False).returncode == 0
