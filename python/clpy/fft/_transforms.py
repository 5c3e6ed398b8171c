"""The transforms. `n` and `s` cut or pad the input with zeros; `norm` says which way is scaled."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from .._arguments import along, device_array
from .._native import ndarray
from ._cache import cached_plan
from ._job import Job, Kind, Lengths, describe
from ._plans import get_current_plan
from .config import nd_planning

__all__ = ["fft", "fft2", "fftn", "hfft", "ifft", "ifft2", "ifftn", "ihfft"]
__all__ += ["irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftn"]

Axes: TypeAlias = Sequence[int] | None
Norm: TypeAlias = str | None

OPPOSITE: dict[Norm, str] = {None: "forward", "backward": "forward", "forward": "backward"}


def scale_for(points: int, norm: Norm, is_inverse: bool) -> float:
    """The factor that `norm` gives a transform of this many points."""
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'norm must be "backward", "ortho" or "forward", not {norm!r}')
    if norm == "ortho":
        return 1 / math.sqrt(points)
    return 1 / points if is_inverse != (norm == "forward") else 1.0


def _memory_order(a: ndarray, job: Job) -> list[int]:
    """The result's axes from the outermost, as CuPy lays them out.

    It keeps the order of the input where cuFFT takes the axes together. Otherwise it takes them one
    by one, and swaps each with the last.
    """
    order, axes, is_real = list(range(a.ndim)), job.axes, job.kind != "C2C"
    if 1 < len(axes) <= 3 and nd_planning.get():
        ordered = [*sorted(axes[:-1]), axes[-1]] if is_real else sorted(axes)
        is_fortran = a.flags.f_contiguous
        if ordered in (order[: len(axes)], order[-len(axes) :]) and not (is_real and is_fortran):
            return order[::-1] if is_fortran else order
    last = axes[-2] if job.kind == "R2C" and len(axes) > 1 else axes[-1]
    order[last], order[-1] = order[-1], order[last]
    return order


def _empty(a: ndarray, axis: int, extent: int, code: str, order: list[int]) -> ndarray:
    """An array like `a` but for the extent of one axis, with its axes in `order` in memory."""
    shape = list(a.shape)
    shape[axis] = extent
    dense = ndarray([shape[k] for k in order], code)
    if order == sorted(order):
        return dense
    return dense.transpose([order.index(k) for k in range(len(order))])


def _resized(a: ndarray, axis: int, extent: int, order: list[int]) -> ndarray:
    own = a.shape[axis]
    if extent <= own:
        return a if extent == own else a[along(axis, 0, extent)]
    padded = _empty(a, axis, extent, a.dtype.char, order)
    padded[along(axis, 0, own)] = a
    padded[along(axis, own, None)] = 0
    return padded


def transform(
    a: ndarray,
    s: Lengths,
    axes: Axes,
    norm: Norm,
    kind: Kind,
    is_inverse: bool,
    overwrites: bool = False,
    order: list[int] | None = None,
) -> ndarray:
    """With `overwrites`, complex steps that keep the shape work in `a` itself.

    `order` has the result's axes from the outermost, if they need not be as in CuPy.
    """
    if not isinstance(a, ndarray):
        raise TypeError(f"The input array a must be a clpy.ndarray, not {type(a)}")
    job = describe(a, s, axes, kind)
    if not job.steps:
        return a
    scale = scale_for(math.prod([step.points for step in job.steps]), norm, is_inverse)
    order = order or _memory_order(a, job)
    parts = (get_current_plan() or cached_plan(job)).parts_for(job)
    code = job.dtype.char
    result = a.astype(code.lower() if kind == "R2C" else code, copy=False)
    for part, step in zip(parts, job.steps, strict=True):
        source = _resized(result, step.axis, step.given, order)
        made = code.lower() if step.is_real and is_inverse else code
        # A step overwrites the result of the one before, and the input only if asked.
        if (step is job.steps[0] and not overwrites) or step.is_real or source is not result:
            result = _empty(source, step.axis, step.made, made, order)
        factor = scale if step is job.steps[-1] else 1.0
        part.run(source.swapaxes(step.axis, -1), result.swapaxes(step.axis, -1), is_inverse, factor)
    # NumPy and CuPy keep float16 in this one case.
    is_half = kind == "C2R" and a.dtype.char == "e" and axes is not None and len(axes) == 1
    return result.astype("e") if is_half else result


def whole_lengths(a: ndarray, s: Lengths, axes: Axes) -> Lengths:
    """`s` with each -1 replaced by the extent of its axis."""
    if s is None or -1 not in s or (axes is not None and len(axes) != len(s)):
        return s
    pairs = zip(s, range(-len(s), 0) if axes is None else axes, strict=True)
    return [device_array(a).shape[axis] if length == -1 else length for length, axis in pairs]


def fft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The discrete Fourier transform along an axis."""
    return transform(a, (n,), (axis,), norm, "C2C", False)


def ifft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The inverse of `fft`."""
    return transform(a, (n,), (axis,), norm, "C2C", True)


def rfft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The transform of real input, at the frequencies that are not negative."""
    return transform(a, (n,), (axis,), norm, "R2C", False)


def irfft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The inverse of `rfft`. `n` is the length of the result, which is otherwise even."""
    return transform(a, (n,), (axis,), norm, "C2R", True)


def hfft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The real transform of a signal with Hermitian symmetry, from its first half."""
    return irfft(device_array(a).conj(), n, axis, OPPOSITE.get(norm, norm))


def ihfft(a: ndarray, n: int | None = None, axis: int = -1, norm: Norm = None) -> ndarray:
    """The inverse of `hfft`."""
    return rfft(a, n, axis, OPPOSITE.get(norm, norm)).conj()


def fftn(a: ndarray, s: Lengths = None, axes: Axes = None, norm: Norm = None) -> ndarray:
    """`fft` along several axes: by default the last `len(s)`, or all."""
    return transform(a, whole_lengths(a, s, axes), axes, norm, "C2C", False)


def ifftn(a: ndarray, s: Lengths = None, axes: Axes = None, norm: Norm = None) -> ndarray:
    """The inverse of `fftn`."""
    return transform(a, whole_lengths(a, s, axes), axes, norm, "C2C", True)


def rfftn(a: ndarray, s: Lengths = None, axes: Axes = None, norm: Norm = None) -> ndarray:
    """`rfft` along the last of `axes`, and `fft` along the others."""
    return transform(a, whole_lengths(a, s, axes), axes, norm, "R2C", False)


def irfftn(a: ndarray, s: Lengths = None, axes: Axes = None, norm: Norm = None) -> ndarray:
    """The inverse of `rfftn`. `s` is the shape of the result."""
    return transform(a, whole_lengths(a, s, axes), axes, norm, "C2R", True)


def fft2(a: ndarray, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None) -> ndarray:
    """`fftn`, by default of the last two axes."""
    return fftn(a, s, axes, norm)


def ifft2(a: ndarray, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None) -> ndarray:
    """The inverse of `fft2`."""
    return ifftn(a, s, axes, norm)


def rfft2(a: ndarray, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None) -> ndarray:
    """`rfftn`, by default of the last two axes."""
    return rfftn(a, s, axes, norm)


def irfft2(a: ndarray, s: Lengths = None, axes: Axes = (-2, -1), norm: Norm = None) -> ndarray:
    """The inverse of `rfft2`."""
    return irfftn(a, s, axes, norm)
