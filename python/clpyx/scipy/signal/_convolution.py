"""Convolutions and correlations, and the choice of a method for them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array, some_axes
from clpy._typing import Axes

from ..ndimage import convolve1d
from ._direct import direct_convolution
from ._spectral import blockwise_convolution, whole_convolution

__all__ = [
    "choose_conv_method",
    "convolve",
    "convolve2d",
    "correlate",
    "correlate2d",
    "correlation_lags",
    "fftconvolve",
    "oaconvolve",
    "sepfir2d",
]

_BOUNDARIES = {
    **dict.fromkeys(["fill", "pad"], "constant"),
    **dict.fromkeys(["wrap", "circular"], "wrap"),
    **dict.fromkeys(["symm", "symmetric"], "reflect"),
}
_TRANSFORM_COST = 16
"""Transforms of n points cost about as much as this many times n log2(n) direct products."""
_TRANSFORM_OVERHEAD = 1 << 22


def _span(first: int, second: int, mode: str) -> slice:
    """The part of the full convolution of two lengths that `mode` keeps."""
    if mode == "full":
        return slice(0, first + second - 1)
    if mode == "same":
        return slice((second - 1) // 2, (second - 1) // 2 + first)
    if mode == "valid":
        return slice(min(first, second) - 1, max(first, second))
    raise ValueError(f"mode must be 'valid', 'same' or 'full', not {mode!r}")


def _region(a: ndarray, b: ndarray, mode: str, axes: Sequence[int] | None = None) -> list[slice]:
    """The spans for all axes. Those that are not among `axes` broadcast."""
    axes = range(a.ndim) if axes is None else axes
    if mode == "valid" and {-1, 1} <= {int(numpy.sign(a.shape[k] - b.shape[k])) for k in axes}:
        raise ValueError(
            "for 'valid' mode, one array must be at least as large as the other along every axis, "
            f"unlike {a.shape} and {b.shape}"
        )
    region = []
    for axis, (m, n) in enumerate(zip(a.shape, b.shape, strict=True)):
        if axis in axes:
            region.append(_span(m, n, mode))
        elif m != n and 1 not in (m, n):
            raise ValueError(f"incompatible shapes for in1 and in2: {a.shape} and {b.shape}")
        else:
            region.append(_span(m, n if m == 1 else 1, "full" if mode == "valid" else mode))
    return region


def _trivial(a: ndarray, b: ndarray) -> ndarray | None:
    """The result if there is nothing to sum."""
    if device_array(a).ndim != device_array(b).ndim:
        raise ValueError(f"in1 and in2 must have as many axes, not {a.ndim} and {b.ndim}")
    if a.ndim == 0:
        return a * b
    return clpy.empty(0, a.dtype) if 0 in (a.size, b.size) else None


def _by_transforms(
    method: Callable[..., ndarray], a: ndarray, b: ndarray, mode: str, axes: Axes
) -> ndarray:
    if (result := _trivial(a, b)) is not None:
        return result
    if not (chosen := some_axes(axes, a.ndim)):
        raise ValueError("when provided, axes cannot be empty")
    long = sorted(axis for axis in chosen if 1 not in (a.shape[axis], b.shape[axis]))
    return method(a, b, _region(a, b, mode, long), long)


def fftconvolve(in1: ndarray, in2: ndarray, mode: str = "full", axes: Axes = None) -> ndarray:
    """The convolution along `axes`, by Fourier transforms. The other axes broadcast."""
    return _by_transforms(whole_convolution, in1, in2, mode, axes)


def oaconvolve(in1: ndarray, in2: ndarray, mode: str = "full", axes: Axes = None) -> ndarray:
    """`fftconvolve` in overlapping blocks, which is quicker if one array is much the larger."""
    return _by_transforms(blockwise_convolution, in1, in2, mode, axes)


def choose_conv_method(in1: ndarray, in2: ndarray, mode: str = "full") -> str:
    """The quicker of `direct` and `fft`. Integers are transformed only where that is exact."""
    if device_array(in1).ndim != device_array(in2).ndim:
        raise NotImplementedError("there is no method for arrays with different numbers of axes")
    terms, dtype = min(in1.size, in2.size), clpy.result_type(in1, in2)
    largest_sum = terms * 256 ** (in1.itemsize + in2.itemsize)
    if terms == 0 or dtype.kind == "b" or (dtype.kind in "iu" and largest_sum > 1 << 46):
        return "direct"
    results = math.prod(span.stop - span.start for span in _region(in1, in2, mode))
    points = math.prod(m + n - 1 for m, n in zip(in1.shape, in2.shape, strict=True))
    transforms = _TRANSFORM_COST * points * math.log2(points) + _TRANSFORM_OVERHEAD
    return "fft" if transforms < results * terms else "direct"


def _check_summable(a: ndarray, b: ndarray) -> None:
    if a.ndim > 1 and (dtype := clpy.result_type(a, b)).char in "?e":
        raise ValueError(f"as in SciPy, the direct method does not take {dtype} beyond one axis")


def convolve(in1: ndarray, in2: ndarray, mode: str = "full", method: str = "auto") -> ndarray:
    """The convolution of two arrays: the `full` one, its `valid` part, or the `same` as `in1`."""
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"method must be 'auto', 'direct' or 'fft', not {method!r}")
    if (result := _trivial(in1, in2)) is not None:
        return result
    region, dtype = _region(in1, in2, mode), clpy.result_type(in1, in2)
    if method == "direct":
        _check_summable(in1, in2)
    if (choose_conv_method(in1, in2, mode) if method == "auto" else method) == "direct":
        return direct_convolution(in1, in2, region)
    result = oaconvolve(in1, in2, mode)
    if dtype.kind in "biu" and result.dtype.kind == "f":
        result = clpy.rint(result).astype("Q" if dtype.char in "LQ" else "q")
    return result.astype(dtype, copy=False)


def _turned(a: ndarray) -> ndarray:
    return clpy.flip(device_array(a).conj())


def correlate(in1: ndarray, in2: ndarray, mode: str = "full", method: str = "auto") -> ndarray:
    """The convolution of `in1` with the reversed conjugate of `in2`."""
    return convolve(in1, _turned(in2), mode, method)


def _planar(a: ndarray, b: ndarray, mode: str, boundary: str, fill: Any, lag: int) -> ndarray:
    """`lag` moves a `same` result along the axes where `b` has an even extent."""
    if (device_array(a).ndim, device_array(b).ndim) != (2, 2):
        raise ValueError(f"both inputs must have two axes, not {a.ndim} and {b.ndim}")
    if boundary not in _BOUNDARIES:
        raise ValueError(f"boundary must be one of {', '.join(_BOUNDARIES)}, not {boundary!r}")
    if (result := _trivial(a, b)) is not None:
        return result
    _check_summable(a, b)
    fill = clpy.asnumpy(fill)
    if fill.size != 1 or (fill.imag.any() and clpy.result_type(a, b).kind != "c"):
        raise ValueError(f"fillvalue must be one number that the result can hold, not {fill}")
    shifts = [lag * (mode == "same" and n % 2 == 0) for n in b.shape]
    spans = zip(_region(a, b, mode), shifts, strict=True)
    region = [slice(span.start + shift, span.stop + shift) for span, shift in spans]
    if mode == "valid":
        return direct_convolution(a, b, region)
    return direct_convolution(a, b, region, _BOUNDARIES[boundary], fill.item())


def convolve2d(
    in1: ndarray, in2: ndarray, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> ndarray:
    """The direct convolution of two matrices, where `boundary` says what lies beyond `in1`."""
    return _planar(in1, in2, mode, boundary, fillvalue, 0)


def correlate2d(
    in1: ndarray, in2: ndarray, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> ndarray:
    """The direct correlation of two matrices, where `boundary` says what lies beyond `in1`."""
    result = _planar(in1, _turned(in2), mode, boundary, fillvalue, 1)
    # SciPy and CuPy swap the arrays here, and leave the result conjugated.
    is_swapped = mode == "valid" and in2.size > in1.size
    return result.conj() if is_swapped else result


def correlation_lags(in1_len: int, in2_len: int, mode: str = "full") -> ndarray:
    """The shift for each element of the `correlate` of two vectors."""
    span = _span(in1_len, in2_len, mode)
    if mode == "same":
        start = (in1_len + in2_len - 1) // 2 - in1_len // 2
        span = slice(start, start + in1_len)
    return clpy.arange(span.start - in2_len + 1, span.stop - in2_len + 1)


def sepfir2d(input: ndarray, hrow: ndarray, hcol: ndarray) -> ndarray:
    """Convolves the rows with `hrow` and the columns with `hcol`, reflecting at the edges."""
    if any(device_array(h).ndim != 1 or h.size % 2 == 0 for h in (hrow, hcol)):
        raise ValueError("hrow and hcol must be vectors of odd length")
    if device_array(input).ndim != 2:
        raise ValueError(f"the input must have two axes, not {input.ndim}")
    dtype = clpy.result_type(input, "f")
    rows = convolve1d(input, hrow.astype(dtype), 1, dtype)
    return convolve1d(rows, hcol.astype(dtype), 0)
