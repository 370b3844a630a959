"""Files of sets with their values: any samples, or the whole table of a function."""

import re
import reprlib
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.kernel.errors import InputError
from verify.setfunctions.sheets import Numbers, Sheet, read_sheet

Name: TypeAlias = int | str

_TITLES = ("set", "value")
_BRACKETS = re.compile(r"[][{}(),]")
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0*)?")
_ROWS_AT_ONCE = 2**14


@dataclass(frozen=True, eq=False)
class SetValues:
    """The rows of a `set,value` file: the sets' sizes, their elements end to end, and their values.

    An element is an index into `names`. Names that are all whole numbers are ints, in ascending order;
    any others are text, in order of first appearance. `rows` has each row's number in the file.
    """

    names: tuple[Name, ...]
    sizes: NDArray[np.int64]
    elements: NDArray[np.int32]
    values: Numbers
    rows: list[int]


def read_set_values(
    path: str | Path, columns: Sequence[str | int] | None = None, header: bool | None = None
) -> SetValues:
    """Read a CSV file of sets and values. The sets are any sets, repeated or not.

    Elements are separated by spaces; "{a, b}" and "[1, 2]" are read too. `columns` picks the column of sets
    and the column of values. Raises InputError with the row and the cause.
    """
    sheet = read_sheet(Path(path), header, _TITLES)
    sets, values = _two_columns(sheet, columns)
    numbers = sheet.numbers([values])
    cells = sheet.columns[sets]
    if any(map("".join(cells).__contains__, "[]{}(),")):
        cells = ["" if cell == "set()" else _BRACKETS.sub(" ", cell) for cell in cells]
    spellings: dict[str, int] = defaultdict(count().__next__)
    sizes, members = [], array("i")
    look_up = spellings.__getitem__
    for tokens in map(str.split, cells):
        sizes.append(len(tokens))
        members.fromlist(list(map(look_up, tokens)))
    names, indices = _names(list(spellings))
    result = SetValues(names, np.array(sizes, np.int64), indices[np.asarray(members)], numbers, sheet.rows)
    _refuse_repeats(result, sheet.path)
    return result


def _two_columns(sheet: Sheet, columns: Sequence[str | int] | None) -> list[int]:
    if columns is not None:
        picked = sheet.pick(columns)
    else:
        picked = [column for title in _TITLES if (column := sheet.find(title)) is not None]
        if len(picked) < 2:
            picked = list(range(len(sheet.columns)))
    if len(picked) != 2:
        raise InputError(
            f"{sheet.path}: expected the two columns `set` and `value`, found {len(picked)}; "
            "name them in a header, or pick them with --columns"
        )
    return picked


def _names(spellings: list[str]) -> tuple[tuple[Name, ...], NDArray[np.int32]]:
    """The elements' names, and the index of each spelling among them: "7", "07" and "7.0" are one."""
    whole = [int(match[1]) for match in map(_WHOLE.fullmatch, spellings) if match]
    if len(whole) < len(spellings):
        return tuple(spellings), np.arange(len(spellings), dtype=np.int32)
    names, indices = np.unique(np.array(whole, np.int64), return_inverse=True)
    return tuple(names.tolist()), indices.astype(np.int32)


def _refuse_repeats(read: SetValues, path: Path) -> None:
    n, begin = len(read.names), 0
    for first in range(0, len(read.sizes), _ROWS_AT_ONCE):
        sizes = read.sizes[first : first + _ROWS_AT_ONCE]
        keys = np.repeat(np.arange(len(sizes)) * n, sizes)
        keys += read.elements[begin : begin + len(keys)]
        begin += len(keys)
        if not (keys[1:] > keys[:-1]).all():
            keys.sort()
            for key in keys[1:][keys[1:] == keys[:-1]][:1].tolist():
                name = reprlib.repr(read.names[key % n])
                raise InputError(f"{path}, row {read.rows[first + key // n]}: the set has {name} twice")
