"""The tutorial's claims, run with its commands, get the verdicts that it prints."""

import re
from pathlib import Path

import pytest

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf-8")
STEPS = re.findall(r"```python\n([^`]*)```\n\n```console\n\$ verify prove (.*)\n([^`]*)```", TUTORIAL)


def test_every_step_is_found():
    assert len(STEPS) == TUTORIAL.count("```console") > 0


@pytest.mark.parametrize(("claim", "command", "printed"), STEPS, ids=[step[1] for step in STEPS])
def test_step(cli, tmp_path, claim, command, printed):
    """Another version of the solver may find another proof or table, so those lines are not compared."""

    def findings(text):
        return [line for line in text.splitlines() if re.match(r"\S|  (\d|a guess|not needed|these)", line)]

    name, *options = command.split()
    (tmp_path / name).write_text(claim, encoding="utf-8")
    assert findings(cli("prove", tmp_path / name, *options).out) == findings(printed)
