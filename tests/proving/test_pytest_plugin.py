"""A user's folder of claims as tests."""

import subprocess
import sys


def test_a_folder_of_claims_runs_under_pytest(tmp_path):
    claims = {"holds": ("", "1 < 2"), "fails": ("", "2 < 1"), "known": ('(expect="refuted")', "2 < 1")}
    for name, (options, formula) in claims.items():
        (tmp_path / f"{name}.claim").write_text(f"@claim{options}\ndef {name}():\n    show({formula})\n")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "verify.proving.pytest_plugin"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 1
    assert "1 failed, 2 passed" in run.stdout
    assert "fails: refuted" in run.stdout
