"""Certificates far past a limit are refused, and those below it cost work in step with their size."""

import pytest

from scripts.trust import scaling
from verify.kernel import limits
from verify.kernel.certificate import loads
from verify.kernel.checker import check
from verify.kernel.errors import LimitError

refusals = pytest.importorskip("scripts.trust.refusals", reason="it caps memory, which needs Unix")


def test_refused_within_4_gb(tmp_path):
    for number, text in enumerate(refusals.AT_ONCE.values()):
        (tmp_path / f"{number}.json").write_text(text)
    run = refusals.check_within_memory(tmp_path)
    assert run.returncode == 3
    assert ["past the limit" in line for line in run.stderr.splitlines()] == [True] * len(refusals.AT_ONCE)


@pytest.mark.parametrize("name", refusals.AFTER_WORK)
def test_refused_when_the_allowance_is_spent(name, monkeypatch):
    """With a fiftieth of the real allowance, to keep the test short."""
    monkeypatch.setattr(limits, "BASE_WORK", limits.BASE_WORK // 50)
    monkeypatch.setattr(limits, "BYTE_WORK", limits.BYTE_WORK // 50)
    monkeypatch.setattr(limits, "UNIT_SECONDS", limits.UNIT_SECONDS * 50)
    with pytest.raises(LimitError, match="work"):
        check(loads(refusals.AFTER_WORK[name]), {}.__getitem__)


def test_work_grows_in_step_with_the_certificate():
    (size, work, _), (tenfold_size, tenfold_work, _) = map(scaling.measure, (100, 1000))
    assert tenfold_size > 8 * size
    assert 5 * work < tenfold_work < 12 * work
