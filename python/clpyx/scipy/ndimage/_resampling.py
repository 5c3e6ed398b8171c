"""Reading an image between its elements: the choice of precision, prefilter and kernel."""

import cmath
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy

import clpy
from clpy import _native, ndarray
from clpy._arguments import from_parts, is_half, parts_of

from ._arguments import MODES

MARGIN = 12
"""The elements that SciPy adds to each end before a prefilter that lacks the boundary mode."""

MOST_CHANNELS = 4
"""The longest last axis whose elements the kernel blends together, like the colours of a pixel."""

SHORT_LINE = 20
"""SciPy's spline does not quite pass through a reflected line that is shorter than this."""


@dataclass
class Affine:
    """The result at `index` lies at `offset + matrix @ (index + origin)`.

    `origin` is zero unless the matrix is diagonal. It is kept apart to round as SciPy does.
    """

    matrix: numpy.ndarray
    offset: numpy.ndarray
    origin: numpy.ndarray

    @classmethod
    def diagonal(cls, steps: Any, offset: Any = 0.0, origin: Any = 0.0) -> "Affine":
        """A map that treats each axis on its own."""
        zeros = numpy.zeros(len(steps))
        return cls(numpy.diag(zeros + steps), zeros + offset, zeros + origin)

    def is_diagonal(self) -> bool:
        """Whether each axis of the result leads along the same axis of the image."""
        rows, columns = self.matrix.shape
        return rows == columns and not self.matrix[~numpy.eye(rows, dtype=bool)].any()

    def still_axes(self) -> list[int]:
        """The axes whose indices are their own places, and count for no other."""
        if len(self.matrix) != self.matrix.shape[1]:
            return []
        moves = self.matrix != numpy.eye(len(self.matrix))
        shifts = self.offset + self.origin != 0
        return [int(axis) for axis in numpy.flatnonzero(~(moves.any(0) | moves.any(1) | shifts))]


@dataclass
class Resampler:
    """The options that the interpolation routines share, and the dtype of their result."""

    order: int
    mode: str
    cval: complex
    prefilter: bool
    dtype: numpy.dtype[Any]

    def __post_init__(self) -> None:
        self.order, self.cval = operator.index(self.order), complex(self.cval)
        if not 0 <= self.order <= 5:
            raise ValueError(f"spline order is not supported: {self.order} is not from 0 to 5")
        if self.mode not in (*MODES, "opencv"):
            raise ValueError(f"boundary mode ({self.mode}) is not supported")
        if self.mode == "constant" and self.dtype.kind in "iu" and not cmath.isfinite(self.cval):
            raise NotImplementedError(
                f"an output of {self.dtype} cannot hold cval={self.cval.real}"
            )
        if self.mode == "opencv" and self.order < 2:
            self.mode = "grid-constant"

    def at_places(self, image: ndarray, places: ndarray) -> ndarray:
        """The values at `places`, whose first axis runs over the image's axes."""
        place = self._place_dtype(image, places.dtype == "d")
        return self._apply(
            image, range(image.ndim), lambda spline, part: spline.sample(part, places, place)
        )

    def on_grid(
        self,
        image: ndarray,
        affine: Affine,
        shape: Sequence[int],
        axes: Sequence[int] | None = None,
        float64_places: bool = False,
    ) -> ndarray:
        """The values where `affine` leads from `shape`. It leaves all but `axes` alone."""
        if axes is None:
            spared = [a for a in affine.still_axes() if self._keeps(image.shape[a], shape[a])]
            axes = [axis for axis in range(image.ndim) if axis not in spared]
        if not axes:
            if image.dtype == self.dtype:
                return image.copy("C")
            return replace(self, order=0).on_grid(image, affine, shape, [image.ndim - 1])

        is_diagonal = affine.is_diagonal()
        if is_diagonal and image.ndim > 1 and self._is_separable():
            offsets, origins, steps = affine.offset, affine.origin, affine.matrix.diagonal()
            stretches = [(a, shape[a], offsets[a], origins[a], steps[a]) for a in axes]
            return self._apply(image, axes, lambda spline, part: spline.rescale(part, stretches))

        place = self._place_dtype(image, float64_places or is_diagonal)
        if image.ndim - 1 not in axes and image.shape[-1] <= MOST_CHANNELS:
            return self._warp(image, affine, shape[:-1], axes, place)
        return self._warp(image[..., None], affine, shape, axes, place).reshape(shape)

    def _warp(
        self, image: ndarray, affine: Affine, shape: Sequence[int], axes: Sequence[int], place: str
    ) -> ndarray:
        """For an image that ends in an axis of channels, which `shape` leaves out."""
        # The kernel takes a stack of images, so the other axes that stay go first.
        last = image.ndim - 1
        stack = [axis for axis in range(last) if axis not in axes]
        columns = [axis for axis in range(len(shape)) if axis not in stack]
        placements = [
            (affine.offset[a], affine.origin[a], affine.matrix[a, columns].tolist()) for a in axes
        ]
        extents = [shape[axis] for axis in columns]
        result = self._apply(
            image.transpose([*stack, *axes, last]),
            range(len(stack), last),
            lambda spline, part: spline.warp(part, placements, extents, place),
        )
        if stack == list(range(len(stack))):
            return result
        return result.transpose(numpy.argsort([*stack, *columns, len(shape)]).tolist()).copy("C")

    def _keeps(self, extent: int, count: int) -> bool:
        """Whether the spline along an axis gives its samples back."""
        is_short = self.mode in ("reflect", "grid-mirror") and 1 < extent < SHORT_LINE
        return extent == count and (self.order < 2 or (bool(self.prefilter) and not is_short))

    def _is_separable(self) -> bool:
        """Whether going one axis at a time, which rounds differently, does not show."""
        has_ties = self.order == 1 and self.dtype.kind in "biu" and _has_fp64()
        is_cropped = self.mode in ("constant", "opencv") and self.order > 0
        return not has_ties and not (is_cropped and abs(self.cval) > 0)

    def _work_dtype(self, image: ndarray) -> str:
        """Integers are rounded from float64, but narrow ones not from software float64."""
        dtypes = (image.dtype, self.dtype)
        fits = all(numpy.can_cast(dtype, "F") for dtype in dtypes)
        rounds = self.order > 0 and self.dtype.kind in "biu" and _has_fp64()
        return "f" if fits and not rounds else "d"

    def _place_dtype(self, image: ndarray, needs_float64: bool) -> str:
        return "d" if needs_float64 or _has_fp64() else self._work_dtype(image)

    def _apply(
        self,
        image: ndarray,
        axes: Sequence[int],
        evaluate: Callable[[_native.Spline, ndarray], ndarray],
    ) -> ndarray:
        """Evaluates the spline along `axes` of each real part of the image."""
        work = self._work_dtype(image)
        out = self.dtype if self.dtype.kind in "iuf" and not is_half(self.dtype) else work
        mode = "constant" if self.mode == "opencv" else self.mode
        results = []
        for part, fill in zip(parts_of(image), (self.cval.real, self.cval.imag), strict=False):
            padded, margin = self._padded(part, axes, fill, work)
            if self.prefilter and self.order > 1:
                padded = coefficients(padded, axes, self.order, mode, work)
            spline = _native.Spline(self.order, mode, fill, margin, work, out)
            results.append(evaluate(spline, padded))
        if self.dtype.kind == "b":
            return abs(results[0]) >= 1
        return from_parts(results, self.dtype)

    def _padded(
        self, image: ndarray, axes: Sequence[int], fill: float, work: str
    ) -> tuple[ndarray, int]:
        """The image with what the mode adds at both ends of `axes`, and how much that is."""
        margins = {"nearest": MARGIN, "grid-constant": MARGIN} if self.prefilter else {}
        margin = 1 if self.mode == "opencv" else margins.get(self.mode, 0)
        if margin == 0 or self.order < 2 or image.size == 0:
            return image, 0
        widths = [(margin * (axis in axes),) * 2 for axis in range(image.ndim)]
        if self.mode == "nearest":
            return clpy.pad(image, widths, "edge"), margin
        return clpy.pad(image.astype(work, copy=False), widths, constant_values=fill), margin


def _has_fp64() -> bool:
    """Whether the hardware has it."""
    return bool(clpy.cuda.Device().capabilities["fp64"])


def coefficients(image: ndarray, axes: Sequence[int], order: int, mode: str, work: str) -> ndarray:
    """Those of the spline along `axes` through a real image."""
    for axis in axes:
        image = _native.spline_filter(image, axis, order, mode, work)
    return image
