import pytest

from verify.claimfiles.loading import ClaimFile, load
from verify.kernel.claims import read_module
from verify.kernel.errors import InputError

TEXT = '''from library.setfunctions import *

unused = 7


@claim(role="printed")
def halves(f: SetFunction):
    """A gain, halved."""
    show(gain(f, 0, set()) * 0.5 == (f({0}) - f(set())) / 2)
    with proof:
        example(f=lambda S: len(S))
'''


def test_the_source_stands_alone_with_what_it_uses_and_no_proof():
    entry = ClaimFile(TEXT, "a.claim").entries["halves"]
    source = entry.source()
    assert "def gain" in source
    assert not any(word in source for word in ("unused", "import", "proof", "role"))
    assert read_module(source, "source").claims["halves"]().statement is entry.claim.statement
    assert entry.options == {"role": "printed"}
    assert entry.settings("example") == {"f": "lambda S: len(S)"}


@pytest.mark.parametrize(
    "encode", [lambda t: t.encode("utf-8-sig"), lambda t: t.replace("\n", "\r\n").encode()]
)
def test_a_file_saved_on_windows_states_the_same_claim(tmp_path, encode):
    (tmp_path / "a.claim").write_bytes(encode(TEXT))
    clean = ClaimFile(TEXT, "a.claim").entries["halves"]
    assert load(tmp_path / "a.claim").entries["halves"].source() == clean.source()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import os", "a.claim:1:1: an import names a packaged file"),
        ("from library.nothing import *", "a.claim:1:1: there is no packaged file"),
        ("@axiom\ndef free():\n    show(False)", "the list of axioms is closed"),
        ("def monotone(f: SetFunction, N: Set):\n    return True", "`monotone` is already defined"),
        ("@claim(role=print(1))\ndef c():\n    show(True)", "keyword=constant"),
    ],
)
def test_a_bad_declaration_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        _ = ClaimFile(text, "a.claim").module
