"""How NumPy's own functions and scalars treat a device array."""

import importlib
import sys
from collections.abc import Callable, Collection
from typing import Any, NoReturn

import numpy

from .._creation.from_data import ImplicitConversionError
from .._native import ndarray, ufunc
from .extend import extend


def _counterpart(function: Any, module: str) -> Any:
    """Our function of the same name, in the same submodule."""
    found: Any = sys.modules["clpy"]
    for name in [*module.split(".")[1:], function.__name__]:
        found = getattr(found, name, None)
    return None if found is function else found


def _ufunc_counterpart(function: numpy.ufunc) -> Any:
    """Our version of one of NumPy's or SciPy's ufuncs. Another library's may only share a name."""
    name = function.__name__
    if getattr(numpy, name, None) is function:
        return _counterpart(function, "numpy")
    if getattr(sys.modules.get("scipy.special"), name, None) is function:
        return getattr(importlib.import_module("clpyx.scipy.special"), name, None)
    return None


@extend(ndarray)
class _Protocols(ndarray):
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NoReturn:
        raise ImplicitConversionError(
            "Implicit conversion to a NumPy array is not allowed. "
            "Use `.get()` to copy the array to the host."
        )

    def __array_ufunc__(
        self, function: numpy.ufunc, method: str, *inputs: Any, **keywords: Any
    ) -> Any:
        ours = _ufunc_counterpart(function)
        if not isinstance(ours, ufunc if method != "__call__" else Callable):  # type: ignore[arg-type]
            return NotImplemented
        known = (ndarray, numpy.ndarray)
        if any(hasattr(x, "__array_ufunc__") and not isinstance(x, known) for x in inputs):
            return NotImplemented
        if len(keywords.get("out", ())) == 1:
            (keywords["out"],) = keywords["out"]
        # NumPy's comparisons wrap a scalar in a 0-d array before they get here.
        inputs = tuple(x[()] if type(x) is numpy.ndarray and x.ndim == 0 else x for x in inputs)
        return getattr(ours, method)(*inputs, **keywords)

    def __array_function__(
        self, function: Any, types: Collection[type], arguments: Any, keywords: Any
    ) -> Any:
        ours = _counterpart(function, function.__module__)
        if ours is None or not all(issubclass(kind, ndarray | numpy.ndarray) for kind in types):
            return NotImplemented
        # Arrays of records take no part in this protocol. Dask finds that out in this way.
        if keywords.get("dtype") is not None and numpy.dtype(keywords["dtype"]).names:
            return NotImplemented
        return ours(*arguments, **keywords)


ndarray.__array_priority__ = 100
