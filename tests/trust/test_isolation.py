"""What the checker loads, and what an interrupted or doubled run leaves behind."""

import ast
import subprocess
import sys
import time
from pathlib import Path

import verify
from verify.kernel.certificate import load
from verify.store.linking import files_in

COMMAND = [sys.executable, "-m", "verify"]


def test_the_kernel_imports_only_flint_and_the_standard_library():
    imported = set()
    for path in (Path(verify.__file__).parent / "kernel").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", alias.name) for alias in node.names}
            assert getattr(node, "id", None) not in ("eval", "exec", "compile", "__import__")
    ours = {name for name in imported if name.startswith("verify.kernel")}
    assert {name.partition(".")[0] for name in imported - ours} - sys.stdlib_module_names == {"flint"}


def test_checking_real_deductions_loads_no_search(searched):
    program = (
        "import sys; from verify.cli.main import main\n"
        "assert main(['check', '--quiet', '--jobs', '1', sys.argv[1]]) == 0; print(*sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", program, searched], check=True, capture_output=True, text=True
    )
    modules = set(run.stdout.splitlines()[-1].split())
    parts = {name.split(".")[1] for name in modules if name.startswith("verify.")}
    assert parts <= {"kernel", "store", "claimfiles", "cli", "progress", "garbage"} and "kernel" in parts
    assert not modules & {"sympy", "z3", "cvc5", "highspy", "numpy", "networkx", "mpmath"}


def start(folder):
    arguments = ["all", "library.setfunctions", "--jobs", "1", "--out", folder]
    return subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def test_a_killed_run_leaves_whole_files_and_two_runs_at_once_finish_the_job(tmp_path):
    with start(tmp_path) as killed:
        while killed.poll() is None and not files_in(tmp_path):
            time.sleep(0.002)
        killed.kill()
    left = files_in(tmp_path)
    assert left and all(load(path).id == path.stem for path in left)

    with start(tmp_path) as first, start(tmp_path) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert verify.verify_all("library.setfunctions", out=tmp_path, search=False).ok


def test_a_full_disk_is_no_success(cli, tmp_path, monkeypatch):
    def full_disk(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_text", full_disk)
    run = cli("all", "library.setfunctions", "--jobs", 1, "--out", tmp_path)
    assert run.code != 0 and "No space left" in run.err
    assert not list(tmp_path.iterdir())
