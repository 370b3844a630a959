import json

import pytest

from verify.kernel.certificate import loads
from verify.kernel.checker import check
from verify.kernel.claims import read_module
from verify.kernel.limits import budget
from verify.kernel.syntax import parse_expression, read_type
from verify.kernel.terms import symbol

TYPES = {"x": "Real", "y": "Real", "z": "Real", "i": "Int", "j": "Int", "p": "Bool", "q": "Bool"}
TYPES |= {"A": "Set", "B": "Set", "R": "Set[Real]", "s": "Seq[Int]", "f": "SetFunction"}
TYPES |= {"H": "Fn[Fn[Int, Real], Real]", "g": "Fn[Int, Int, Real]"}
SYMBOLS = {name: symbol(name, read_type(text)) for name, text in TYPES.items()}
DEFINITIONS = """
@opaque
def double(n: Int):
    return 2 * n

def at_one(h: Fn[Int, Real]):
    return h(1)

def twice(h: Fn[T, T], t: T) -> T:
    return h(h(t))

def size(S: Set[T]):
    return len(S)
"""


@pytest.fixture(autouse=True)
def bounded():
    with budget(10**8, seconds=100):
        yield


@pytest.fixture
def term():
    """The term of an expression over the names in TYPES and DEFINITIONS."""
    module = read_module(DEFINITIONS, "definitions")

    def read(text):
        scope = module.scope("text", "text")
        scope.names = dict(SYMBOLS)
        return scope.term(parse_expression(text, "text"))

    return read


@pytest.fixture
def checked():
    """Check a certificate for the claim `c`, by way of its JSON. Each obligation named is evaluated."""

    def run(parameters, *lines, before="", kind="claim", owed=("statement", "instance"), given=(), **fields):
        body = "".join(f"    {line}\n" for line in lines)
        document = {"format": 1, "id": "c", "verdict": "checked" if "range" in fields else "proved"}
        document |= {"source": f"{before}\n@{kind}\ndef c({parameters}):\n{body}"} | fields
        document["evidence"] = dict.fromkeys(owed, "evaluate") | fields.get("evidence", {})
        return check(loads(json.dumps(document)), dict(given).__getitem__)

    return run
