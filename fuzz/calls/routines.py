"""Lists the public routines, and the names with which a call reaches them."""

import importlib
import inspect
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy

import clpy

_MODULES = """clpy clpy.fft clpy.linalg clpy.random clpy.polynomial.polynomial clpy.cublas
    clpy.polynomial.polyutils clpy.lib.stride_tricks clpyx clpyx.scipy.fft clpyx.scipy.fftpack
    clpyx.scipy.linalg clpyx.scipy.ndimage clpyx.scipy.signal clpyx.scipy.signal.windows
    clpyx.scipy.special clpyx.scipy.stats""".split()
_OBJECTS = "MATRIX", "clpy.random.default_rng(0)", "clpy.add", "clpy.maximum", "MATRIX.flat"
_OPERATORS = "getitem setitem pow matmul ilshift contains".split()
# These use files, take raw strides or addresses, or change the whole process.
_LEFT_OUT = """load save savez savez_compressed savetxt loadtxt genfromtxt fromfile tofile dump
    DataSource as_strided ndarray show_config seterr errstate allow_synchronize disable_experimental
    set_random_state set_backend set_global_backend register_backend who""".split()


class Routine(NamedTuple):
    """`MATRIX` in its text stands for an array."""

    text: str
    parameters: list[inspect.Parameter]


def array(shape: tuple[int, ...], dtype: str) -> clpy.ndarray:
    """Values from 0 to 3. A square has a larger diagonal, so that it can be factorised."""
    values = numpy.random.default_rng(0).integers(0, 4, shape)
    if len(shape) == 2 and shape[0] == shape[1]:
        values += numpy.diag(40 + numpy.arange(shape[0]))
    return clpy.asarray(values.astype(dtype))


@cache
def names() -> dict[str, Any]:
    """What the text of a call may use."""
    for module in _MODULES:
        importlib.import_module(module)
    return {"clpy": clpy, "clpyx": importlib.import_module("clpyx"), "np": numpy, "array": array}


def parameters(function: Any) -> list[inspect.Parameter]:
    """Also of a ufunc."""
    kinds = inspect.Parameter
    if isinstance(function, clpy.ufunc):
        inputs = [kinds(name, kinds.POSITIONAL_ONLY) for name in "xyzuvw"[: function.nin]]
        options = "out", "dtype", "casting"
        return inputs + [kinds(name, kinds.KEYWORD_ONLY, default=None) for name in options]
    return list(inspect.signature(function).parameters.values())


def _members(owner: str) -> Iterator[Routine]:
    value = eval(owner, names() | {"MATRIX": array((4, 4), "f")})
    public = [name for name in getattr(value, "__all__", dir(value)) if not name.startswith("_")]
    for name in public + [f"__{name}__" for name in _OPERATORS if "MATRIX" in owner]:
        member = getattr(value, name, None)
        home = getattr(member, "__module__", None) or "clpy"
        is_error = inspect.isclass(member) and issubclass(member, BaseException)
        is_ours = callable(member) and home.startswith(("clpy", "cupy"))
        if is_ours and name not in _LEFT_OUT and not is_error:
            yield Routine(f"{owner}.{name}", parameters(member))


@cache
def routines() -> list[Routine]:
    """The functions of every module, and the methods of arrays, generators and ufuncs."""
    return [routine for owner in (*_MODULES, *_OBJECTS) for routine in _members(owner)]
