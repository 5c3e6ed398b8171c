"""Convolution by Fourier transforms."""

from collections.abc import Sequence

import clpy
from clpy import fft, ndarray
from clpy._arguments import kind_of
from clpy.lib.stride_tricks import as_strided

from ..fft import next_fast_len

_BLOCK_PER_WINDOW = 8
_SHORTEST_BLOCK = 256
_FEWEST_BLOCKS = 4


def _inexact(a: ndarray, b: ndarray) -> tuple[ndarray, ndarray]:
    """Both in the precision of the result, which is double if either holds integers."""
    dtypes = [x.dtype if kind_of(x.dtype) in "fc" else "d" for x in (a, b)]
    code = clpy.result_type("f", *dtypes).char.lower()
    a, b = (x.astype(code.upper() if x.dtype.kind == "c" else code, copy=False) for x in (a, b))
    return a, b


def _circular(a: ndarray, b: ndarray, periods: dict[int, int]) -> ndarray:
    """The convolution with a period along each of these axes. The others broadcast."""
    if not periods:
        return a * b
    (a, b), axes, lengths = _inexact(a, b), tuple(periods), tuple(periods.values())
    is_complex = "c" in (a.dtype.kind, b.dtype.kind)
    forward, backward = (fft.fftn, fft.ifftn) if is_complex else (fft.rfftn, fft.irfftn)
    return backward(forward(a, lengths, axes) * forward(b, lengths, axes), lengths, axes)


def _period(a: ndarray, b: ndarray, axis: int, span: slice) -> int:
    """Long enough that nothing wraps round into `span`."""
    m, n = a.shape[axis], b.shape[axis]
    return next_fast_len(max(m + n - 1 - span.start, span.stop), True)


def whole_convolution(
    a: ndarray, b: ndarray, region: Sequence[slice], axes: Sequence[int]
) -> ndarray:
    """A region of the full convolution along `axes`, from one transform of each array."""
    periods = {axis: _period(a, b, axis, region[axis]) for axis in axes}
    return _circular(a, b, periods)[tuple(region)].copy()


def blockwise_convolution(
    a: ndarray, b: ndarray, region: Sequence[slice], axes: Sequence[int]
) -> ndarray:
    """The same from overlapping blocks, along the axes where one array is much the longer."""
    a, b = sorted((a, b), key=lambda x: -x.size)
    blocks = {
        axis: max(1 << (_BLOCK_PER_WINDOW * b.shape[axis]).bit_length() - 1, _SHORTEST_BLOCK)
        for axis in axes
    }
    blocks = {
        axis: block for axis, block in blocks.items() if _FEWEST_BLOCKS * block <= a.shape[axis]
    }
    if not blocks:
        return whole_convolution(a, b, region, axes)

    # Each axis becomes two: the block, and the place in it. A block gives `step` results.
    margins, shape, steps, kept, periods = [], [], [], [], {}
    for axis, (span, extent) in enumerate(zip(region, a.shape, strict=True)):
        if block := blocks.get(axis):
            overlap = b.shape[axis] - 1
            step = block - overlap
            count = -(-span.stop // step)
            margins.append((overlap, max(count * step - extent, 0)))
            shape += [count, block]
            kept += [slice(None), slice(overlap, None)]
        else:
            step = 0
            margins.append((0, 0))
            shape += [1, extent]
            kept += [slice(None), slice(span.stop)]
        steps.append(step)
        if axis in axes:
            periods[2 * axis + 1] = block or _period(a, b, axis, span)
    padded = clpy.pad(a, margins)
    strides = [
        n for step, unit in zip(steps, padded.strides, strict=True) for n in (step * unit, unit)
    ]
    window = b.reshape([n for extent in b.shape for n in (1, extent)])
    pieces = _circular(as_strided(padded, shape, strides), window, periods)[tuple(kept)]
    joined = [m * n for m, n in zip(pieces.shape[::2], pieces.shape[1::2], strict=True)]
    return pieces.reshape(joined)[tuple(region)].copy()
