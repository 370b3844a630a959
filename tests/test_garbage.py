import gc

import pytest

import verify


def test_a_call_gives_the_collector_back_as_it_found_it():
    before = gc.get_threshold()
    gc.set_threshold(701, 11, 12)
    try:
        assert verify.prove("@claim\ndef it():\n    show(1 < 2)\n")
        with pytest.raises(verify.InputError):
            verify.prove("not a claim\nfile")
        assert gc.get_threshold() == (701, 11, 12)
    finally:
        gc.set_threshold(*before)
