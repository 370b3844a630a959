"""The manual's commands print what it shows, its Python runs, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SOLVER_DEPENDENT = re.compile(r"^    .*\n", re.MULTILINE)  # another HiGHS may find another proof or table


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def is_program(language, text):
    return language == "python" and re.match(r"(import|from) verify", text)


RUNNABLE = [
    page
    for page in PAGES
    if page.name != "tutorial.md"  # it has a test of its own
    and any(language == "console" or is_program(language, text) for language, text in blocks(page))
]


def run(command, folder, **environment):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path} | environment,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.skipif(os.name == "nt", reason="the examples are written for a POSIX shell")
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples(page, tmp_path):
    """A block of claims or of CSV is the file that the next command names."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "certificates").mkdir()
    for certificate in (ROOT / "certificates").iterdir():
        (tmp_path / "certificates" / certificate.name).write_bytes(certificate.read_bytes())
    saved = None
    for language, text in blocks(page):
        if is_program(language, text):
            finished = run([sys.executable, "-c", text], tmp_path, PYTHONUTF8="1")
            assert finished.returncode == 0, finished.stderr
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                if saved and (name := re.search(r"\S+\.(claim|csv)", command)):
                    (tmp_path / name[0]).write_text(saved, encoding="utf-8")
                printed = run(["sh", "-c", command], tmp_path).stdout
                assert SOLVER_DEPENDENT.sub("", printed) == SOLVER_DEPENDENT.sub("", shown), command
        saved = text if language in ("python", "csv") else None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_results_are_utf8_in_an_ascii_locale(tmp_path):
    command = [sys.executable, "-m", "verify", "zeta", "--p", "5", "--ell", "2"]
    assert "ζ" in run(command, tmp_path, PYTHONIOENCODING="ascii").stdout
