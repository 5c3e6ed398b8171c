"""Filters whose function is a user's kernel, which is compiled into the loop over the image."""

import functools
import re
from typing import Any

import numpy

import clpy
from clpy import ElementwiseKernel, RawKernel, ReductionKernel, ndarray
from clpy._arguments import one_axis
from clpy._index_maps import steps_of
from clpy._kernels.parameters import c_name
from clpy._native import Window, ramp
from clpy._typing import Axes

from ._arguments import Output, checked_mode, chosen_axes, output_dtype, real_image, written
from ._dtypes import DOUBLE, Type, as_element
from ._windows import Integers, Mode, footprint_from, spread_window, start_of, sweeps_of

__all__ = ["generic_filter", "generic_filter1d"]


def _extended(image: ndarray, sweeps: Any, cval: float, dtype: Type) -> ndarray:
    """All that the windows of `sweeps` cover, as a new array."""
    single = [(1, start, length + extent - 1, mode) for extent, start, length, mode in sweeps]
    return Window(single, None).extreme(image, False, None, as_element(cval, dtype), dtype)


def _as_function(kernel: RawKernel) -> str:
    if kernel.backend == "opencl":
        raise TypeError("a filter's RawKernel must be CUDA C++")
    return re.sub(r"\b__global__\b", "__device__", kernel.code)


@functools.lru_cache(maxsize=64)
def _over_windows(
    function: RawKernel | ReductionKernel, count: int, source: Type, target: Type
) -> tuple[ElementwiseKernel, Type]:
    """A kernel that calls `function` on each window, and the dtype in which it takes the image."""
    if isinstance(function, RawKernel):
        source = target = DOUBLE
        preamble, call = _as_function(function), f"{function.name}(_values, {count}, &_result);"
    else:
        (given,), (wanted,) = function.in_params, function.out_params
        source = given.dtype or source
        target = wanted.dtype or (source if wanted.ctype == given.ctype else target)
        holders = {p.ctype: t for p, t in [(given, source), (wanted, target)] if p.dtype is None}
        preamble, call = _as_loop(function, count, holders), "_reduce(_values, _result);"
    operation = f"""{c_name(source)} _values[{count}];
for (int _k = 0; _k < {count}; _k++) _values[_k] = _image[_corner + _taps[_k]];
{call}"""
    inputs = f"raw {source} _image, raw int64 _taps, int64 _corner"
    kernel = ElementwiseKernel(
        inputs,
        f"{target} _result",
        operation,
        "generic_filter",
        preamble=preamble,
        options=function.options,
    )
    return kernel, source


def _as_loop(kernel: ReductionKernel, count: int, holders: dict[str, Type]) -> str:
    (given,), (wanted,) = kernel.in_params, kernel.out_params
    typedefs = "".join(f"typedef {c_name(dtype)} {name};\n" for name, dtype in holders.items())
    return f"""{typedefs}{kernel.preamble}
typedef {kernel.reduce_type} _type_reduce;
struct _Size {{ long count; __device__ long size() const {{ return count; }} }};
#define _MERGE(a, b) ({" ".join(kernel.reduce_expr.splitlines())})
#define _FINISH(a) ({" ".join(kernel.post_map_expr.splitlines())})
__device__ void _reduce(const {given.ctype} *_raw_{given.name}, {wanted.ctype} &{wanted.name}) {{
    const _Size _in_ind = {{{count}}}, _out_ind = {{1}};
    _type_reduce _total = _type_reduce({kernel.identity});
    for (int _j = 0; _j < {count}; _j++) {{
        const {given.ctype} {"*" if given.raw else ""}{given.name} =
            _raw_{given.name}{"" if given.raw else "[_j]"};
        const int _i = 0, _J = _j;
        const _type_reduce _term = static_cast<_type_reduce>({kernel.map_expr});
        if (_j == 0 && {int(not kernel.identity)}) _total = _term;
        else _total = _MERGE(_total, _term);
    }}
    _FINISH(_total);
}}"""


def generic_filter(
    input: ndarray,
    function: RawKernel | ReductionKernel,
    size: Integers | None = None,
    footprint: Any = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    *,
    axes: Axes = None,
) -> ndarray:
    """`function` of each element's neighbours, in C order.

    It is a `ReductionKernel` with one input and one output, or a `RawKernel` with the parameters
    `(const double* values, int count, double* result)`.
    """
    if not isinstance(function, RawKernel | ReductionKernel):
        raise TypeError(f"function must be a RawKernel or ReductionKernel, not {type(function)}")
    if isinstance(function, ReductionKernel) and (function.nin, function.nout) != (1, 1):
        raise TypeError("a filter's ReductionKernel must have one input and one output")
    chosen = chosen_axes(axes, real_image(input).ndim)
    footprint = footprint_from(size, footprint, len(chosen))
    footprint = spread_window(footprint, chosen, input.ndim, "footprint")
    sweeps = sweeps_of(input, footprint.shape, chosen, origin, mode)
    dtype = output_dtype(output, input.dtype, input.shape)
    if input.size == 0:
        return written(clpy.empty(input.shape, dtype), output)

    places = numpy.argwhere(footprint)
    kernel, work = _over_windows(function, len(places), input.dtype, dtype)
    image = _extended(input, sweeps, cval, work)
    steps = steps_of(image)
    taps = clpy.asarray(places @ numpy.array(steps, "q"))
    result = kernel(image.ravel(), taps, ramp(input.shape, 0, steps).ravel())
    return written(result.reshape(input.shape).astype(dtype, copy=False), output)


@functools.lru_cache(maxsize=64)
def _over_lines(function: RawKernel) -> ElementwiseKernel:
    return ElementwiseKernel(
        "raw float64 _lines, int64 _taken, int64 _given",
        "raw float64 _results",
        f"{function.name}((double *)&_lines[i * _taken], _taken, &_results[i * _given], _given)",
        "generic_filter1d",
        preamble=_as_function(function),
        options=function.options,
    )


def generic_filter1d(
    input: ndarray,
    function: RawKernel,
    filter_size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> ndarray:
    """`function` of each line along `axis`, which is first extended by `filter_size - 1`.

    Its parameters are `(const double* line, ptrdiff_t length, double* results, ptrdiff_t count)`.
    """
    if not isinstance(function, RawKernel):
        raise TypeError(f"function must be a RawKernel, not {type(function)}")
    if filter_size < 1:
        raise RuntimeError(f"invalid filter size: {filter_size} is not positive")
    axis = one_axis(axis, real_image(input).ndim)
    dtype = output_dtype(output, input.dtype, input.shape)
    lines = clpy.moveaxis(input, axis, -1)
    results, length = clpy.zeros(lines.shape), lines.shape[-1]
    along = (filter_size, start_of(filter_size, origin), length, checked_mode(mode))
    if input.size:
        count = input.size // length
        extended = _extended(
            lines.reshape(count, length), [(1, 0, count, mode), along], cval, DOUBLE
        )
        run = _over_lines(function)
        run(extended.ravel(), extended.shape[1], length, results.ravel(), size=count)
    return written(clpy.moveaxis(results, -1, axis).astype(dtype, "C", copy=False), output)
