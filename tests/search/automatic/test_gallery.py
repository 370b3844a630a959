"""Every claim of `examples/` gets the answer that its decorator records."""

from pathlib import Path

import pytest

from verify.claimfiles.loading import load
from verify.proving.pytest_plugin import surprises
from verify.proving.settling import prove

EXAMPLES = Path(__file__).parents[3] / "examples"
CLAIMS = [(path, name) for path in sorted(EXAMPLES.glob("*.claim")) for name in load(path).entries]


@pytest.mark.parametrize(("path", "name"), CLAIMS, ids=[name for _, name in CLAIMS])
def test_example(path, name):
    (result,) = prove(path, name, timeout=300)
    assert surprises(result) == [], result
    assert result.warnings == []
