"""Medians and quantiles. They select what they need, and never change their input."""

import math
import warnings
from typing import Any

import numpy

from .. import _native
from .._arguments import deliver, device_array, kind_of, some_axes
from .._creation import asarray
from .._elementwise import where
from .._native import ndarray
from .._typing import ArrayLike, Axes
from .._ufuncs import isnan

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

_ROUNDINGS = {"lower": numpy.floor, "higher": numpy.ceil, "nearest": numpy.rint}


def _as_rows(a: ndarray, axis: Axes, keepdims: bool) -> tuple[ndarray, list[int]]:
    """A matrix with a row for each result, and the shape of those results."""
    axes = some_axes(axis, device_array(a).ndim)
    kept = [k for k in range(a.ndim) if k not in axes]
    shape = [1 if k in axes else a.shape[k] for k in (range(a.ndim) if keepdims else kept)]
    length = math.prod(a.shape[k] for k in axes)
    return a.transpose(*kept, *axes).reshape(math.prod(shape), length), shape


def _nan_where_any(rows: ndarray, results: ndarray) -> ndarray:
    if kind_of(rows.dtype) not in "fc":
        return results
    return where(isnan(rows).any(1, keepdims=True), math.nan, results)


def median(
    a: ndarray,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """The median along the axes; NaN if there is one."""
    rows, shape = _as_rows(a, axis, keepdims)
    length = rows.shape[1]
    ranks = _native.ramp((1, min(length, 2 - length % 2)), (length - 1) // 2, (0, 1))
    middle = _native.order_statistics(rows, ranks, 1).mean(1, keepdims=True)
    return deliver(_nan_where_any(rows, middle).reshape(shape), out)


def nanmedian(
    a: ndarray,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    keepdims: bool = False,
) -> ndarray:
    """The median along the axes of the elements that are not NaN."""
    if kind_of(device_array(a).dtype) not in "fc" or a.size == 0:
        return median(a, axis, out, overwrite_input, keepdims)
    rows, shape = _as_rows(a, axis, keepdims)
    counts = (~isnan(rows)).sum(1, keepdims=True)
    pairs = _native.order_statistics(rows, (counts + _native.ramp(2, -1, 1)) >> 1, 1)
    return deliver(where(counts[:, 0] & 1, pairs[:, 0], pairs.mean(1)).reshape(shape), out)


def quantile(
    a: ndarray,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    interpolation: str | None = None,
) -> ndarray:
    """The values below which the fractions `q` of the elements lie; NaN if there is one."""
    return _quantile(a, _on_host(q), axis, out, _method(method, interpolation), keepdims)


def percentile(
    a: ndarray,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
    *,
    interpolation: str | None = None,
) -> ndarray:
    """The values below which `q` percent of the elements lie; NaN if there is one."""
    return _quantile(a, _on_host(q) / 100, axis, out, _method(method, interpolation), keepdims)


def nanquantile(
    a: ndarray,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> ndarray:
    """`quantile` of the elements that are not NaN."""
    return _quantile(a, _on_host(q), axis, out, _method(method, None), keepdims, skips_nan=True)


def nanpercentile(
    a: ndarray,
    q: ArrayLike,
    axis: Axes = None,
    out: ndarray | None = None,
    overwrite_input: bool = False,
    method: str = "linear",
    keepdims: bool = False,
) -> ndarray:
    """`percentile` of the elements that are not NaN."""
    return nanquantile(a, _on_host(q) / 100, axis, out, overwrite_input, method, keepdims)


def _on_host(q: ArrayLike) -> Any:
    """The fractions must be checked, so those on a device are waited for."""
    return q.get() if isinstance(q, ndarray) else q if numpy.isscalar(q) else numpy.asarray(q)


def _method(method: str, interpolation: str | None) -> str:
    if interpolation is not None:
        warnings.warn("`interpolation` is now called `method`", DeprecationWarning, stacklevel=3)
        if method != "linear":
            raise TypeError("give either `method` or `interpolation`, not both")
        method = interpolation
    if method not in (known := ["linear", "midpoint", *_ROUNDINGS]):
        raise ValueError(f"method must be one of {known}, not {method!r}")
    return method


def _quantile(
    a: ndarray,
    q: Any,
    axis: Axes,
    out: ndarray | None,
    method: str,
    keepdims: bool,
    skips_nan: bool = False,
) -> ndarray:
    if not numpy.all((q >= 0) & (q <= 1)):
        raise ValueError("quantiles must be in the range [0, 1], and percentiles in [0, 100]")
    if numpy.ndim(q) > 1:
        raise ValueError(f"q must have at most one dimension, not {q.ndim}")
    rows, shape = _as_rows(a, axis, keepdims)
    if a.dtype.kind == "c":
        raise TypeError("quantiles need real numbers")
    fractions = numpy.asarray(q, "float64").reshape(1, -1)
    places: Any = fractions * (rows.shape[1] - 1)
    skips_nan = skips_nan and kind_of(a.dtype) == "f"
    if skips_nan:
        # NaN sorts last, so each row has places of its own. NumPy's routines pass them on to ours.
        places = asarray(fractions) * ((~isnan(rows)).sum(1, keepdims=True) - 1).clip(0)

    def ranked(ranks: Any) -> ndarray:
        return _native.order_statistics(rows, asarray(ranks, "int64"), 1)

    if method in _ROUNDINGS:
        results = ranked(_ROUNDINGS[method](places))
    else:
        dtype = _native.result_type(a, q, 1.0)
        both = ranked(numpy.hstack([numpy.floor(places), numpy.ceil(places)]))
        both = both if kind_of(a.dtype) == "f" else both.astype(dtype)
        low, high = both[:, : fractions.size], both[:, fractions.size :]
        weights = asarray(places % 1 if method == "linear" else (places % 1 > 0) / 2, dtype)
        # Starting from the nearer end keeps the result between the two.
        gap = where(low == high, 0, high - low)
        results = where(weights < 0.5, low + gap * weights, high - gap * (1 - weights))
    results = (results if skips_nan else _nan_where_any(rows, results)).T.copy()
    return deliver(results.reshape([*numpy.shape(q), *shape]), out)
