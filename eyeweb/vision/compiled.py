"""The one way in which loops are compiled."""

from numba import njit

# Reordering sums lets loops vectorise. The fast-math flags that assume away NaN or approximate division stay off.
compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
