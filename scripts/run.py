"""Set up .venv with the pinned libraries, then run a command in it. Needs only Python 3.11 or later.

python3 scripts/run.py all      `verify all`; any other command of `verify` works too
python3 scripts/run.py test     the tests; further arguments go to pytest
python3 scripts/run.py lint     ruff on all code, and strict mypy on the source
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def call(*command: object, cwd: Path = ROOT, setting_up: bool = False) -> None:
    """Run a command, and stop with its exit code if it fails. Set-up keeps stdout free for results."""
    if code := subprocess.call([str(part) for part in command], cwd=cwd, stdout=2 if setting_up else None):
        sys.exit(code)


def set_up(extra: str = "") -> None:
    """Install the package, with one of its extras, unless that was done from the same requirements."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = os.fsencode(ROOT) + requirements
    stamp = VENV / f"installed-{extra or 'package'}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up {VENV}", file=sys.stderr)
    if not (PYTHON.exists() and any(VENV.glob("installed-*"))):
        call(sys.executable, "-m", "venv", VENV, setting_up=True)
    options = "--quiet", "--disable-pip-version-check", "--constraint", "constraints.txt"
    call(
        PYTHON,
        "-m",
        "pip",
        "install",
        *options,
        "--editable",
        f".[{extra}]" if extra else ".",
        setting_up=True,
    )
    stamp.write_bytes(wanted)


def main(command: str = "--help", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Python 3.11 or later is needed; this is {sys.version.split()[0]}")
    if command in ("-h", "--help"):
        print(__doc__)
    elif command == "test":
        set_up("test")
        call(PYTHON, "-m", "pytest", "--numprocesses", "auto", *arguments)
    elif command == "lint":
        set_up("lint")
        call(PYTHON, "-m", "ruff", "check", ".")
        call(PYTHON, "-m", "ruff", "format", "--check", ".")
        call(PYTHON, "-m", "mypy")
    else:
        set_up()
        call(PYTHON, "-m", "verify", command, *arguments, cwd=Path.cwd())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
