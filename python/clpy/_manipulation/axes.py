"""Views with other shapes, and with axes moved, added or removed."""

from collections.abc import Callable
from typing import Any

from .._arguments import any_array, device_array, integers, one_axis, some_axes
from .._creation import asanyarray
from .._native import ndarray
from .._typing import ArrayLike, Axes, Shape
from ..exceptions import AxisError

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "expand_dims",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "ravel",
    "reshape",
    "rollaxis",
    "squeeze",
    "swapaxes",
    "transpose",
]


def reshape(
    a: ndarray,
    shape: Shape | None = None,
    order: str = "C",
    *,
    newshape: Shape | None = None,
    copy: bool | None = None,
) -> ndarray:
    """The same elements in another shape. `newshape` is CuPy's name for `shape`."""
    shapes = [given for given in (shape, newshape) if given is not None]
    if len(shapes) != 1:
        raise TypeError("reshape() needs exactly one of shape and newshape")
    # The method of NumPy 2.0's arrays has no `copy`.
    return any_array(a).reshape(shapes[0], order=order, **({} if copy is None else {"copy": copy}))


def ravel(a: ndarray, order: str = "C") -> ndarray:
    """The elements along one axis: a view where possible."""
    return any_array(a).ravel(order)


def transpose(a: ndarray, axes: Axes = None) -> ndarray:
    """A view with the axes in another order; by default, reversed."""
    return any_array(a).transpose(axes)


permute_dims = transpose


def matrix_transpose(x: ndarray, /) -> ndarray:
    """A view with the last two axes exchanged."""
    return device_array(x).mT


def swapaxes(a: ndarray, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    return any_array(a).swapaxes(axis1, axis2)


def moveaxis(a: ndarray, source: Shape, destination: Shape) -> ndarray:
    """A view with some axes in new places, and the others in their old order."""
    ndim = device_array(a).ndim
    sources, places = some_axes(source, ndim), some_axes(destination, ndim)
    if len(sources) != len(places):
        raise ValueError(f"{len(sources)} axes cannot move to {len(places)} destinations")
    order = [axis for axis in range(ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return a.transpose(order)


def rollaxis(a: ndarray, axis: int, start: int = 0) -> ndarray:
    """A view with `axis` just before the one that is now at `start`."""
    axis = one_axis(axis, device_array(a).ndim)
    if abs(start) > a.ndim:
        raise AxisError(start, a.ndim, "start")
    start += a.ndim * (start < 0)
    return moveaxis(a, axis, start - (axis < start))


def squeeze(a: ndarray, axis: Axes = None) -> ndarray:
    """A view without the given axes of one element; by default, without all of them."""
    return any_array(a).squeeze(axis)


def expand_dims(a: ndarray, axis: Shape) -> ndarray:
    """A view with new axes of one element, at these places of the result."""
    ndim = device_array(a).ndim + len(integers(axis))
    added, extents = some_axes(axis, ndim), iter(a.shape)
    return a.reshape([1 if k in added else next(extents) for k in range(ndim)])


def _at_least(ndim: int, arrays: tuple[ArrayLike, ...], widen: Callable[..., Shape]) -> Any:
    views = [a if a.ndim >= ndim else a.reshape(widen(*a.shape)) for a in map(asanyarray, arrays)]
    return views[0] if len(views) == 1 else tuple(views)


def atleast_1d(*arys: ArrayLike) -> Any:
    """Each argument as an array of one axis or more."""
    return _at_least(1, arys, lambda: 1)


def atleast_2d(*arys: ArrayLike) -> Any:
    """Each argument as an array of two axes or more. A vector becomes a row."""
    return _at_least(2, arys, lambda n=1: (1, n))


def atleast_3d(*arys: ArrayLike) -> Any:
    """Each argument as an array of three axes or more. A matrix gains a last axis."""
    return _at_least(3, arys, lambda *shape: (*(1, 1, *shape)[-2:], 1))
