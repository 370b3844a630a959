"""How variables and types are set."""

import unicodedata

from verify.export.boxes import Box, fenced, joined, row, sign, upright
from verify.kernel.types import SET, Type

_SPELLINGS = {"lamda": "lambda", "final sigma": "varsigma"}
_SMALL = {
    _SPELLINGS.get(name, name): letter
    for letter in "αβγδεζηθικλμνξπρςστυφχψω"
    for name in [unicodedata.name(letter).removeprefix("GREEK SMALL LETTER ").lower()]
}
GREEK = _SMALL | {name.capitalize(): c.upper() for name, c in _SMALL.items() if c in "γδθλξπσυφψω"}
"""Each letter by its name, which is its command in LaTeX too."""
_LETTERS = GREEK | {"eps": "ε", "l": "ℓ", "ell": "ℓ", "_": "x"}
_TYPES = {"Int": "ℤ", "Real": "ℝ"}


def letter(name: str) -> str:
    return _LETTERS.get(name, name)


def variable(text: str, primes: int = 0) -> Box:
    return Box("variable", text=text + "′" * primes)


def type_box(type_: Type) -> Box:
    if type_[0] == "Fn":
        arguments = []
        while type_[0] == "Fn":
            _, argument, type_ = type_
            arguments.append(fenced(type_box(argument)) if argument[0] == "Fn" else type_box(argument))
        return row(joined(arguments, sign("×")), sign("→"), type_box(type_))
    name = upright(_TYPES.get(type_[0], type_[0]))
    return name if len(type_) == 1 or type_ == SET else row(name, fenced(type_box(type_[1])))


def typed(variables: Box, type_: Type) -> Box:
    return row(variables, sign(":" if type_[0] == "Fn" else "∈"), type_box(type_))
