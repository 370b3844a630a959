"""Run each claim of each `*.claim` file as a test: `pytest -p verify.proving.pytest_plugin FOLDER`.

A claim must hold, unless it says otherwise: `@claim(expect="refuted")`, `@claim(best="1/3")`.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from verify.claimfiles.loading import Entry, load
from verify.kernel.errors import VerifyError
from verify.proving.results import Result
from verify.proving.settling import DEFAULT_TIMEOUT, prove


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--claim-timeout", type=float, default=DEFAULT_TIMEOUT, help="seconds for each claim")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return ClaimTests.from_parent(parent, path=file_path) if file_path.suffix == ".claim" else None


def surprises(result: Result) -> list[str]:
    """How a result differs from what its claim's decorator expects."""
    options = result.entry.options
    found = {"expect": result.verdict, "best": str(result.best), "attained": result.attained}
    wrong = [key for key, value in found.items() if key in options and str(options[key]) != str(value)]
    unexpected = [] if "expect" in options or result.holds else ["expected it to hold"]
    return unexpected + [f"expected {key.replace('expect', 'verdict')} {options[key]}" for key in wrong]


class ClaimTests(pytest.File):
    def collect(self) -> Iterator["ClaimTest"]:
        try:
            entries = load(self.path).entries.values()
        except VerifyError as error:
            raise self.CollectError(str(error)) from None
        for entry in entries:
            if entry.kind == "claim":
                yield ClaimTest.from_parent(self, name=entry.name, entry=entry)


class ClaimTest(pytest.Item):
    def __init__(self, *, entry: Entry, **options: Any) -> None:
        super().__init__(**options)
        self.entry = entry

    def runtest(self) -> None:
        try:
            (result,) = prove(self.path, self.name, timeout=self.config.getoption("claim_timeout"))
        except VerifyError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if wrong := surprises(result):
            pytest.fail(f"{'; '.join(wrong)}\n{result}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.entry.node.lineno - 1, self.name
