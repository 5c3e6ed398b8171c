"""Where the fields of a structured dtype lie, and where a kernel needs them to."""

from typing import Any, NamedTuple

import numpy

from .._typing import DType

_ALIGNMENT = "__cuda_alignment__"
"""The key in a dtype's metadata under which CuPy keeps an alignment that was asked for."""


class Field(NamedTuple):
    name: str
    dtype: numpy.dtype[Any]
    offset: int


def is_records(dtype: numpy.dtype[Any]) -> bool:
    return dtype.char == "V"


def fields_of(dtype: numpy.dtype[Any]) -> list[Field]:
    """In their order. Only a structured dtype has any."""
    fields: Any = dtype.fields
    return [Field(name, *fields[name][:2]) for name in dtype.names or ()]


def check_supported(dtype: numpy.dtype[Any]) -> None:
    """Raises for records that a device cannot hold."""
    for is_refused, reason in (
        (dtype.hasobject, "it refers to Python objects"),
        (dtype.itemsize == 0, "it has no bytes"),
        (dtype.subdtype is not None, "give the subarray's axes as part of the shape"),
        (dtype != dtype.newbyteorder("="), "devices take only the host's byte-order"),
    ):
        if is_refused:
            raise ValueError(f"Unsupported dtype {dtype}: {reason}")


def alignment_of(dtype: numpy.dtype[Any]) -> int:
    """As in CUDA, where a number, even a complex one, is aligned to its whole size."""
    if dtype.metadata and _ALIGNMENT in dtype.metadata:
        return dtype.metadata[_ALIGNMENT]
    if dtype.subdtype:
        return alignment_of(dtype.base)
    if dtype.names:
        return max(alignment_of(field.dtype) for field in fields_of(dtype))
    return dtype.itemsize if dtype.kind == "c" else dtype.alignment


def make_aligned_dtype(
    dtype: DType, *, alignment: int = -1, recurse: bool = True
) -> numpy.dtype[Any]:
    """A structured dtype with the same fields, laid out as CUDA lays out a struct of them.

    `alignment` is like `alignas` on that struct. Without `recurse`, nested structures stay as
    they are.
    """
    given = numpy.dtype(dtype)
    if not given.names:
        raise ValueError(f"make_aligned_dtype only supports structured dtypes, not {given}")
    formats, offsets, end, given_end = [], [], 0, 0
    for name, part, offset in fields_of(given):
        if offset < given_end:
            raise ValueError(f"the field {name} of {given} is out of order, or overlaps another")
        given_end = offset + part.itemsize
        if recurse and part.base.names and _ALIGNMENT not in (part.base.metadata or ()):
            part = numpy.dtype((make_aligned_dtype(part.base), part.shape))
        formats.append(part)
        offsets.append(end + -end % alignment_of(part))
        end = offsets[-1] + part.itemsize

    least, extra = max(map(alignment_of, formats)), {}
    if alignment != -1:
        if alignment < least or alignment.bit_count() != 1:
            raise ValueError(f"the alignment must be a power of two from {least}, not {alignment}")
        extra = {"metadata": {_ALIGNMENT: alignment}}
    size = end + -end % max(least, alignment)
    if given.itemsize > size:
        raise ValueError(f"{given} is larger than the {size} bytes that its aligned fields take")
    layout: Any = {"names": given.names, "formats": formats, "offsets": offsets, "itemsize": size}
    return numpy.dtype(layout, align=True, **extra)  # type: ignore[call-overload]
