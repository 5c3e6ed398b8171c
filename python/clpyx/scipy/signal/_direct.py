"""Convolution by sums of products."""

from collections.abc import Sequence
from typing import Any

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import from_parts, kind_of, parts_of
from clpy._native import Window

from ..ndimage._dtypes import as_element, real_dtype, summing_dtype


def direct_convolution(
    a: ndarray, b: ndarray, region: Sequence[slice], boundary: str = "constant", fill: Any = 0
) -> ndarray:
    """A region of the full convolution, where `boundary` and `fill` extend `a`."""
    dtype = clpy.result_type(a, b)
    if b.size > a.size and boundary == "constant" and fill == 0:
        a, b = b, a
    sweeps = [
        (extent, span.start - (extent - 1), span.stop - span.start, boundary)
        for extent, span in zip(b.shape, region, strict=True)
    ]
    window, real = Window(sweeps, None), real_dtype(dtype)
    work = summing_dtype(real, real, b.size) if kind_of(real) == "f" else real
    fills = numpy.real(fill), numpy.imag(fill)
    if numpy.imag(fill):
        a = a.astype(dtype, copy=False)

    def products(image_part: int, weights_part: int) -> ndarray:
        weights = clpy.flip(parts_of(b)[weights_part]).astype(work)
        value = as_element(fills[image_part], work)
        return window.products(parts_of(a)[image_part], weights, 0, value, real)

    if a.dtype.kind == b.dtype.kind == "c":
        return from_parts([products(0, 0) - products(1, 1), products(0, 1) + products(1, 0)], dtype)
    if dtype.kind == "c":
        imag = products(1, 0) if a.dtype.kind == "c" else products(0, 1)
        return from_parts([products(0, 0), imag], dtype)
    return products(0, 0)
