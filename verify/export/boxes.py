"""A formula as nested boxes: what the layout makes, and what MathML and LaTeX are both written from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Kind = Literal[
    "variable",  # the leaves have a `text`
    "defined",  # the name of a top-level definition
    "upright",  # a number, a type, or a function such as exp
    "sign",
    "word",  # set as text, with a space on each side
    "row",
    "flow",  # a row that may be broken between its parts
    "fenced",  # `text` is the two delimiters
    "fraction",
    "binomial",
    "root",
    "sub",
    "sup",
    "limits",  # an operator, what is below it, and perhaps what is above it
    "stack",
    "cases",  # values and conditions, in turn
]
_UPPER_AND_LOWER = ("fraction", "binomial", "limits", "stack")
_TALL = (*_UPPER_AND_LOWER, "cases")


@dataclass(frozen=True)
class Box:
    kind: Kind
    parts: tuple["Box", ...] = ()
    text: str = ""

    @cached_property
    def width(self) -> float:
        """Roughly, in characters."""
        widths = [part.width for part in self.parts]
        if self.kind in _UPPER_AND_LOWER:
            return max(widths) * (0.7 if self.kind == "limits" else 1) + 1
        if self.kind == "cases":
            return max(widths[::2]) + max(widths[1::2]) + 4
        return sum(widths) + len(self.text) + (1.5 if self.kind in ("sign", "word") else 0)

    @cached_property
    def tall(self) -> bool:
        return self.kind in _TALL or any(part.tall for part in self.parts)

    def walk(self) -> Iterator["Box"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def box(kind: Kind, *parts: Box) -> Box:
    return parts[0] if len(parts) == 1 and kind in ("row", "flow", "stack") else Box(kind, parts)


def row(*parts: Box) -> Box:
    return box("row", *parts)


def sign(text: str) -> Box:
    return Box("sign", text=text)


def word(text: str) -> Box:
    return Box("word", text=text)


def upright(text: object) -> Box:
    return Box("upright", text=str(text))


def fenced(inner: Box, delimiters: str = "()") -> Box:
    return Box("fenced", (inner,), delimiters)


def joined(parts: Iterable[Box], separator: Box) -> Box:
    """A line may break before each separator."""
    first, *rest = parts
    return box("flow", first, *(row(separator, part) for part in rest))


def listed(parts: Iterable[Box], mark: str = ",") -> Box:
    """A line may break after each mark."""
    members = list(parts)
    return box("flow", *(row(member, sign(mark)) for member in members[:-1]), *members[-1:])
