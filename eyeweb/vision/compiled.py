"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Loop = TypeVar("Loop", bound=Callable[..., object])


def compiled(loop: Loop) -> Loop:
    # Reordering sums lets loops vectorise. The fast-math flags that assume away NaN or approximate division stay off.
    return cast(Loop, njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})(loop))
