"""The exact Euclidean distance transform, one axis at a time."""

import math
from collections.abc import Sequence

import numpy

import clpy
from clpy import _native, ndarray
from clpy._arguments import device_array
from clpy._index_maps import counting, remap
from clpy._typing import ArrayLike

from ._arguments import for_each_axis, written

__all__ = ["distance_transform_edt"]


def _nearest_along_first_axis(mask: ndarray, dtype: str) -> tuple[ndarray, ndarray]:
    """The index of the nearest zero, the lower if two are as near, and whether there is any."""
    extent = len(mask)
    own = counting(extent, 0, mask.ndim).astype(dtype)
    before = clpy.maximum.accumulate(clpy.where(mask, -1, own), 0)
    after = clpy.minimum.accumulate(clpy.where(mask, extent, own)[::-1], 0)[::-1]
    takes_after = (after < extent) & ((before < 0) | (after - own < own - before))
    nearest = clpy.where(takes_after, after, before)
    return nearest, nearest >= 0


def _transform(
    mask: ndarray, spacings: Sequence[float], dtype: str, wants_indices: bool
) -> tuple[ndarray, list[ndarray]]:
    """The squared distances to the nearest zeros, and their indices along each axis."""
    places = [counting(extent, axis, mask.ndim) for axis, extent in enumerate(mask.shape)]

    def square(steps: ndarray, axis: int) -> ndarray:
        return (steps.astype(dtype) * numpy.dtype(dtype).type(spacings[axis])) ** 2

    nearest, exists = _nearest_along_first_axis(mask, "i" if len(mask) < 2**31 else "q")
    squares = clpy.where(exists, square(nearest - places[0], 0), -1)
    indices = [nearest] if wants_indices else []
    del nearest, exists
    for axis in range(1, mask.ndim):
        squares, found = _native.lower_envelope(squares, axis, spacings[axis], wants_indices)
        if found is not None:
            indices = [*(remap(index, {axis: found.astype("q")}) for index in indices), found]
    # An image with no zero is measured from just before its first element, as in SciPy.
    from_corner = sum(square(place + (axis == 0), axis) for axis, place in enumerate(places))
    return clpy.where(squares < 0, from_corner, squares), indices


def _check_target(
    name: str, target: ndarray | None, is_returned: bool, shape: tuple[int, ...]
) -> None:
    if target is not None and not is_returned:
        raise RuntimeError(f"return_{name} must be True if {name} is supplied")
    if target is not None and device_array(target).shape != shape:
        raise RuntimeError(f"{name} array has wrong shape: {target.shape}, not {shape}")


def distance_transform_edt(
    image: ndarray,
    sampling: ArrayLike = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: ndarray | None = None,
    indices: ndarray | None = None,
    *,
    block_params: Sequence[int] | None = None,
    float64_distances: bool = True,
) -> ndarray | tuple[ndarray, ...]:
    """The distance from each element to the nearest zero, that zero's indices, or both.

    `sampling` is the spacing along each axis. `distances` and `indices` are arrays to fill.
    `block_params` tunes CuPy's kernels, and changes nothing here.
    """
    mask = clpy.atleast_1d(device_array(image)).astype(bool, copy=False)
    if not (return_distances or return_indices):
        raise RuntimeError("at least one of return_distances and return_indices must be True")
    _check_target("distances", distances, return_distances, mask.shape)
    _check_target("indices", indices, return_indices, (mask.ndim, *mask.shape))
    dtype = numpy.dtype("d" if float64_distances else "f")
    if distances is not None and distances.dtype != dtype:
        raise RuntimeError(f"distances array must have dtype {dtype}, not {distances.dtype}")
    longest = max(mask.shape)
    if indices is not None and (
        indices.dtype.kind not in "iu" or numpy.iinfo(indices.dtype).max < max(longest - 1, 256)
    ):
        raise RuntimeError(f"indices array needs a wider integer dtype than {indices.dtype}")
    if block_params is not None and (min(block_params) < 1 or int(block_params[1]).bit_count() > 1):
        raise ValueError("block_params must be positive, and the second a power of 2")
    given = for_each_axis(1 if sampling is None else sampling, mask.ndim, "sampling")
    spacings = [abs(float(spacing)) for spacing in given]
    if not all(0 < spacing < math.inf for spacing in spacings):
        raise ValueError(f"sampling must be finite and not zero, but is {sampling}")

    # Equal spacings leave whole numbers, which are exact while the envelope's products fit.
    if len(set(spacings)) == 1 and longest * sum(n * n for n in mask.shape) < 2**61:
        unit, spacings, work = spacings[0], [1.0] * mask.ndim, "q"
    else:
        unit, work = 1.0, "d"
    squares, nearest = _transform(mask, spacings, work, return_indices)
    results = []
    if return_distances:
        results.append(written(clpy.sqrt(squares.astype(dtype)) * unit, distances))
    if return_indices:
        results.append(written(clpy.stack(nearest), indices))
    return results[0] if len(results) == 1 else tuple(results)
