"""Several views from one array."""

from itertools import pairwise

import numpy

from .._arguments import along, device_array, integers, one_axis
from .._native import ndarray
from .._typing import Shape
from .axes import moveaxis

__all__ = ["array_split", "dsplit", "hsplit", "split", "unstack", "vsplit"]


def _section_count(indices_or_sections: Shape) -> int | None:
    if numpy.iterable(indices_or_sections):
        return None
    count = int(indices_or_sections)
    if count <= 0:
        raise ValueError(f"the number of sections must be positive, not {count}")
    return count


def array_split(ary: ndarray, indices_or_sections: Shape, axis: int = 0) -> list[ndarray]:
    """Views that are cut at these indices, or this many that are as equal as can be."""
    axis = one_axis(axis, device_array(ary).ndim)
    if count := _section_count(indices_or_sections):
        length, longer = divmod(ary.shape[axis], count)
        # NumPy refuses at once a count that no memory could hold.
        k = numpy.arange(1, count)
        cuts = tuple((k * length + numpy.minimum(k, longer)).tolist())
    elif isinstance(indices_or_sections, ndarray):
        cuts = integers(indices_or_sections.tolist())
    else:
        cuts = integers(indices_or_sections)
    return [ary[along(axis, start, stop)] for start, stop in pairwise([0, *cuts, None])]


def split(ary: ndarray, indices_or_sections: Shape, axis: int = 0) -> list[ndarray]:
    """Views that are cut at these indices, or this many equal ones."""
    extent = device_array(ary).shape[one_axis(axis, ary.ndim)]
    count = _section_count(indices_or_sections)
    if count and extent % count:
        raise ValueError(f"{extent} elements do not make {count} equal sections: use array_split")
    return array_split(ary, indices_or_sections, axis)


def _split_at_least(ndim: int, ary: ndarray, cuts: Shape, axis: int) -> list[ndarray]:
    if ary.ndim < ndim:
        raise ValueError(f"this split needs at least {ndim} axes, but the array has {ary.ndim}")
    return split(ary, cuts, axis)


def hsplit(ary: ndarray, indices_or_sections: Shape) -> list[ndarray]:
    """`split` along the second axis; a vector, along its only one."""
    return _split_at_least(1, ary, indices_or_sections, int(ary.ndim > 1))


def vsplit(ary: ndarray, indices_or_sections: Shape) -> list[ndarray]:
    """`split` along the first axis."""
    return _split_at_least(2, ary, indices_or_sections, 0)


def dsplit(ary: ndarray, indices_or_sections: Shape) -> list[ndarray]:
    """`split` along the third axis."""
    return _split_at_least(3, ary, indices_or_sections, 2)


def unstack(x: ndarray, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """One view for each index along an axis."""
    return tuple(moveaxis(x, axis, 0))
