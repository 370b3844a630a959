"""From what a user has (a file, an array or a Python function) to an objective."""

import json
import reprlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.errors import InputError, LimitError
from verify.rationals import Number, brief, integer
from verify.routines.table import MAX_ELEMENTS, Table, elements
from verify.setfunctions import from_minors, objectives
from verify.setfunctions.objectives import Matrix, Objective, Tabulated, exact_number
from verify.setfunctions.reading import read_set_values
from verify.setfunctions.sheets import is_numeric, read_numbers, read_sheet, read_text

MAX_GROUND_SET = 10_000
MAX_SQUARE = 500
"""The most elements of the two kinds that work on an n × n matrix."""

KINDS = {
    "table": (),
    "a-optimal": ("beta", "sigma", "normalize"),
    "determinantal": ("sigma",),
    "facility-location": (),
    "coverage": (),
    "regression": ("target",),
    "lp": (),
}
"""Each kind, with the options that it alone takes."""


@dataclass(frozen=True)
class Options:
    """How to read the source; see `analyze`."""

    n: int | None = None
    names: Sequence[Hashable] | None = None
    columns: Sequence[str | int] | None = None
    header: bool | None = None
    beta: Number | float | None = None
    sigma: Number | float | None = None
    normalize: bool | None = None
    target: str | int | None = None


def load(source: Any, kind: str, options: Options) -> tuple[Objective, list[str]]:
    """The objective, and notes on how the source was read."""
    if kind not in KINDS:
        raise InputError(f"the kind must be one of {', '.join(KINDS)}, not {kind!r}")
    from_file = isinstance(source, str | PathLike)
    allowed = {*KINDS[kind], *(("columns", "header") if from_file else ("n", "names"))}
    for option in (field.name for field in fields(options) if getattr(options, field.name) is not None):
        if option not in allowed or (option == "target" and not from_file):
            raise InputError(
                f"`{option}` does not apply to {'a file' if from_file else 'data'} of the kind {kind}"
            )
    if from_file:
        if kind == "table":
            return _table_file(Path(source), options), []
        rows, names, notes = _matrix_file(Path(source), kind, options)
        return _from_matrix(rows, names, kind, options), notes
    if callable(source):
        if kind != "table" or (options.n is None and options.names is None):
            raise InputError("a Python function takes no kind, and needs `n` or `names` for its ground set")
        return objectives.Called(source, _names(options.n, options.names)), []
    data = np.array(source, object)
    if data.ndim != (1 if kind == "table" else 2) or not data.size:
        raise InputError(
            f"the kind {kind} needs a list of {'2^n values' if kind == 'table' else 'equal rows'}"
        )
    if kind == "table":
        values = data.tolist()
        if set(map(type, values)) != {int}:
            values = [exact_number(value, "a value") for value in values]
        table = Table(values)
        objective: Objective = Tabulated(table, _names(table.n, options.names))
    else:
        rows = [[exact_number(entry, "an entry") for entry in row] for row in data]
        if kind in ("coverage", "facility-location"):
            _refuse_entries(rows, [f"row {i}" for i in range(len(rows))], kind)
        objective = _from_matrix(rows, options.names, kind, options)
    if options.n not in (None, len(objective.names)):
        raise InputError(f"n is {options.n}, but the data has {len(objective.names)} elements")
    return objective, []


def _names(n: int | None, names: Sequence[Hashable] | None) -> Sequence[Hashable]:
    count = len(names or ()) if n is None else integer(n, "n")
    if count < 1:
        raise InputError("the function needs at least one element")
    if count > MAX_GROUND_SET:
        raise LimitError(f"{count:,} elements are past the limit of {MAX_GROUND_SET:,}")
    if names is not None and (len(names) != count or len(set(names)) != count):
        raise InputError(f"{count} elements need {count} different names, not {reprlib.repr(names)}")
    return range(count) if names is None else tuple(names)


def _table_file(path: Path, options: Options) -> Tabulated:
    if path.suffix.lower() == ".json":
        return Tabulated(_json_table(path))
    read = read_set_values(path, options.columns, options.header)
    if len(read.names) > MAX_ELEMENTS:
        raise LimitError(
            f"{path} has {len(read.names):,} elements, past the limit of {MAX_ELEMENTS} for a table"
        )
    masks, filled = np.zeros(len(read.sizes), np.int32), read.sizes > 0
    masks[filled] = np.bitwise_or.reduceat(1 << read.elements, (np.cumsum(read.sizes) - read.sizes)[filled])
    values = np.array(read.values.scaled, object)
    index = np.full(1 << len(read.names), -1)
    index[masks] = np.arange(len(masks))

    def shown(mask: int) -> str:
        return "{" + ", ".join(str(read.names[e]) for e in elements(int(mask))) + "}"

    for row in np.flatnonzero(values != values[index[masks]]):
        first, second = sorted((read.rows[row], read.rows[index[masks[row]]]))
        raise InputError(f"{path}, rows {first} and {second}: two values for the set {shown(masks[row])}")
    if len(missing := np.flatnonzero(index < 0)):
        rarest = np.bincount(read.elements).argmin()
        row = read.rows[np.flatnonzero(masks >> rarest & 1)[0]]
        stray = (
            f" ({read.names[rarest]!r} is only in row {row})" if np.sum(read.elements == rarest) == 1 else ""
        )
        raise InputError(
            f"{path} lacks {len(missing):,} of the {len(index):,} sets of its {len(read.names)} elements, "
            f"first {shown(missing[0])}{stray}"
        )
    return Tabulated(Table(values[index].tolist(), read.values.denominator), read.names)


def _json_table(path: Path) -> Table:
    try:
        cells = json.loads(read_text(path), parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(cells, list) or set(map(type, cells)) != {str}:
        raise InputError(f"{path} must hold one list of numbers, indexed by bit mask")
    numbers = read_numbers(cells, lambda index: f"{path}, entry {index}")
    return Table(numbers.scaled, numbers.denominator)


def _matrix_file(
    path: Path, kind: str, options: Options
) -> tuple[Matrix, Sequence[Hashable] | None, list[str]]:
    sheet = read_sheet(path, options.header)
    header, first = sheet.header, sheet.columns[0]
    labelled = header is not None and (not header[0] or not any(map(is_numeric, first)))
    picked = sheet.pick(options.columns) if options.columns else list(range(labelled, len(sheet.columns)))
    weight = sheet.find("weight") if kind == "coverage" else None
    last = weight if options.target is None else sheet.pick([options.target])[0]
    if last is not None:
        picked = [*(column for column in picked if column != last), last]
    if not picked:
        raise InputError(f"{path} has no column of numbers")
    for column in (column for column in picked if not any(map(is_numeric, sheet.columns[column]))):
        raise InputError(f"{path}: column {column + 1} has no numbers; pick the others with --columns")
    numbers, height = sheet.numbers(picked).rationals(), len(sheet.rows)
    rows = [numbers[i::height] for i in range(height)]
    places = [f"{path}, row {number}" for number in sheet.rows]
    if weight is not None:
        _refuse_entries([row[:-1] for row in rows], places, kind)
        _refuse_entries([row[-1:] for row in rows], places, "weights")
        rows = [[entry * row[-1] for entry in row[:-1]] for row in rows]
    elif kind in ("coverage", "facility-location"):
        _refuse_entries(rows, places, kind)

    notes, titles = [], [header[column] for column in picked] if header else None
    if titles:
        notes.append(f"Columns read: {', '.join(titles[:30])}{', …' * (len(titles) > 30)}.")
    elif options.header is None and len(picked) > 2 and rows[0] == list(map(fmpq, range(len(picked)))):
        notes.append(f"Row {sheet.rows[0]} was read as data; pass --header if it numbers the columns.")
    if kind == "a-optimal":
        return rows, first if labelled and len(set(first)) == height else None, notes
    if titles and (weight is not None or kind in ("regression", "lp")):
        titles.pop()
    return rows, titles, notes


def _refuse_entries(rows: Matrix, places: Sequence[str], kind: str) -> None:
    for row, place in zip(rows, places, strict=True):
        for entry in row:
            if kind == "coverage" and entry not in (0, 1):
                raise InputError(f"{place}: an entry must be 0 or 1, not {brief(entry)}")
            if entry < 0:
                raise InputError(f"{place}: an entry must not be negative, as {brief(entry)} is")


def _from_matrix(rows: Matrix, names: Sequence[Hashable] | None, kind: str, options: Options) -> Objective:
    beta, sigma = (
        exact_number(1 if value is None else value, name)
        for name, value in (("beta", options.beta), ("sigma", options.sigma))
    )
    if kind == "a-optimal":
        return from_minors.AOptimal(rows, _names(len(rows), names), beta, sigma, bool(options.normalize))
    names = _names(len(rows[0]) - (kind in ("regression", "lp")), names)
    if kind in ("determinantal", "regression") and len(names) > MAX_SQUARE:
        raise LimitError(f"{len(names):,} elements are past the limit of {MAX_SQUARE} for the kind {kind}")
    if kind == "determinantal":
        return from_minors.Determinantal(rows, names, sigma)
    if kind == "regression":
        return from_minors.Regression(rows, names)
    if kind == "lp":
        return objectives.LinearProgram(rows, names)
    return objectives.FacilityLocation(rows, names)
