"""A user's samples, from a file or from Python, as arrays over the elements that occur."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError
from verify.rationals import Number, rational
from verify.sampling.samples import Samples, Sets, over_common_denominator
from verify.setfunctions.reading import Name, read_set_values

Value: TypeAlias = Number | float
Source: TypeAlias = str | PathLike[str] | Iterable[tuple[Iterable[Name], Value]] | Mapping[Any, Value]


def load(source: Source, columns: Sequence[str | int] | None = None) -> tuple[list[Name], Samples]:
    """The names of the elements, and the samples over their indices."""
    if isinstance(source, str | PathLike):
        read = read_set_values(Path(source), columns)
        sets = Sets(len(read.names), read.sizes, read.elements.astype(np.int64))
        numerators, denominator = over_common_denominator(read.values.scaled)
        return list(read.names), Samples(sets, numerators, denominator * read.values.denominator)
    if not isinstance(source, Iterable):
        raise InputError(f"the samples must be a path or (set, value) pairs, not {reprlib.repr(source)}")
    given = source.items() if isinstance(source, Mapping) else source
    pairs = [_pair(pair, number) for number, pair in enumerate(given, 1)]
    distinct = set(chain.from_iterable(members for members, _ in pairs))
    names = sorted(map(_name, distinct), key=lambda name: (isinstance(name, str), name))
    index = {name: i for i, name in enumerate(names)}
    sets = Sets.of(len(names), ([index[member] for member in members] for members, _ in pairs))
    return names, Samples(sets, *over_common_denominator([value for _, value in pairs]))


def _name(element: object) -> Name:
    if isinstance(element, str):
        return str(element)
    if isinstance(element, Integral) and not isinstance(element, bool):
        return int(element)
    raise InputError(f"an element must be an integer or text, not {reprlib.repr(element)}")


def _pair(pair: Any, number: int) -> tuple[tuple[Name, ...], fmpq]:
    try:
        elements, value = pair
        members = tuple(elements.split() if isinstance(elements, str) else elements)
        repeats = len(set(members)) < len(members)
    except (TypeError, ValueError):
        raise InputError(f"sample {number} must be a pair (set, value), not {reprlib.repr(pair)}") from None
    if repeats:
        raise InputError(f"sample {number} has an element twice: {reprlib.repr(members)}")
    # A float counts as the decimal that it prints as, just as if the samples had been saved to a file.
    exact = str(value) if isinstance(value, float | np.floating) else value
    return members, rational(exact, f"the value of sample {number}")
