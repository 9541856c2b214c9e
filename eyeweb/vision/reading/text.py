"""Text and numbers as people save them."""

import math
import re
import unicodedata
from array import array
from collections.abc import Sequence

from eyeweb.vision.errors import BadInput

_BLANK = frozenset(("", "-", "na", "n/a", "#n/a", "nan", "null", "none"))
_GROUPED = re.compile(r"-?\d{1,3}(?P<mark>[., '\u00a0\u202f])\d{3}(?!(?P=mark))[.,]\d+|\d[ '\u00a0\u202f]\d{3}")
_MAYBE_THOUSANDS = re.compile(r"[1-9][.,]\d{3}")


def decode(data: bytes, legacy: str = "windows-1252") -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""


def storable(text: str) -> str:
    """Without what databases refuse: NUL and lone surrogates."""
    return text.encode(errors="replace").decode().replace("\0", "?")


def is_number(cell: str) -> bool:
    try:
        _number(cell)
    except BadInput:
        return False
    return cell.strip().lower() not in _BLANK


def numbers(cells: Sequence[str], decimal_comma: bool = False) -> "array[float]":
    """One row's numbers; a blank is NaN. `decimal_comma` says that the file's other separators imply one."""
    try:
        return array("d", map(float, cells))
    except ValueError:
        pass
    doubtful = [cell for cell in map(str.strip, cells) if _MAYBE_THOUSANDS.fullmatch(cell)]
    commas = any("," in cell and cell.rfind(",") > cell.rfind(".") and cell.strip() not in doubtful for cell in cells)
    for cell in doubtful:
        if commas if "." in cell else not (commas or decimal_comma):
            raise BadInput(f"'{cell}' may be a decimal or have a thousands separator. Save numbers without the latter.")
    return array("d", map(_number, cells))


def _number(cell: str) -> float:
    text = unicodedata.normalize("NFKC", cell).strip().lower().removesuffix("px").replace("\u2212", "-")
    if text in _BLANK:
        return math.nan
    if _GROUPED.fullmatch(text):
        text = re.sub(r"[^-\d]", "", text, count=1)
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise BadInput(f"'{cell[:40]}' is not a number.") from None
