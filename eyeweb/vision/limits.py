"""How much input is taken. Each limit is set by an environment variable, such as EYEWEB_MAX_PIXELS for MAX_PIXELS."""

import os

from eyeweb.vision.errors import BadInput


class TooBig(BadInput):
    """Input past a limit."""


def _limit(name: str, default: int) -> int:
    return int(os.environ.get(f"EYEWEB_{name}", default))


MAX_UPLOAD_BYTES = _limit("MAX_UPLOAD_BYTES", 20 * 10**9)
MAX_FILES = _limit("MAX_FILES", 1_000_000)
MAX_PIXELS = _limit("MAX_PIXELS", 100_000_000)
MAX_IMAGE_BYTES = _limit("MAX_IMAGE_BYTES", 640 * 10**6)
MAX_LABEL_BYTES = _limit("MAX_LABEL_BYTES", 256 * 10**6)
MAX_EXPANSION = _limit("MAX_EXPANSION", 100)
MAX_UNPACKED_BYTES = _limit("MAX_UNPACKED_BYTES", 60 * 10**9)
MAX_NESTING = _limit("MAX_NESTING", 2)

# Blank or synthetic images pack far better than photos, so small archives are not held to the ratio.
ALWAYS_UNPACKED_BYTES = 512 * 10**6
MAX_PATH_LENGTH = 500


def unpacked_allowance(packed_bytes: int) -> int:
    return min(max(packed_bytes * MAX_EXPANSION, ALWAYS_UNPACKED_BYTES), MAX_UNPACKED_BYTES)


def in_units(count: float) -> str:
    unit, size = next(pair for pair in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3), ("bytes", 0)) if count >= pair[1])
    return f"{count / max(size, 1):,.4g} {unit}"


def too_many_files() -> TooBig:
    return TooBig(f"There are more than {MAX_FILES:,} files. Import them in parts.")


def check_contents(files: int, unpacked_bytes: int, packed_bytes: int) -> None:
    if files > MAX_FILES:
        raise too_many_files()
    if unpacked_bytes > (allowed := unpacked_allowance(packed_bytes)):
        raise TooBig(f"An archive of {in_units(packed_bytes)} may unpack to {in_units(allowed)}, and this is larger.")


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooBig(f"The file is {in_units(size)}, past the limit of {in_units(limit)}.")
