"""Test data. It is made on the host, so that `xp=numpy` and `xp=clpy` get the same values."""

import importlib
import math
from collections.abc import Sequence
from typing import Any

import numpy

import clpy

from .._array.routines import asnumpy
from .._typing import ArrayLike, DType

__all__ = [
    "generate_matrix",
    "shaped_arange",
    "shaped_linspace",
    "shaped_random",
    "shaped_reverse_arange",
    "shaped_sparse_random",
]


def _counting(shape: Sequence[int], dtype: DType, step: int) -> numpy.ndarray:
    """Booleans say which counts are even, and complex values have the count as both parts."""
    counts = numpy.arange(1, math.prod(shape) + 1)[::step].reshape(shape)
    values = {"b": counts % 2 == 0, "c": counts * (1 + 1j)}.get(numpy.dtype(dtype).kind, counts)
    return numpy.asarray(values).astype(dtype, order="C")


def shaped_arange(
    shape: Sequence[int], xp: Any = clpy, dtype: DType = numpy.float32, order: str = "C"
) -> Any:
    """An array that counts up from 1."""
    return xp.array(_counting(shape, dtype, 1), order=order)


def shaped_reverse_arange(
    shape: Sequence[int], xp: Any = clpy, dtype: DType = numpy.float32
) -> Any:
    """An array that counts down to 1."""
    return xp.array(_counting(shape, dtype, -1))


def shaped_linspace(
    start: float, stop: float, shape: Sequence[int], xp: Any = clpy, dtype: DType = numpy.float32
) -> Any:
    """Evenly spaced values, from no lower than 0 if unsigned, and up to 1 if boolean."""
    kind = numpy.dtype(dtype).kind
    start, stop = max(start, 0) if kind in "bu" else start, min(stop, 1) if kind == "b" else stop
    return xp.array(numpy.linspace(start, stop, int(numpy.prod(shape))).reshape(shape), dtype)


def shaped_random(
    shape: Sequence[int],
    xp: Any = clpy,
    dtype: DType = numpy.float32,
    scale: float = 10,
    seed: int = 0,
    order: str = "C",
) -> Any:
    """Uniform values from 0 to `scale`, in each part."""
    source, kind = numpy.random.RandomState(seed), numpy.dtype(dtype).kind
    if kind == "b":
        return xp.asarray(source.randint(2, size=shape), dtype, order)
    values = scale * source.random_sample(shape)
    if kind == "c":
        values = values + 1j * scale * source.random_sample(shape)
    return xp.asarray(values, dtype, order)


def shaped_sparse_random(
    shape: tuple[int, int],
    sp: Any = None,
    dtype: DType = numpy.float32,
    density: float = 0.01,
    format: str = "coo",
    seed: int = 0,
) -> Any:
    """A random sparse matrix of the module `sp`. It needs SciPy."""
    host = importlib.import_module("scipy.sparse").random(*shape, density, random_state=seed)
    sp = sp or importlib.import_module("clpyx.scipy.sparse")
    return sp.coo_matrix(host.astype(dtype)).asformat(format)


def generate_matrix(
    shape: Sequence[int],
    xp: Any = clpy,
    dtype: DType = numpy.float32,
    *,
    singular_values: ArrayLike = None,
) -> Any:
    """Random matrices with these singular values."""
    if len(shape) < 2:
        raise ValueError(f"matrices need at least two axes, not shape {shape}")
    kind, values = numpy.dtype(dtype).kind, asnumpy(singular_values)
    if kind not in "fc":
        raise TypeError(f"dtype must be a float or complex one, not {numpy.dtype(dtype)}")
    if values.dtype.kind not in "biuf":
        raise TypeError("singular_values must be given, and must be real")
    if (values < 0).any():
        raise ValueError("singular_values must not be negative")
    real, imaginary = numpy.random.randn(2, *shape)
    noise = real + 1j * imaginary if kind == "c" else real
    left, own, right = numpy.linalg.svd(noise, full_matrices=False)
    return xp.asarray((left * numpy.broadcast_to(values, own.shape)[..., None, :]) @ right, dtype)
