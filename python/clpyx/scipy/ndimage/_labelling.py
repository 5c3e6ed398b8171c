"""Finding the objects of an image, and where they lie. Each routine waits for the device."""

from typing import Any

import numpy

import clpy
from clpy import _native, ndarray
from clpy._arguments import device_array, kind_of, limits_of
from clpy._typing import ArrayLike

from ._arguments import Output, on_host, real_image, written
from ._structures import neighbourhood

__all__ = ["find_objects", "label", "value_indices"]


def _links(structure: ArrayLike, ndim: int) -> numpy.ndarray:
    """Which neighbours an element is joined with. By default, those that share a face."""
    if structure is None:
        return neighbourhood(ndim, 1)
    links = on_host(structure, bool)
    if links.ndim != ndim:
        raise RuntimeError(f"structure and input must have equal rank, not {links.ndim} and {ndim}")
    if links.shape != (3,) * ndim:
        raise ValueError(f"structure dimensions must be equal to 3, not {links.shape}")
    return links


def _greatest_count(dtype: numpy.dtype[Any]) -> int:
    """How far a dtype can count without a gap."""
    if kind_of(dtype) in "fc":
        return int(2 ** (limits_of(dtype).nmant + 1))
    return 1 if dtype.kind == "b" else numpy.iinfo(dtype).max


def label(
    input: ndarray, structure: ArrayLike = None, output: Output = None
) -> tuple[ndarray, int] | int:
    """Numbers the connected parts of what is not zero from 1, in the order that they start.

    Returns the labels and their count, or only the count if `output` is an array.
    """
    links = _links(structure, real_image(input).ndim)
    if isinstance(output, ndarray) and output.shape != input.shape:
        raise ValueError(f"output shape not correct: {output.shape}, not {input.shape}")
    # The kernels go along rows, so an axis of one element is no use as the last.
    kept = tuple(slice(None) if extent != 1 else 1 for extent in input.shape)
    if input.size == 1:
        labels, count = _native.label(input.reshape(1), [False] * 3)
    else:
        labels, count = _native.label(input.squeeze(), links[kept].ravel().tolist())
    labels = labels.reshape(input.shape)
    if output is None:
        return labels, count
    dtype = output.dtype if isinstance(output, ndarray) else numpy.dtype(output)
    if count > _greatest_count(dtype):
        raise ValueError(f"insufficient bit-depth in output type: {dtype} cannot count to {count}")
    if isinstance(output, ndarray):
        written(labels, output)
        return count
    return labels.astype(dtype, copy=False), count


def _runs(values: ndarray) -> tuple[ndarray, ndarray]:
    """The flat positions where stretches of equal values along the last axis start and stop."""
    changes = clpy.ones(values.shape, bool)
    changes[..., 1:] = values[..., 1:] != values[..., :-1]
    starts = clpy.flatnonzero(changes)
    return starts, clpy.concatenate([starts[1:], clpy.full(1, values.size)])


def find_objects(input: ndarray, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """The smallest box around each label from 1 to `max_label`, or `None` where it is absent.

    By default, `max_label` is the greatest in the image.
    """
    if device_array(input).dtype.kind not in "biu":
        raise TypeError(f"labels must be integers, not {input.dtype}")
    count = int(max_label) if max_label >= 1 else max(int(input.max()), 0)
    if input.size == 0 or input.ndim == 0:
        return [() if input.size and int(input) == k + 1 else None for k in range(count)]
    starts, stops = _runs(input)
    labels = input.ravel()[starts].astype("int64")
    slots = clpy.where((labels > 0) & (labels <= count), labels, 0)
    bounds = clpy.zeros(
        (input.ndim, 2, count + 1), "int32" if max(input.shape) < 2**31 else "int64"
    )
    bounds[:, 0] = max(input.shape)
    lengths = stops - starts
    for axis in reversed(range(input.ndim)):
        starts, index = divmod(starts, input.shape[axis])
        clpy.minimum.at(bounds[axis, 0], slots, index)
        clpy.maximum.at(bounds[axis, 1], slots, index + (lengths if axis == input.ndim - 1 else 1))
    found = bounds.get()[..., 1:]
    boxes = zip(*(map(slice, *axis) for axis in found.tolist()), strict=True)
    return [box if box[0].stop else None for box in boxes]


def value_indices(
    arr: ndarray, *, ignore_value: int | None = None, adaptive_index_dtype: bool = False
) -> dict[int, tuple[ndarray, ...]]:
    """For each value of an integer array, the indices along each axis of the elements that have it.

    `adaptive_index_dtype` gives those the smallest signed dtype that holds them.
    """
    if device_array(arr).dtype.kind not in "iu":
        raise ValueError(f"Parameter 'arr' must be an integer array, not one of {arr.dtype}")
    if arr.size == 0:
        return {}
    order = arr.ravel().argsort()
    values = arr.ravel()[order]
    starts, stops = _runs(values)
    indices = clpy.unravel_index(order, arr.shape) if arr.ndim else ()
    if adaptive_index_dtype:
        dtype = numpy.min_scalar_type(-max(arr.shape, default=0) - 1)
        indices = tuple(index.astype(dtype) for index in indices)
    runs = zip(values[starts].tolist(), starts.tolist(), stops.tolist(), strict=True)
    return {
        value: tuple(index[start:stop] for index in indices)
        for value, start, stop in runs
        if value != ignore_value
    }
