"""What a call asks for, as a list of transforms along one axis each."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy

from .._arguments import one_axis, precision_of
from .._native import ndarray

Kind: TypeAlias = Literal["C2C", "R2C", "C2R"]
Lengths: TypeAlias = Sequence[int | None] | None


class Step(NamedTuple):
    axis: int
    points: int
    is_real: bool
    lines: int
    given: int
    """The extent to which the axis is cut or padded beforehand."""
    made: int


class Job(NamedTuple):
    kind: Kind
    dtype: numpy.dtype[Any]
    """complex64 or complex128."""
    axes: tuple[int, ...]
    """In the caller's order."""
    steps: tuple[Step, ...]


def describe(a: ndarray, lengths: Lengths, axes: Sequence[int] | None, kind: Kind) -> Job:
    """Checks the arguments, and puts the steps in order."""
    shape = list(a.shape)
    if axes is None:
        axes = range(-len(shape if lengths is None else lengths), 0)
    axes = tuple([one_axis(axis, len(shape)) for axis in axes])
    if lengths is None:
        lengths = [None] * len(axes)
    if len(lengths) != len(axes):
        raise ValueError(f"s has {len(lengths)} lengths, but there are {len(axes)} axes")
    if not axes and kind != "C2C":
        raise IndexError("a real transform needs an axis")

    wanted: list[tuple[int, int, bool]] = []
    for axis, length in zip(axes, lengths, strict=True):
        is_real = kind != "C2C" and len(wanted) == len(axes) - 1
        if length is None:
            length = 2 * (shape[axis] - 1) if is_real and kind == "C2R" else shape[axis]
        if (points := operator.index(length)) < 1:
            raise ValueError(f"Invalid number of FFT data points ({points}) specified.")
        wanted.append((axis, points, is_real))
    # The real step is the first or the last. A repeated axis takes its lengths in NumPy's order.
    wanted.sort(key=lambda step: (step[2], step[0]))
    if kind != "C2R":
        wanted.reverse()

    steps = []
    for axis, points, is_real in wanted:
        kept = points // 2 + 1 if is_real else points
        given, made = (kept, points) if kind == "C2R" else (points, kept)
        shape[axis] = 1
        steps.append(Step(axis, points, is_real, math.prod(shape), given, made))
        shape[axis] = made
    return Job(kind, numpy.dtype(precision_of(a.dtype).upper()), axes, tuple(steps))
