"""Morphology of sets: every element that is not zero belongs to one."""

import operator
import sys
from collections.abc import Sequence
from typing import Any, cast

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import device_array
from clpy._native import Window, advance_front
from clpy._typing import Axes

from ._arguments import (
    HostArray,
    Output,
    chosen_axes,
    for_each_axis,
    on_host,
    output_dtype,
    real_image,
    written,
)
from ._labelling import label
from ._structures import neighbourhood
from ._windows import Integers, mirrored_origins, spread, spread_window, taps_of

__all__ = [
    "binary_closing",
    "binary_dilation",
    "binary_erosion",
    "binary_fill_holes",
    "binary_hit_or_miss",
    "binary_opening",
    "binary_propagation",
    "iterate_structure",
]

_LARGEST_UNSPLIT_BOX = 27
_STEPS_BETWEEN_CHECKS = 8


def _structure_from(structure: Any, count: int) -> HostArray:
    """As in CuPy, an integer or a flat sequence is the shape of a box."""
    if structure is None:
        return neighbourhood(count, 1)
    is_flat = not isinstance(structure, ndarray | numpy.ndarray) and numpy.ndim(structure) <= 1
    # For one axis, several numbers can only be the structure itself.
    if is_flat and not (count == 1 and numpy.size(structure) > 1):
        return numpy.ones(for_each_axis(structure, count, "structure"), bool)
    return on_host(structure, bool)


class _Step:
    """Asks whether any, or else all, of the neighbours under a structure are set."""

    def __init__(
        self, input: ndarray, structure: Any, origin: Integers, axes: Axes, is_any: bool
    ) -> None:
        chosen = chosen_axes(axes, real_image(input).ndim)
        given = _structure_from(structure, len(chosen))
        self.structure = spread_window(given, chosen, input.ndim, "structure")
        if given.size == 0:
            raise RuntimeError("structure must not be empty")
        self.origins = spread(for_each_axis(origin, len(chosen), "origin"), chosen, input.ndim, 0)
        self.is_any = is_any
        self.centre = numpy.array(self.structure.shape, int) // 2 + numpy.array(self.origins, int)
        sweeps = [
            (extent, -(extent // 2) - int(origin), length, "constant")
            for extent, origin, length in zip(
                self.structure.shape, self.origins, input.shape, strict=True
            )
        ]
        if given.all() and given.size > _LARGEST_UNSPLIT_BOX:
            still = [(1, 0, length, "constant") for length in input.shape]
            sides = [[*still[:k], sweep, *still[k + 1 :]] for k, sweep in enumerate(sweeps)]
            self.windows = [Window(side, None) for side in sides if side != still]
        else:
            self.windows = [Window(sweeps, taps_of(given))] if given.any() else []

    def __call__(self, x: ndarray, border: bool = False, mask: ndarray | None = None) -> ndarray:
        result = x if self.windows else clpy.full(x.shape, not self.is_any)
        for window in self.windows:
            result = window.extreme(result, self.is_any, None, numpy.uint8(border), bool)
        return result if mask is None else clpy.where(mask, result, x)

    def neighbours(self) -> HostArray | None:
        """The structure as one that `label` takes, if it joins each element to the same ones."""
        shape = self.structure.shape
        if any(self.origins) or not shape or not set(shape) <= {1, 3}:
            return None
        padded = numpy.pad(self.structure, [(int(extent == 1),) for extent in shape])
        is_mutual = padded[(1,) * len(shape)] and (padded == numpy.flip(padded)).all()
        return padded if is_mutual else None

    def along_front(
        self, x: ndarray, changed: ndarray, mask: ndarray | None, steps: int
    ) -> tuple[ndarray, int]:
        """Takes up to `steps` more, for as long as the neighbours of what `changed` are few.

        That needs a structure which holds its centre, so that an element changes only once.
        """
        moves = self.centre - numpy.argwhere(self.structure)
        is_moved = moves.any(axis=1)
        most_visits = x.size // 2
        if is_moved.all() or int(clpy.count_nonzero(changed)) * len(moves) > most_visits // 2:
            return x, 0
        # A closed margin keeps a move from running into the next row.
        margins = [(0, 0), *((0, int(reach)) for reach in abs(moves).max(axis=0)[1:])]
        can_change = x != self.is_any if mask is None else mask & (x != self.is_any)
        was_open = clpy.pad(can_change, margins)
        front = clpy.flatnonzero(clpy.pad(changed, margins))
        strides = numpy.cumprod([1, *was_open.shape[:0:-1]])[::-1]
        offsets = clpy.asarray(moves[is_moved] @ strides, "q")
        is_open, taken = advance_front(was_open, front, offsets, steps, most_visits)
        return x ^ can_change ^ is_open[tuple(map(slice, x.shape))], taken


def _dilation(input: ndarray, structure: Any, origin: Integers, axes: Axes) -> _Step:
    count = len(chosen_axes(axes, device_array(input).ndim))
    turned = numpy.asarray(numpy.flip(_structure_from(structure, count)))
    origins = mirrored_origins(turned.shape, origin) if turned.ndim == count else origin
    return _Step(input, turned, origins, axes, is_any=True)


def _flooded(x: ndarray, mask: ndarray, neighbours: HostArray) -> ndarray:
    """Fills each connected part of `mask` that holds an element of `x`."""
    labels, count = cast(tuple[ndarray, int], label(mask, clpy.asarray(neighbours)))
    is_reached = clpy.zeros(count + 1, bool)
    is_reached[labels[x]] = True
    return clpy.where(mask, is_reached[labels], x)


def _repeated(step: _Step, input: ndarray, iterations: int, mask: Any, border: Any) -> ndarray:
    """Fewer than one iteration means as many as make a change."""
    try:
        iterations = operator.index(iterations)
    except TypeError:
        raise TypeError(f"iterations must be an integer, not {iterations!r}") from None
    if mask is not None and device_array(mask).shape != input.shape:
        raise RuntimeError(f"the mask has shape {mask.shape}, but the input has {input.shape}")
    mask = None if mask is None else mask.astype(bool, copy=False)
    x = step(input.astype(bool, copy=False), bool(border), mask)
    if iterations < 1 and x.size and (neighbours := step.neighbours()) is not None:
        mask = clpy.ones(x.shape, bool) if mask is None else mask
        return _flooded(x, mask, neighbours) if step.is_any else ~_flooded(~x, mask, neighbours)

    is_cpu = clpy.cuda.Device().capabilities["schedule"] == "cpu"
    left = (iterations if 1 <= iterations < sys.maxsize else sys.maxsize) - 1
    landmark, passes = x, 0
    while left:
        before, x = x, step(x, bool(border), mask)
        left, passes = left - 1, passes + 1
        if passes % _STEPS_BETWEEN_CHECKS:
            continue
        if not (changed := x != before).any():
            break
        # A structure without its centre may go round in a cycle, which comes back to a landmark.
        if iterations < 1 and (x == landmark).all():
            raise RuntimeError("the iterations never settle with this structure; give their number")
        if passes.bit_count() == 1:
            landmark = x
        if is_cpu and left > _STEPS_BETWEEN_CHECKS:
            x, taken = step.along_front(x, changed, mask, left)
            left -= taken
    return x


def _delivered(result: ndarray, output: Output) -> ndarray:
    """As in SciPy, a dtype for `output` is ignored."""
    if isinstance(output, ndarray | numpy.ndarray):
        if output_dtype(output, bool, result.shape).kind == "c":
            raise TypeError("Complex output type not supported")
        return written(result, output)
    return result.astype(bool, "C", copy=False)


def binary_erosion(
    input: ndarray,
    structure: Any = None,
    iterations: int = 1,
    mask: ndarray | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Keeps the places where `structure` fits in the set. Only those in `mask` change."""
    step = _Step(input, structure, origin, axes, is_any=False)
    return _delivered(_repeated(step, input, iterations, mask, border_value), output)


def binary_dilation(
    input: ndarray,
    structure: Any = None,
    iterations: int = 1,
    mask: ndarray | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Puts `structure` on every element of the set. Only places in `mask` change."""
    step = _dilation(input, structure, origin, axes)
    return _delivered(_repeated(step, input, iterations, mask, border_value), output)


def binary_opening(
    input: ndarray,
    structure: Any = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: ndarray | None = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Erodes and then dilates, which removes what is smaller than `structure`."""
    x = binary_erosion(input, structure, iterations, mask, None, border_value, origin, axes=axes)
    return binary_dilation(x, structure, iterations, mask, output, border_value, origin, axes=axes)


def binary_closing(
    input: ndarray,
    structure: Any = None,
    iterations: int = 1,
    output: Output = None,
    origin: Integers = 0,
    mask: ndarray | None = None,
    border_value: int = 0,
    brute_force: bool = False,
    *,
    axes: Axes = None,
) -> ndarray:
    """Dilates and then erodes, which fills the gaps that are smaller than `structure`."""
    x = binary_dilation(input, structure, iterations, mask, None, border_value, origin, axes=axes)
    return binary_erosion(x, structure, iterations, mask, output, border_value, origin, axes=axes)


def binary_hit_or_miss(
    input: ndarray,
    structure1: Any = None,
    structure2: Any = None,
    output: Output = None,
    origin1: Integers = 0,
    origin2: Integers | None = None,
    *,
    axes: Axes = None,
) -> ndarray:
    """The places where `structure1` lies in the set, and `structure2` outside it."""
    hit = _structure_from(structure1, len(chosen_axes(axes, real_image(input).ndim)))
    miss = numpy.asarray(~hit) if structure2 is None else structure2
    fits = _Step(input, hit, origin1, axes, is_any=False)
    touches = _Step(input, miss, origin1 if origin2 is None else origin2, axes, is_any=True)
    x = input.astype(bool, copy=False)
    return _delivered(fits(x) & ~touches(x), output)


def binary_propagation(
    input: ndarray,
    structure: Any = None,
    mask: ndarray | None = None,
    output: Output = None,
    border_value: int = 0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Dilates the set inside `mask` until nothing changes."""
    return binary_dilation(input, structure, -1, mask, output, border_value, origin, axes=axes)


def binary_fill_holes(
    input: ndarray,
    structure: Any = None,
    output: Output = None,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """Adds to the set whatever cannot be reached from outside the image."""
    nothing = clpy.zeros(device_array(input).shape, bool)
    outside = binary_propagation(nothing, structure, input == 0, None, 1, origin, axes=axes)
    return _delivered(~outside, output)


def iterate_structure(
    structure: ndarray, iterations: int, origin: Integers | None = None
) -> ndarray | tuple[ndarray, Sequence[int]]:
    """A structure that does the work of `iterations` of this one, and its origin if given."""
    if iterations < 2:
        return device_array(structure).copy()
    more = iterations - 1
    margins = [(more * (n // 2), more * ((n - 1) // 2)) for n in device_array(structure).shape]
    result = binary_dilation(clpy.pad(structure != 0, margins), structure, more)
    if origin is None:
        return result
    return result, [iterations * each for each in for_each_axis(origin, structure.ndim, "origin")]
