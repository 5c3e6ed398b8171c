"""Piecewise linear interpolation."""

from .._arguments import device_array, from_parts, parts_of
from .._creation import asarray
from .._elementwise import where
from .._index_maps import remap
from .._manipulation.joining import concatenate
from .._native import ndarray
from .._typing import ArrayLike
from .._ufuncs import isnan
from .sorting import argsort, searchsorted

__all__ = ["interp"]


def interp(
    x: ndarray,
    xp: ndarray,
    fp: ndarray,
    left: ArrayLike = None,
    right: ArrayLike = None,
    period: float | None = None,
) -> ndarray:
    """The values at `x` of the line through the points (`xp`, `fp`), where `xp` ascends."""
    if device_array(xp).ndim != 1 or device_array(fp).shape != xp.shape or xp.size == 0:
        raise ValueError("xp and fp must be vectors of the same length, and not empty")
    if "c" in (device_array(x).dtype.kind, xp.dtype.kind):
        raise TypeError("Cannot cast complex x or xp to float64 safely")
    if period == 0:
        raise ValueError("period must not be zero")
    x, xp = x.astype("d", copy=False), xp.astype("d", copy=False)
    fp = fp.astype("D" if fp.dtype.kind == "c" else "d", copy=False)
    if period is not None:
        period, left, right = abs(period), None, None
        x, xp = x % period, xp % period
        order = argsort(xp)
        xp, fp = xp[order], fp[order]
        xp = concatenate([xp[-1:] - period, xp, xp[:1] + period])
        fp = concatenate([fp[-1:], fp, fp[:1]])

    after = searchsorted(xp, x, "right")
    ends = [{0: place.clip(0, xp.size - 1)} for place in (after - 1, after)]
    x0, x1 = (remap(xp, end) for end in ends)

    def between(heights: ndarray) -> ndarray:
        y0, y1 = (remap(heights, end) for end in ends)
        slope = (y1 - y0) / (x1 - x0)
        # An infinity at one end may spoil the sum from that end, but not from the other.
        y = slope * (x - x0) + y0
        y = where(isnan(y), slope * (x - x1) + y1, y)
        return where(isnan(x), x, where((x == x0) | (isnan(y) & (y0 == y1)), y0, y))

    result = from_parts([between(part) for part in parts_of(fp)], fp.dtype)
    result = where(x < xp[0], fp[0] if left is None else asarray(left, fp.dtype), result)
    return where(x > xp[-1], fp[-1] if right is None else asarray(right, fp.dtype), result)
