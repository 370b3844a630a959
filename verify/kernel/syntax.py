"""From text to a syntax tree, with exact numbers; and the syntax of types. Nothing is executed."""

import ast
import re
import unicodedata
import warnings
from fractions import Fraction
from functools import lru_cache

from flint import fmpq, fmpz

from verify.kernel import limits
from verify.kernel.errors import InputError, LimitError
from verify.kernel.types import BOOL, INT, REAL, SET, VARIABLES, Type, container, function

TYPE_NAMES: dict[str, Type] = {"Bool": BOOL, "Int": INT, "Real": REAL, "Set": SET}
TYPE_NAMES |= {"SetFunction": function(SET, REAL)} | {variable[0]: variable for variable in VARIABLES}
_DECIMAL = re.compile(rb"\d[.eE]|\.\d")  # a float that this missed would be refused, not rounded
_DECIMAL_DIGITS = 4000


class SourceError(InputError):
    """A fault at a place in a claim file."""

    def __init__(self, file: str, line: int, column: int, message: str) -> None:
        super().__init__(file, line, column, message)

    def __str__(self) -> str:
        return "{}:{}:{}: {}".format(*self.args)


def parse(text: str, file: str) -> ast.Module:
    if len(text) > limits.FILE_BYTES:
        raise LimitError(f"{file}: past the limit of {limits.FILE_BYTES} bytes")
    for character in set(text) - set("\t\r\n"):
        if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp"):  # these can hide text
            before = text[: text.index(character)].split("\n")
            message = f"the control character U+{ord(character):04X} is not allowed"
            raise SourceError(file, len(before), len(before[-1]) + 1, message)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        raise SourceError(file, error.lineno or 1, error.offset or 1, error.msg) from None
    except (RecursionError, MemoryError):
        raise LimitError(f"{file}: past the limit on nesting") from None
    lines = text.encode().splitlines()
    with_decimals = (
        top for top in tree.body if _DECIMAL.search(b" ".join(lines[top.lineno - 1 : top.end_lineno]))
    )
    for node in (node for top in with_decimals for node in ast.walk(top)):
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            written = lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
            node.value = _decimal(written.replace("_", ""))  # type: ignore[assignment]
    return tree


def _decimal(written: str) -> fmpq:
    exponent = written.lower().partition("e")[2] or "0"
    if len(written) > _DECIMAL_DIGITS or abs(int(exponent)) > _DECIMAL_DIGITS:
        raise LimitError(f"past the limit of {_DECIMAL_DIGITS} digits in a decimal")
    return fmpq(*Fraction(written).as_integer_ratio())


def parse_expression(text: object, file: str) -> ast.expr:
    match parse(text, file).body if isinstance(text, str) else None:
        case [ast.Expr(value=expression)]:
            return expression
    raise InputError(f"{file}: expected one expression")


def type_of(annotation: ast.expr | None) -> Type:
    match annotation:
        case ast.Name(id=name) if name in TYPE_NAMES:
            return TYPE_NAMES[name]
        case ast.Subscript(value=ast.Name(id="Set" | "Seq" as kind), slice=element):
            return container(kind, type_of(element))
        case ast.Subscript(value=ast.Name(id="Fn"), slice=ast.Tuple(elts=[_, _, *_] as parts)):
            return function(*map(type_of, parts))
    raise InputError("expected a type: Bool, Int, Real, Set, Set[...], Seq[...], SetFunction or Fn[..., ...]")


@lru_cache(maxsize=1024)
def _type_from_text(text: str) -> Type:
    return type_of(parse_expression(text, "type"))


def read_type(text: object) -> Type:
    if not isinstance(text, str):
        raise InputError("expected a type")
    return _type_from_text(text)


def read_rational(text: object) -> fmpq:
    """A rational as certificates write it: "-3" or "19/27"."""
    if not isinstance(text, str) or not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise InputError("expected a rational number such as '19/27'")
    limits.check_bits(len(text))
    return fmpq(*map(fmpz, text.split("/")))
