"""JSON and CSV, for programs and spreadsheets."""

import csv
import io
import json
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

import msgspec

from logmine.render.text import clean

# Some spreadsheets take the full-width forms for the same signs.
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def to_json(value: object) -> str:
    """One JSON document with no final newline. It is ASCII, so any stdout can carry it."""
    return msgspec.json.format(json.dumps(_plain(value)), indent=2)


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A header and rows. Text that a spreadsheet would run as a formula gets a leading `'`."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def to_cell(value: object) -> str:
    """Any value of a query as the text of one cell: empty for NULL, JSON for a list or struct."""
    if isinstance(value, float | Decimal):
        return str(value)
    plain = _plain(value)
    if plain is None:
        return ""
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _csv_cell(value: object) -> str:
    cell = to_cell(value)
    if isinstance(value, int | float | Decimal):
        return cell
    risky = cell.startswith(("\t", "\n")) or cell.lstrip().startswith(_FORMULA_SIGNS)
    return "'" + cell if risky else cell


def _plain(value: object) -> object:
    match value:
        case str():
            return clean(value)
        case None | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case dict():
            return {to_cell(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case _:
            return _plain(msgspec.to_builtins(value, enc_hook=str))
