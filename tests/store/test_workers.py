import multiprocessing
import os
import time
from pathlib import Path

import pytest

from verify.kernel.errors import VerifyError
from verify.store.workers import completed
from verify.store.writing import write_whole


@pytest.mark.parametrize("jobs", [1, 2])
def test_tasks_can_be_added_meanwhile(jobs):
    tasks, found = [-1], []
    with completed(abs, tasks, jobs) as results:
        for task, result in results:
            found.append(result)
            tasks += [task - 1] if task > -4 else []
    assert found == [1, 2, 3, 4]


def test_a_dead_worker_is_a_failure():
    with pytest.raises(VerifyError, match="worker"), completed(os._exit, [1, 1], 2) as results:
        list(results)


def test_an_interrupt_ends_the_workers():
    with pytest.raises(KeyboardInterrupt), completed(time.sleep, [0, 3600, 3600], 2) as results:
        next(results)
        raise KeyboardInterrupt
    assert not multiprocessing.active_children()


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(path, text, **_):
        path.write_bytes(text[:1].encode())
        raise OSError("no space left")

    write_whole(tmp_path / "a.json", "old")
    monkeypatch.setattr(Path, "write_text", full_disk)
    with pytest.raises(OSError, match="no space"):
        write_whole(tmp_path / "a.json", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.json": "old"}
