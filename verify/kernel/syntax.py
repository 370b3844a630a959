"""From text to a syntax tree, with exact numbers; and the syntax of types. Nothing is executed."""

import ast
import re
import unicodedata
import warnings
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from flint import fmpq, fmpz

from verify.kernel import limits
from verify.kernel.errors import InputError, LimitError
from verify.kernel.types import BOOL, INT, REAL, SET, VARIABLES, Type, container, function

TYPE_NAMES: dict[str, Type] = {"Bool": BOOL, "Int": INT, "Real": REAL, "Set": SET}
TYPE_NAMES |= {"SetFunction": function(SET, REAL)} | {variable[0]: variable for variable in VARIABLES}
TYPE_WORDS = frozenset({"Bool", "Int", "Real", "Set", "Seq", "Fn", "SetFunction", "Best"})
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
    if len(text) > limits.TOKENS and any(islice(re.finditer(r"\w+|\S", text), limits.TOKENS, None)):
        raise LimitError(f"{file}: past the limit of {limits.TOKENS} words and signs")
    unusual = set(re.findall(r"[^\t\r\n -~]", text))
    for character in sorted(unusual):
        if unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zl", "Zp"):  # these can hide text
            before = text[: text.index(character)].split("\n")
            message = f"the control character U+{ord(character):04X} is not allowed"
            raise SourceError(file, len(before), len(before[-1]) + 1, message)
    tree = _tree(text, file)
    if misleading := {ord(character): "$" for character in unusual if _misleads_in_a_name(character)}:
        # A `$` is harmless in a comment or a docstring, and a syntax error in a name.
        _tree(text.translate(misleading), file, "names take plain Latin and Greek letters only (ℓ is `ell`)")
    lines = text.encode().splitlines()
    for top in tree.body:
        if _DECIMAL.search(b" ".join(lines[top.lineno - 1 : top.end_lineno])):
            _make_exact(top, lines)
    return tree


def _tree(text: str, file: str, message: str = "") -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        raise SourceError(file, error.lineno or 1, error.offset or 1, message or error.msg) from None
    except (RecursionError, MemoryError):
        raise LimitError(f"{file}: past the limit on nesting") from None


def _misleads_in_a_name(character: str) -> bool:
    """Python reads ℓ as l, and lets names hold letters that are invisible or that run right to left."""
    is_plain = unicodedata.name(character, "").startswith(("LATIN", "GREEK"))
    return f"x{character}".isidentifier() and not (is_plain and unicodedata.is_normalized("NFKC", character))


def _make_exact(top: ast.stmt, lines: list[bytes]) -> None:
    """Read each decimal again from the text, since Python has rounded it."""
    for node in ast.walk(top):
        if isinstance(node, ast.JoinedStr):  # the places inside one are unreliable; it is refused later
            return
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            written = lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode().replace("_", "")
            exponent = written.lower().partition("e")[2] or "0"
            if len(written) > _DECIMAL_DIGITS or abs(int(exponent)) > _DECIMAL_DIGITS:
                raise LimitError(f"past the limit of {_DECIMAL_DIGITS} digits in a decimal")
            node.value = fmpq(*Fraction(written).as_integer_ratio())  # type: ignore[assignment]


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
