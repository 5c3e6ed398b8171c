"""Filters that look at each element's neighbourhood, with zeros beyond the edges."""

import warnings
from collections.abc import Sequence
from typing import Any

import clpy
from clpy import ndarray
from clpy._arguments import device_array

from ..ndimage import median_filter, rank_filter, uniform_filter
from ..ndimage._arguments import for_each_axis

__all__ = ["medfilt", "medfilt2d", "order_filter", "wiener"]

_Size = int | Sequence[int] | None


def _check(a: ndarray, extents: Sequence[int]) -> None:
    if a.dtype.kind not in "iu" and a.dtype.char not in "fd":
        raise ValueError(f"{a.dtype} is not supported: use integers, float32 or float64")
    if any(extent % 2 != 1 for extent in extents):
        raise ValueError(f"each extent of the window must be odd, unlike {tuple(extents)}")


def _extents(a: ndarray, size: _Size) -> list[int]:
    return for_each_axis(3 if size is None else size, device_array(a).ndim, "the window's size")


def order_filter(a: ndarray, domain: ndarray, rank: int) -> ndarray:
    """The element at `rank` among the sorted neighbours that `domain` marks."""
    _check(device_array(a), domain.shape)
    return rank_filter(a, int(rank), footprint=domain, mode="constant")


def medfilt(volume: ndarray, kernel_size: _Size = None) -> ndarray:
    """The median of a box around each element."""
    _check(volume, extents := _extents(volume, kernel_size))
    if any(extent > length for extent, length in zip(extents, volume.shape, strict=True)):
        warnings.warn("kernel_size exceeds volume extent: it will be zero-padded", stacklevel=2)
    return median_filter(volume, extents, mode="constant")


def medfilt2d(input: ndarray, kernel_size: _Size = 3) -> ndarray:
    """`medfilt` of a matrix."""
    if device_array(input).ndim != 2:
        raise ValueError(f"the input must have two axes, not {input.ndim}")
    _check(input, extents := _extents(input, kernel_size))
    return median_filter(input, extents, mode="constant")


def wiener(im: ndarray, mysize: _Size = None, noise: Any = None) -> ndarray:
    """Smooths where the local variance is near `noise`, which by default is its mean."""
    extents = _extents(im, mysize)
    x = im.astype(complex if im.dtype.kind == "c" else float, copy=False)
    mean, mean_square = (uniform_filter(each, extents, mode="constant") for each in (x, x * x))
    variance = mean_square - mean * mean
    noise = variance.mean() if noise is None else noise
    return clpy.where(variance < noise, mean, (x - mean) * (1 - noise / variance) + mean)
