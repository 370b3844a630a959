"""The harness, on rows made up for the test."""

import sys
from pathlib import Path

import pytest

_ROWS = """
from scripts.benchmark.harness import Comparison, Timed, require, time_verify

def compare(random):
    ours = time_verify("matrix", "--ell", 2).read(lambda answer: answer["determinant"])
    yield Comparison("work", "peer", Timed(1, ours.answer), Timed(3, {answer!r}), target=4)
    require("no_such_peer", "nowhere")
    raise AssertionError("the rest of the group must be skipped")
"""


@pytest.mark.parametrize(("answer", "code", "word"), [("1/2", 0, "agree"), ("1/3", 1, "DIFFER")])
def test_answers_are_compared_and_a_missing_peer_is_skipped(
    tmp_path, monkeypatch, capsys, answer, code, word
):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from scripts.benchmark import rows
    from scripts.benchmark.__main__ import main

    (tmp_path / f"{word}.py").write_text(_ROWS.format(answer=answer))
    monkeypatch.setattr(rows, "__path__", [str(tmp_path)])
    monkeypatch.setattr(sys, "argv", ["benchmark"])
    assert main() == code
    out, err = capsys.readouterr()
    assert out.split()[-4:] == ["3.0×", "4×", "MISSED", word]
    assert "no_such_peer is not installed" in err
