"""Every claim of `examples/` gets the answer that its decorator records."""

import subprocess
import sys
from pathlib import Path

import pytest

from verify.claimfiles.loading import load
from verify.proving.pytest_plugin import surprises
from verify.proving.settling import prove

EXAMPLES = Path(__file__).parents[2] / "examples"
CLAIMS = [(path, name) for path in sorted(EXAMPLES.glob("*.claim")) for name in load(path).entries]


@pytest.mark.parametrize(("path", "name"), CLAIMS, ids=[name for _, name in CLAIMS])
def test_example(path, name):
    (result,) = prove(path, name, timeout=300)
    assert surprises(result) == [], result
    assert result.warnings == []


def test_a_folder_of_claims_runs_under_pytest(tmp_path):
    claims = {"holds": ("", "1 < 2"), "fails": ("", "2 < 1"), "known": ('(expect="refuted")', "2 < 1")}
    for name, (options, formula) in claims.items():
        (tmp_path / f"{name}.claim").write_text(f"@claim{options}\ndef {name}():\n    show({formula})\n")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "verify.proving.pytest_plugin"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1
    assert "1 failed, 2 passed" in run.stdout
    assert "fails: refuted" in run.stdout
