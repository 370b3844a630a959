import gc
import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from verify.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish():
    gc.freeze()  # scanning millions of terms at exit outlasts pytest-xdist's patience


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run `verify` in this process: `cli("zeta", "--p", 7, "--ell", 3)`."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Run(code, *capsys.readouterr())

    return run
