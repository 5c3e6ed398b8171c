"""Views whose elements may overlap."""

from .._arguments import device_array, integers, listed_axes
from .._creation import array
from .._native import ndarray
from .._typing import ArrayLike, Axes, Shape

__all__ = ["as_strided", "sliding_window_view"]


def as_strided(x: ndarray, shape: Shape | None = None, strides: Shape | None = None) -> ndarray:
    """A view with this shape and these strides in bytes. It must stay inside the allocation."""
    return device_array(x)._as_strided(
        x.shape if shape is None else shape, x.strides if strides is None else strides
    )


def sliding_window_view(
    x: ArrayLike,
    window_shape: Shape,
    axis: Axes = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> ndarray:
    """A view of every window along the axes, with the windows' own axes last."""
    if writeable:
        raise NotImplementedError("a write to overlapping windows has no defined result")
    x, window = array(x, copy=None, subok=subok), integers(window_shape)
    axes = listed_axes(axis, x.ndim)
    if len(axes) != len(window):
        raise ValueError(f"window_shape has {len(window)} lengths for {len(axes)} axes")
    places = list(x.shape)
    for k, length in zip(axes, window, strict=True):
        if not 0 <= length <= places[k]:
            raise ValueError(f"a window of shape {window} does not fit in shape {x.shape}")
        places[k] += 1 - length
    return x._as_strided((*places, *window), (*x.strides, *(x.strides[k] for k in axes)))
