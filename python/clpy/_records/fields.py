"""Reads, writes and compares elements field by field, through their bytes."""

import functools
import operator
from typing import Any, NamedTuple

import numpy

from .._native import ndarray
from .layout import Field, fields_of, is_records


class Cells(NamedTuple):
    """Elements of any dtype, at any alignment."""

    bytes: ndarray
    """Its last axis runs through one element."""
    dtype: numpy.dtype[Any]

    @staticmethod
    def of(a: ndarray) -> "Cells":
        """The elements of an array of numbers."""
        return Cells(a[..., None].view("uint8"), a.dtype)

    @property
    def is_aligned(self) -> bool:
        """Whether these are numbers that an array can be a view of."""
        steps = (
            s for s, n in zip(self.bytes.strides[:-1], self.bytes.shape, strict=False) if n > 1
        )
        return all(place % self.dtype.itemsize == 0 for place in (self.bytes._offset, *steps))

    def numbers(self) -> ndarray:
        """The elements as an array, which is a view if they are aligned."""
        data = self.bytes if self.is_aligned else self.bytes.copy()
        return data.view(self.dtype)[..., 0]

    def field(self, field: Field) -> "Cells":
        """One field of each record. A subarray adds its axes."""
        part, shape = field.dtype, self.bytes.shape[:-1]
        data = self.bytes[..., field.offset : field.offset + part.itemsize]
        return Cells(data.reshape(*shape, *part.shape, part.base.itemsize), part.base)


def assign(target: Cells, source: Cells) -> None:
    """Casts as NumPy does, matching fields by position. Bytes outside all fields are left alone."""
    fields, given = fields_of(target.dtype), fields_of(source.dtype)
    if target.dtype == source.dtype and _is_dense(target.dtype):
        target.bytes[...] = source.bytes
    elif fields and len(given) == len(fields):
        for field, other in zip(fields, given, strict=True):
            assign(target.field(field), _spread(source.field(other), other.dtype, field.dtype))
    elif fields and not is_records(source.dtype):
        for field in fields:
            assign(target.field(field), _spread(source, source.dtype, field.dtype))
    elif not fields and is_records(target.dtype):
        shared = min(target.dtype.itemsize, source.dtype.itemsize)
        target.bytes[..., :shared] = source.bytes[..., :shared]
        target.bytes[..., shared:] = 0
    elif not fields and len(given) == 1 and not given[0].dtype.shape:
        assign(target, source.field(given[0]))
    elif not fields and not is_records(source.dtype):
        target.bytes[...] = Cells.of(source.numbers().astype(target.dtype)).bytes
    else:
        raise TypeError(f"cannot cast {source.dtype} to {target.dtype}: their fields do not match")


def _is_dense(dtype: numpy.dtype[Any]) -> bool:
    """Whether each byte belongs to a field."""
    end = 0
    for field in fields_of(dtype):
        if field.offset != end or not _is_dense(field.dtype.base):
            return False
        end += field.dtype.itemsize
    return dtype.names is None or end == dtype.itemsize


def _spread(cells: Cells, own: numpy.dtype[Any], wanted: numpy.dtype[Any]) -> Cells:
    """Gives a field of dtype `own` the axes to broadcast over one that is a subarray."""
    if own.shape == wanted.shape:
        return cells
    if own.shape:
        raise ValueError(f"cannot cast a field of {own} to one of {wanted}")
    return Cells(cells.bytes[(..., *[None] * wanted.ndim, slice(None))], cells.dtype)


def equal(a: Cells, b: Cells) -> ndarray:
    """Whether all the fields are equal. The dtypes must have a common one."""
    if a.dtype.names:
        pairs = zip(fields_of(a.dtype), fields_of(b.dtype), strict=True)
        each = (_over_subarray(equal(a.field(x), b.field(y)), x.dtype) for x, y in pairs)
        return functools.reduce(operator.and_, each)
    if is_records(a.dtype):
        return (a.bytes == b.bytes).all(-1)
    return a.numbers() == b.numbers()


def _over_subarray(truths: ndarray, dtype: numpy.dtype[Any]) -> ndarray:
    return truths.all(tuple(range(-dtype.ndim, 0))) if dtype.shape else truths
