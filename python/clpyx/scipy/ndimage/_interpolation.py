"""Geometric transforms of images, by splines of order 0 to 5."""

import math
import operator
import warnings
from collections.abc import Sequence
from typing import Any

import numpy

from clpy import ndarray
from clpy._arguments import device_array, from_parts, integers, one_axis, parts_of
from clpy._typing import ArrayLike, Shape

from ._arguments import Output, checked_mode, for_each_axis, on_host, output_dtype, written
from ._resampling import Affine, Resampler, coefficients

__all__ = [
    "affine_transform",
    "map_coordinates",
    "rotate",
    "shift",
    "spline_filter",
    "spline_filter1d",
    "zoom",
]


def _filtered(
    image: ndarray, axes: Sequence[int], order: int, output: Output, mode: str
) -> ndarray:
    dtype = output_dtype(output, image.dtype, image.shape, image.dtype.kind == "c")
    if order < 2 or image.ndim == 0:
        return written(image.astype(dtype, "C"), output)
    work = "f" if numpy.can_cast(dtype, "F") else "d"
    parts = [coefficients(part, axes, order, checked_mode(mode), work) for part in parts_of(image)]
    return written(from_parts(parts, dtype), output)


def spline_filter1d(
    input: ndarray,
    order: int = 3,
    axis: int = -1,
    output: Output = numpy.float64,
    mode: str = "mirror",
) -> ndarray:
    """The coefficients of the splines that pass through the lines along an axis."""
    if not 0 <= order <= 5:
        raise RuntimeError(f"spline order not supported: {order} is not from 0 to 5")
    return _filtered(input, [one_axis(axis, device_array(input).ndim)], order, output, mode)


def spline_filter(
    input: ndarray, order: int = 3, output: Output = numpy.float64, mode: str = "mirror"
) -> ndarray:
    """The coefficients of the spline that passes through an image."""
    if not 2 <= order <= 5:
        raise RuntimeError(f"spline order not supported: {order} is not from 2 to 5")
    return _filtered(input, range(device_array(input).ndim), order, output, mode)


def _result_dtype(image: ndarray, output: Output, shape: Sequence[int]) -> numpy.dtype[Any]:
    if device_array(image).ndim == 0:
        raise RuntimeError("the input needs at least one axis")
    if min(shape, default=0) < 0:
        raise ValueError(f"negative dimensions are not allowed: the output has shape {shape}")
    return output_dtype(output, image.dtype, shape, image.dtype.kind == "c")


def _numbers(value: Any, count: int, name: str) -> numpy.ndarray:
    return numpy.array([float(each) for each in for_each_axis(value, count, name)])


def map_coordinates(
    input: ndarray,
    coordinates: ndarray,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The image's values at `coordinates`, whose first axis runs over the image's axes."""
    dtype = _result_dtype(input, output, device_array(coordinates).shape[1:])
    if coordinates.dtype.kind in "bc":
        raise ValueError(f"coordinates should be real numbers, not {coordinates.dtype}")
    if coordinates.shape[:1] != (input.ndim,):
        raise RuntimeError(
            f"{input.ndim} axes cannot have coordinates of shape {coordinates.shape}"
        )
    resampler = Resampler(order, mode, cval, prefilter, dtype)
    return written(resampler.at_places(input, coordinates), output)


def _affine(matrix: numpy.ndarray, offset: Any, ndim: int, out_ndim: int) -> Affine:
    """The map that any of the forms of a matrix stands for."""
    if out_ndim == ndim and matrix.shape == (ndim,):
        offset = _numbers(offset, ndim, "offset")
        with numpy.errstate(all="ignore"):
            origin = offset / matrix
        divides = numpy.isfinite(origin)
        return Affine.diagonal(matrix, offset * ~divides, numpy.where(divides, origin, 0))
    if out_ndim == ndim and matrix.shape in ((ndim, ndim + 1), (ndim + 1, ndim + 1)):
        matrix, offset = matrix[:ndim, :ndim], matrix[:ndim, ndim]
    if matrix.shape != (ndim, out_ndim) or out_ndim == 0:
        raise RuntimeError(
            f"an affine matrix of shape {matrix.shape} does not lead from {out_ndim} axes to {ndim}"
        )
    return Affine(matrix, _numbers(offset, ndim, "offset"), numpy.zeros(ndim))


def _from_opencv(affine: Affine) -> Affine:
    """OpenCV's maps lead from the image to the result, and put the column before the row."""
    axes = list(range(len(affine.matrix)))
    axes[:2] = axes[1::-1]
    inverse = numpy.linalg.inv(affine.matrix)
    offset = -(inverse @ affine.offset + affine.origin)
    return Affine(inverse[numpy.ix_(axes, axes)], offset[axes], numpy.zeros(len(axes)))


def _check_texture(image: ndarray, matrix: Any, shape: Shape, output: Output, mode: str) -> None:
    """Refuses what CuPy cannot do with a texture."""
    if image.ndim not in (2, 3) or image.dtype != "f":
        raise ValueError("texture_memory needs a float32 image with two or three axes")
    if matrix.shape != (image.ndim + 1,) * 2:
        raise ValueError(f"texture_memory needs a matrix of shape {(image.ndim + 1,) * 2}")
    if mode not in ("constant", "nearest"):
        raise ValueError(f"texture_memory needs the mode 'constant' or 'nearest', not {mode!r}")
    if not (
        output.shape == shape
        if isinstance(output, ndarray)
        else output in (None, "f", numpy.float32)
    ):
        raise ValueError(f"texture_memory needs an output of float32, or an array of shape {shape}")


def affine_transform(
    input: ndarray,
    matrix: ArrayLike,
    offset: ArrayLike = 0.0,
    output_shape: Shape | None = None,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    texture_memory: bool = False,
    float64_coords: bool = False,
) -> ndarray:
    """The image whose element at `index` is the input's value at `matrix @ index + offset`.

    `matrix` may be just a diagonal, or hold the offset as a last column. One on the device is read
    to the host. `texture_memory` samples as CuPy's textures do: linearly at most, and blending with
    `cval` at the edges. Coordinates are float64 wherever the hardware has it; `float64_coords` asks
    for that everywhere.
    """
    if output_shape is None:
        output_shape = (output if isinstance(output, ndarray) else device_array(input)).shape
    shape, matrix = integers(output_shape), on_host(matrix, float)
    if texture_memory:
        _check_texture(device_array(input), matrix, shape, output, mode)
        order, mode = min(order, 1), "grid-constant" if mode == "constant" else mode
    resampler = Resampler(order, mode, cval, prefilter, _result_dtype(input, output, shape))
    affine = _affine(matrix, offset, input.ndim, len(shape))
    if mode == "opencv":
        affine = _from_opencv(affine)
    return written(resampler.on_grid(input, affine, shape, None, float64_coords), output)


def _rotation(degrees: float) -> numpy.ndarray:
    """The matrix that undoes a turn. Right angles are exact."""
    if not math.isfinite(degrees):
        raise ValueError(f"the angle must be finite, not {degrees}")
    degrees = math.fmod(degrees, 360)
    quarters = round(degrees / 90)
    rest = math.radians(degrees - 90 * quarters)
    cos, sin = math.cos(rest), math.sin(rest)
    for _ in range(quarters % 4):
        cos, sin = -sin, cos
    return numpy.array([[cos, sin], [-sin, cos]])


def rotate(
    input: ndarray,
    angle: float,
    axes: Sequence[int] = (1, 0),
    reshape: bool = True,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The image turned by `angle` degrees about its centre, in the plane of two axes.

    With `reshape`, the result is large enough to hold all of it.
    """
    ndim = device_array(input).ndim
    plane = sorted({operator.index(axis) % ndim for axis in axes if -ndim <= axis < ndim})
    if len(plane) != 2 or len(axes) != 2:
        raise ValueError(f"invalid rotation plane specified: {axes} are not two of {ndim} axes")
    turn, shape = _rotation(float(angle)), numpy.array(input.shape)
    centre = (shape[plane] - 1) / 2
    if reshape:
        shape[plane] = abs(turn) @ shape[plane] + 0.5
    affine = Affine.diagonal(numpy.ones(ndim))
    affine.matrix[numpy.ix_(plane, plane)] = turn
    affine.offset[plane] = centre - turn @ ((shape[plane] - 1) / 2)
    extents = shape.tolist()
    resampler = Resampler(order, mode, cval, prefilter, _result_dtype(input, output, extents))
    return written(resampler.on_grid(input, affine, extents, plane), output)


def shift(
    input: ndarray,
    shift: ArrayLike,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
) -> ndarray:
    """The image moved by `shift` elements along each axis."""
    dtype = _result_dtype(input, output, device_array(input).shape)
    affine = Affine.diagonal(numpy.ones(input.ndim), origin=-_numbers(shift, input.ndim, "shift"))
    resampler = Resampler(order, mode, cval, prefilter, dtype)
    return written(resampler.on_grid(input, affine, input.shape), output)


def zoom(
    input: ndarray,
    zoom: ArrayLike,
    output: Output = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
) -> ndarray:
    """The image stretched by a factor along each axis.

    The centres of the first and last elements keep their places, or with `grid_mode` their outer
    edges do.
    """
    factors = _numbers(zoom, device_array(input).ndim, "zoom")
    shape = [round(extent * factor) for extent, factor in zip(input.shape, factors, strict=True)]
    if mode == "opencv":
        mode, grid_mode = "nearest", True
    resampler = Resampler(order, mode, cval, prefilter, _result_dtype(input, output, shape))
    if grid_mode and mode in ("constant", "wrap"):
        warnings.warn(
            f"It is recommended to use mode = grid-{mode} instead of {mode} with grid_mode.",
            stacklevel=2,
        )
    ends, half = (0, 0.5) if grid_mode else (1, 0.0)
    spans = zip(input.shape, shape, strict=True)
    steps = [(old - ends) / (new - ends) if new > ends else 1 for old, new in spans]
    return written(resampler.on_grid(input, Affine.diagonal(steps, -half, half), shape), output)
