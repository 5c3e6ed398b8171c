"""Decorators that run a test with ClPy and with NumPy, and compare what it returns or raises.

The module comes as the keyword `name`, and its SciPy and sparse counterparts as `scipy_name` and
`sp_name`. With `accept_error`, a test also passes if both raise an error of that class.
"""

import importlib
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy

from .._array.routines import asnumpy
from .._native import ndarray
from .._polynomials.arithmetic import poly1d
from .._typing import DType
from . import _assertions
from ._assertions import require
from ._conditions import skip_exceptions
from ._variants import Decorator, Test, supplying

__all__ = [
    "numpy_cupy_allclose",
    "numpy_cupy_array_almost_equal",
    "numpy_cupy_array_almost_equal_nulp",
    "numpy_cupy_array_equal",
    "numpy_cupy_array_less",
    "numpy_cupy_array_list_equal",
    "numpy_cupy_array_max_ulp",
    "numpy_cupy_equal",
    "numpy_cupy_raises",
]

Tolerance = float | dict[Any, float]

OURS = ("clpy", "clpyx.scipy.sparse", "clpyx.scipy")
THEIRS = ("numpy", "scipy.sparse", "scipy")

DISTINCT_ERRORS = (
    *(AttributeError, DeprecationWarning, IndexError, NotImplementedError, TypeError, ValueError),
    *(numpy.exceptions.AxisError, numpy.linalg.LinAlgError),
)
"""Two errors are alike if none of these classes tells them apart."""


class Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None

    def __str__(self) -> str:
        return "".join(traceback.format_exception(self.error)) if self.error else "no error\n"


@dataclass
class Comparison:
    """A decorator that gives each pair of results to `check`."""

    check: Callable[[Any, Any], Any]
    name: str = "xp"
    type_check: bool = True
    accept_error: Any = False
    sp_name: str | None = None
    scipy_name: str | None = None
    contiguous_check: bool = False
    sparse_format_check: bool = True
    of_arrays: bool = True

    def __call__(self, test: Test) -> Test:
        names = (self.name, self.sp_name, self.scipy_name)

        def run(modules: tuple[str, ...], arguments: Any, keywords: dict[str, Any]) -> Outcome:
            given = zip(names, modules, strict=True)
            keywords = keywords | {k: importlib.import_module(v) for k, v in given if k}
            expected: tuple[type[BaseException], ...] = (Exception, *skip_exceptions())
            try:
                return Outcome(test(*arguments, **keywords))
            except expected as error:
                if error.__traceback__ and error.__traceback__.tb_next is None:
                    raise  # The call itself is wrong, and the test never ran.
                return Outcome(error=error)

        @supplying(test, filter(None, names))
        def compare(*arguments: Any, **keywords: Any) -> None:
            ours, theirs = run(OURS, arguments, keywords), run(THEIRS, arguments, keywords)
            if ours.error or theirs.error:
                return self._compare_errors(ours, theirs)
            if not self.of_arrays:
                return self.check(ours.value, theirs.value)
            pairs = self._paired(ours.value, theirs.value)
            signed = _with_signed_dtypes(keywords)
            for index, (actual, expected) in enumerate(pairs):
                if signed and actual.dtype.kind == "u":
                    # What a negative value becomes in an unsigned dtype is up to the processor.
                    defined = asnumpy(_several(run(OURS, arguments, signed).value)[index]) >= 0
                    actual, expected = asnumpy(actual)[defined], numpy.asarray(expected)[defined]
                self.check(actual, expected)

        return compare

    def _compare_errors(self, ours: Outcome, theirs: Outcome) -> None:
        a, b, report = ours.error, theirs.error, f"\n\nClPy: {ours}\nNumPy: {theirs}"
        if isinstance(a, skip_exceptions()) or isinstance(b, skip_exceptions()):
            if a and b and (type(a), a.args) == (type(b), b.args):
                raise a
            raise AssertionError(f"the two runs were not skipped alike{report}")
        require(a and b, f"only one run raised an error{report}")
        alike = all(isinstance(a, kind) == isinstance(b, kind) for kind in DISTINCT_ERRORS)
        require(alike, f"the errors are of different classes{report}")
        accepted = Exception if self.accept_error is True else self.accept_error or ()
        require(isinstance(a, accepted) and isinstance(b, accepted), f"both runs failed{report}")

    def _paired(self, ours: Any, theirs: Any) -> list[tuple[Any, Any]]:
        ours, theirs = _several(ours), _several(theirs)
        require(len(ours) == len(theirs), f"there are {len(ours)} results, not {len(theirs)}")
        pairs = list(map(self._as_arrays, ours, theirs))
        for actual, expected in pairs:
            for attribute in ("shape", "dtype") if self.type_check else ("shape",):
                a, b = getattr(actual, attribute), getattr(expected, attribute)
                require(a == b, f"the {attribute} is {a}, but NumPy's is {b}")
        for actual, expected in zip(ours, theirs, strict=True):
            if self.contiguous_check and isinstance(expected, numpy.ndarray):
                for flag in ("C_CONTIGUOUS", "F_CONTIGUOUS"):
                    require(actual.flags[flag] >= expected.flags[flag], f"only NumPy's is {flag}")
        return pairs

    def _as_arrays(self, ours: Any, theirs: Any) -> tuple[Any, Any]:
        if self.sp_name and hasattr(ours, "toarray") and hasattr(theirs, "toarray"):
            same = ours.format == theirs.format or not self.sparse_format_check
            require(same, f"the format is {ours.format}, but SciPy's is {theirs.format}")
            return ours.toarray(), theirs.toarray()
        if isinstance(ours, poly1d) and isinstance(theirs, numpy.poly1d):
            require(ours.variable == theirs.variable, "the polynomials' variables differ")
            return ours.coeffs, theirs.coeffs
        if numpy.isscalar(ours) and numpy.isscalar(theirs):
            return numpy.asarray(ours), numpy.asarray(theirs)
        arrays = isinstance(ours, ndarray) and isinstance(theirs, numpy.ndarray | numpy.generic)
        require(arrays, f"cannot compare ClPy's {type(ours)} with NumPy's {type(theirs)}")
        return ours, theirs


def _several(result: Any) -> Any:
    return result if isinstance(result, list | tuple) else [result]


def _with_signed_dtypes(keywords: dict[str, Any]) -> dict[str, Any] | None:
    """If the keywords mix unsigned dtypes with signed ones, a copy with only signed ones."""
    dtypes = {
        name: numpy.dtype(value)
        for name, value in keywords.items()
        if isinstance(value, numpy.dtype)
        or (type(value) is type and issubclass(value, numpy.number))
    }
    unsigned = {k: numpy.dtype(v.char.lower()).type for k, v in dtypes.items() if v.kind == "u"}
    is_mixed = unsigned and any(dtype.kind in "if" for dtype in dtypes.values())
    return keywords | unsigned if is_mixed else None


def _for_dtype(tolerance: Tolerance, dtype: numpy.dtype[Any]) -> float:
    if not isinstance(tolerance, dict):
        return tolerance
    if dtype.type not in tolerance and "default" not in tolerance:
        raise TypeError(f"the tolerances have no entry for {dtype}, and no 'default'")
    return tolerance[dtype.type if dtype.type in tolerance else "default"]


def numpy_cupy_allclose(
    rtol: Tolerance = 1e-7,
    atol: Tolerance = 0,
    err_msg: str = "",
    verbose: bool = True,
    name: str = "xp",
    type_check: bool = True,
    accept_error: Any = False,
    sp_name: str | None = None,
    scipy_name: str | None = None,
    contiguous_check: bool = True,
    *,
    _check_sparse_format: bool = True,
) -> Decorator:
    """Compares within tolerances, which may be dictionaries by scalar type or `"default"`."""
    for table in (each for each in (rtol, atol) if isinstance(each, dict)):
        if not type_check:
            raise TypeError("tolerances by dtype need type_check")
        if not all(isinstance(key, type) or key == "default" for key in table):
            raise TypeError("a tolerance's key must be a scalar type or 'default'")

    def check(a: Any, b: Any) -> None:
        tolerances = _for_dtype(rtol, a.dtype), _for_dtype(atol, a.dtype)
        _assertions.assert_allclose(a, b, *tolerances, err_msg=err_msg, verbose=verbose)

    options = accept_error, sp_name, scipy_name, contiguous_check, _check_sparse_format
    return Comparison(check, name, type_check, *options)


def numpy_cupy_array_almost_equal(
    decimal: int = 6, err_msg: str = "", verbose: bool = True, *args: Any, **kwargs: Any
) -> Decorator:
    """Compares to `decimal` places."""
    check = partial(_assertions.assert_array_almost_equal, decimal=decimal)
    return Comparison(partial(check, err_msg=err_msg, verbose=verbose), *args, **kwargs)


def numpy_cupy_array_almost_equal_nulp(nulp: int = 1, *args: Any, **kwargs: Any) -> Decorator:
    """Compares within `nulp` times the spacing of floats."""
    check = partial(_assertions.assert_array_almost_equal_nulp, nulp=nulp)
    return Comparison(check, *args, **kwargs)


def numpy_cupy_array_max_ulp(
    maxulp: int = 1, dtype: DType = None, *args: Any, **kwargs: Any
) -> Decorator:
    """Compares within `maxulp` representable numbers."""
    check = partial(_assertions.assert_array_max_ulp, maxulp=maxulp, dtype=dtype)
    return Comparison(check, *args, **kwargs)


def numpy_cupy_array_equal(
    err_msg: str = "", verbose: bool = True, *args: Any, strides_check: bool = False, **kwargs: Any
) -> Decorator:
    """Compares exactly."""
    check = partial(_assertions.assert_array_equal, strides_check=strides_check)
    return Comparison(partial(check, err_msg=err_msg, verbose=verbose), *args, **kwargs)


def numpy_cupy_array_less(
    err_msg: str = "", verbose: bool = True, *args: Any, **kwargs: Any
) -> Decorator:
    """Checks that ClPy's values are below NumPy's."""
    check = partial(_assertions.assert_array_less, err_msg=err_msg, verbose=verbose)
    return Comparison(check, *args, **kwargs)


def numpy_cupy_array_list_equal(
    err_msg: str = "",
    verbose: bool = True,
    name: str = "xp",
    sp_name: str | None = None,
    scipy_name: str | None = None,
) -> Decorator:
    """Compares exactly, whatever the dtypes. It is deprecated, as in CuPy."""
    warnings.warn("use numpy_cupy_array_equal instead", DeprecationWarning, stacklevel=2)
    return numpy_cupy_array_equal(err_msg, verbose, name, False, False, sp_name, scipy_name)


def numpy_cupy_equal(
    name: str = "xp", sp_name: str | None = None, scipy_name: str | None = None
) -> Decorator:
    """Compares any two values with `!=`."""

    def check(a: Any, b: Any) -> None:
        if a != b:
            raise AssertionError(f"ClPy gives {a}, but NumPy gives {b}")

    return Comparison(check, name, sp_name=sp_name, scipy_name=scipy_name, of_arrays=False)


def numpy_cupy_raises(
    name: str = "xp",
    sp_name: str | None = None,
    scipy_name: str | None = None,
    accept_error: Any = Exception,
) -> Decorator:
    """Checks that both runs raise errors that are alike. It is deprecated, as in CuPy."""
    warnings.warn("use pytest.raises instead", DeprecationWarning, stacklevel=2)

    def check(*_: Any) -> None:
        raise AssertionError("neither run raised an error")

    return Comparison(check, name, False, accept_error, sp_name, scipy_name, of_arrays=False)
