"""Delimited text files as people save them, and the numbers in their cells, read exactly as written."""

import csv
import decimal
import re
import reprlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

from flint import fmpq

from verify.kernel.errors import InputError, LimitError
from verify.rationals import rational

MAX_FILE_BYTES = 2**30
_HEADER_ROWS = 20
_NUMERIC = re.compile(r"[-+−]?[.,]?\d[-+\d.,/eE\s]*")
_DIGIT = re.compile(r"\d")
_GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|average|mean):?", re.IGNORECASE)
_SHORT_DECIMALS = decimal.Context(prec=4000, Emin=-2000, Emax=2000, traps=[*decimal.Context().traps])


@dataclass(frozen=True)
class Numbers:
    """The numbers `scaled[i] / denominator`. Decimals share a power of ten, so most files give integers."""

    scaled: Sequence[int] | Sequence[fmpq]
    denominator: int = 1

    def rationals(self) -> list[fmpq]:
        return [fmpq(value) / self.denominator for value in self.scaled]


def read_numbers(cells: Sequence[str], place: Callable[[int], str]) -> Numbers:
    """Read what `rational` reads, quickly where all are plain decimals. `place` names a cell in a message."""
    joined = "".join(cells)
    if joined.isascii() and not joined.encode().translate(None, b"0123456789+-.eE"):
        with suppress(ValueError):
            return Numbers(list(map(int, cells)))
        with suppress(ArithmeticError), decimal.localcontext(_SHORT_DECIMALS) as context:  # rounding raises
            values = list(map(context.create_decimal, cells))
            # An exact sum has as many places as its longest term.
            scale = 10 ** -int(sum(values, decimal.Decimal(0)).as_tuple().exponent)
            return Numbers(list(map(int, map(decimal.Decimal(scale).__mul__, values))), scale)
    return Numbers([rational(cell, place(index)) for index, cell in enumerate(cells)])


def read_text(path: Path) -> str:
    """In Unicode's composed form, so that an accented name is one name however it was typed."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise LimitError(f"{path} is past the limit of {MAX_FILE_BYTES // 2**30} GB")
    try:
        return normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV in UTF-8") from None


@dataclass(frozen=True)
class Sheet:
    """The non-blank rows below a file's header, column by column. `rows` has their numbers in the file."""

    path: Path
    delimiter: str
    header: list[str] | None
    columns: list[list[str]]
    rows: list[int]

    def find(self, name: str) -> int | None:
        """The column under this name, in any letter case."""
        name = normalize("NFC", name)
        found = [j for j, title in enumerate(self.header or ()) if title.casefold() == name.casefold()]
        if len(found) > 1:
            raise InputError(f"{self.path}: {len(found)} columns are named {name!r}")
        return found[0] if found else None

    def pick(self, choices: Sequence[str | int]) -> list[int]:
        """Columns by name, by position from 1, or by a range of positions such as "2-5"."""
        picked: list[int] = []
        for choice in (str(choice).strip() for choice in choices):
            span = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", choice)
            if (named := self.find(choice)) is not None:
                picked.append(named)
            elif span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(self.columns):
                picked.extend(range(int(span[1]) - 1, int(span[2] or span[1])))
            else:
                names = f", named {reprlib.repr(self.header)}" if self.header else ""
                raise InputError(f"{self.path} has no column {choice!r}: it has {len(self.columns)}{names}")
        if len(set(picked)) < len(picked):
            raise InputError(f"{self.path}: a column is picked twice")
        return picked

    def numbers(self, columns: Sequence[int]) -> Numbers:
        """The numbers of these columns, one column after another."""

        def place(index: int) -> str:
            column, row = divmod(index, len(self.rows))
            return f"{self.path}, row {self.rows[row]}, column {columns[column] + 1}: the cell"

        cells = list(chain.from_iterable(self.columns[column] for column in columns))
        if "," in "".join(cells):
            commas = [index for index, cell in enumerate(cells) if "," in cell]
            grouped = self.delimiter != ";" and all(_GROUPED.fullmatch(cells[index]) for index in commas)
            if grouped or any("." in cell for cell in cells):
                raise InputError(
                    f"{place(commas[0])} {reprlib.repr(cells[commas[0]])} is ambiguous; "
                    "write every number with a decimal point and no thousands separator"
                )
            cells = [cell.replace(",", ".") for cell in cells]
        return read_numbers(cells, place)


def is_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def read_sheet(path: Path, header: bool | None = None, titles: Collection[str] = ()) -> Sheet:
    """Read a file whose cells are separated as in its last numbers: by tabs, semicolons, commas or spaces.

    Unless `header` says whether the first row is one, the header is the row that has all of `titles`, or
    else the last row above the first number. Rows above the header are skipped, and so are rows
    whose cells are all empty, which is how a spreadsheet saves a blank row. A last row of totals is refused.
    """
    text = read_text(path)
    last = next(
        (line.rstrip() for line in reversed(text[-(2**16) :].split("\n")) if _DIGIT.search(line)), ","
    )
    delimiter = next((mark for mark in "\t;," if mark in last), " ")
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
    filled = ((number, row) for number, row in enumerate(reader, 1) if "".join(row).strip())
    try:
        top = [(number, [cell.strip() for cell in row]) for number, row in islice(filled, _HEADER_ROWS)]
        start = _first_data_row([row for _, row in top], titles) if header is None else int(header)
        if start >= len(top):
            raise InputError(f"{path} has no rows with numbers")
        first_number, first = top[max(start - 1, 0)]
        width = max(j for j, cell in enumerate(first) if cell) + 1
        cells: list[str] = []
        numbers = []
        for number, row in chain(top[start:], filled):
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"{path}, row {number}: {len(row)} cells, but row {first_number} has {width}"
                    )
                row = (row + [""] * width)[:width]
            cells += row
            numbers.append(number)
    except csv.Error as error:
        raise InputError(f"{path}, row {reader.line_num}: {error}") from None
    columns = [list(map(str.strip, cells[j::width])) for j in range(width)]
    _refuse_totals(columns, f"{path}, row {numbers[-1]}")
    return Sheet(path, delimiter, first[:width] if start else None, columns, numbers)


def _refuse_totals(columns: list[list[str]], last_row: str) -> None:
    """A spreadsheet's last row would pass for data. A name that also occurs above it is an element's."""
    for *above, label in (column for column in columns if _SUMMARY.fullmatch(column[-1])):
        if not any(label in cell for cell in above):
            raise InputError(f"{last_row}: {label!r} looks like a row of totals; remove it, or rename it")


def _first_data_row(top: list[list[str]], titles: Collection[str]) -> int:
    for index, row in enumerate(top):
        if titles and set(titles) <= {cell.casefold() for cell in row}:
            return index + 1
    return next((index for index, row in enumerate(top) if any(map(is_numeric, row))), len(top))
