"""Parameter lists such as `raw T x, int32 n`, and how a call's arguments meet them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy

from .._native import ndarray, result_type
from .._records.layout import is_records
from ..cuda.compiler import is_valid_kernel_name

C_NAMES = {
    "bool": "bool",
    "int8": "signed char",
    "uint8": "unsigned char",
    "int16": "short",
    "uint16": "unsigned short",
    "int32": "int",
    "uint32": "unsigned int",
    "int64": "long long",
    "uint64": "unsigned long long",
    "float16": "float16",
    "bfloat16": "bfloat16",
    "float32": "float",
    "float64": "double",
    "complex64": "complex<float>",
    "complex128": "complex<double>",
}

Types = dict[str, numpy.dtype]
"""The dtype of each placeholder."""


class Parameter(NamedTuple):
    name: str
    ctype: str
    """A C++ type, or a one-letter placeholder."""
    dtype: numpy.dtype | None
    """`None` for a placeholder."""
    raw: bool = False
    """Whether the body indexes the array itself."""

    def dtype_in(self, types: Types) -> numpy.dtype:
        if self.dtype is None and self.ctype not in types:
            raise TypeError(f"no array or NumPy scalar gives the type {self.ctype} of {self.name}")
        return types[self.ctype] if self.dtype is None else self.dtype


def c_name(dtype: numpy.dtype) -> str:
    if dtype.name not in C_NAMES:
        raise TypeError(f"Unsupported dtype {dtype} in a kernel")
    return C_NAMES[dtype.name]


def check_name(name: str) -> str:
    if not is_valid_kernel_name(name):
        raise ValueError(f'Invalid kernel name: "{name}"')
    return name


def parse(text: str) -> tuple[Parameter, ...]:
    return tuple(map(_parse_one, text.split(","))) if text.strip() else ()


def _parse_one(text: str) -> Parameter:
    match text.split():
        case [*keywords, kind, name] if (
            set(keywords) <= {"raw", "_non_const"} and name.isidentifier()
        ):
            dtype = result_type(kind) if len(kind) > 1 else None
            return Parameter(
                name, kind if dtype is None else c_name(dtype), dtype, "raw" in keywords
            )
    raise ValueError(f"a parameter is `[raw] type name`, not {text.strip()!r}")


def as_argument(value: Any) -> Any:
    """An array or a scalar. A texture or surface object is its handle."""
    if isinstance(value, ndarray | numpy.generic | int | float | complex):
        return value
    if hasattr(value, "__cupy_get_ndarray__"):
        return value.__cupy_get_ndarray__()
    if hasattr(value, "ResDesc"):
        return numpy.uint64(value.ptr)
    raise TypeError(f"Unsupported type {type(value)}")


def infer_types(parameters: Iterable[Parameter], arguments: Sequence[Any]) -> Types:
    """Arrays must match their parameters. A scalar decides only a placeholder that is left."""
    pairs = list(zip(parameters, arguments, strict=False))
    types: Types = {}
    for parameter, argument in pairs:
        if isinstance(argument, ndarray):
            given = argument.dtype
            wanted = parameter.dtype or types.setdefault(parameter.ctype, given)
            if given != wanted:
                raise TypeError(f"Type is mismatched. {parameter.name} is {wanted}, not {given}")
    for parameter, argument in pairs:
        if parameter.dtype is None and parameter.ctype not in types:
            types[parameter.ctype] = numpy.asarray(argument).dtype
    return types


def typed(argument: Any, dtype: numpy.dtype) -> Any:
    """An array as it is, or a scalar as a NumPy scalar of `dtype`."""
    if isinstance(argument, ndarray):
        return argument
    if is_records(dtype):
        return numpy.array(argument, dtype)[()]
    return argument.astype(dtype) if isinstance(argument, numpy.generic) else dtype.type(argument)
