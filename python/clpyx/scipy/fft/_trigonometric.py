"""The cosine and sine transforms of types 1 to 4, each from one real Fourier transform.

The private functions work on the middle one of three axes, so that nothing is ever transposed.
They scale as `norm="backward"` does.
"""

import math

from clpy import arange, concatenate, empty_like, exp, ndarray, where, zeros_like
from clpy._arguments import device_array, from_parts, one_axis, parts_of, precision_of, some_axes
from clpy.fft._transforms import Norm, scale_for, transform

from ._fourier import Several, Transform, named
from ._planning import as_lengths

__all__ = ["dct", "dctn", "dst", "dstn", "idct", "idctn", "idst", "idstn"]


def _fourier(x: ndarray, n: int | None = None) -> ndarray:
    """`rfft` of real input, and otherwise `irfft`. Neither is scaled."""
    if x.dtype.kind == "c":
        return transform(x, (n,), (1,), "forward", "C2R", True, order=[0, 1, 2])
    return transform(x, (n,), (1,), None, "R2C", False, order=[0, 1, 2])


def _quarter_roots(n: int, like: ndarray, sign: int) -> ndarray:
    """The phases by which a shift of half a sample turns each frequency."""
    return exp(arange(n // 2 + 1, dtype=like.dtype)[:, None] * (sign * 0.5j * math.pi / n))


def _alternated(x: ndarray) -> ndarray:
    return where(arange(x.shape[1])[:, None] & 1, -x, x)


def _weighted(x: ndarray, places: tuple[int, ...], factor: float) -> ndarray:
    index = arange(x.shape[1])[:, None]
    for place in places:
        x = where(index == place % len(index), x * factor, x)
    return x


def _resized(x: ndarray, n: int) -> ndarray:
    if n <= x.shape[1]:
        return x[:, :n]
    return concatenate([x, zeros_like(x, shape=(len(x), n - x.shape[1], x.shape[2]))], 1)


def _cosine_1(x: ndarray) -> ndarray:
    return _fourier(concatenate([x, x[:, -2:0:-1]], 1)).real


def _cosine_2(x: ndarray) -> ndarray:
    # Makhoul's order: the even samples, then the odd ones backwards.
    n = x.shape[1]
    spectrum = _fourier(concatenate([x[:, ::2], x[:, 1::2][:, ::-1]], 1))
    turned = spectrum * (2 * _quarter_roots(n, x, -1))
    return concatenate([turned.real, -turned.imag[:, (n - 1) // 2 : 0 : -1]], 1)


def _cosine_3(x: ndarray) -> ndarray:
    n, result = x.shape[1], empty_like(x, order="C")
    mirrored = concatenate([zeros_like(x[:, :1]), x[:, : (n - 1) // 2 : -1]], 1)
    spectrum = (x[:, : n // 2 + 1] - 1j * mirrored) * _quarter_roots(n, x, 1)
    reordered = _fourier(spectrum, n)
    result[:, ::2] = reordered[:, : (n + 1) // 2]
    result[:, 1::2] = reordered[:, : (n - 1) // 2 : -1]
    return result


def _cosine_4(x: ndarray) -> ndarray:
    return _cosine_2(_resized(x, 2 * x.shape[1]))[:, 1::2]


def _sine_1(x: ndarray) -> ndarray:
    # The odd extension would only cancel the real parts.
    n = x.shape[1]
    return -2 * _fourier(concatenate([zeros_like(x[:, :1]), x], 1), 2 * n + 2).imag[:, 1:-1]


def _cosine(x: ndarray, type: int, orthogonalize: bool) -> ndarray:
    ends_before, ends_after = {1: ((0, -1), (0, -1)), 2: ((), (0,)), 3: ((0,), ()), 4: ((), ())}[
        type
    ]
    plain = (_cosine_1, _cosine_2, _cosine_3, _cosine_4)[type - 1]
    if not orthogonalize:
        return plain(x)
    return _weighted(plain(_weighted(x, ends_before, math.sqrt(2))), ends_after, math.sqrt(0.5))


def _sine(x: ndarray, type: int, orthogonalize: bool) -> ndarray:
    if type == 1:
        return _sine_1(x)
    if type == 2:
        return _cosine(_alternated(x), type, orthogonalize)[:, ::-1]
    return _alternated(_cosine(x[:, ::-1], type, orthogonalize))


def _lengths_by_axis(x: ndarray, s: Several, axes: Several) -> dict[int, int]:
    lengths = as_lengths(s)
    if axes is None and lengths is not None:
        axes = range(-min(len(lengths), x.ndim), 0)
    chosen = some_axes(axes, x.ndim)
    if lengths is not None and len(lengths) != len(chosen):
        raise ValueError(f"s has {len(lengths)} lengths, but there are {len(chosen)} axes")
    pairs = zip(chosen, lengths or [None] * len(chosen), strict=True)
    return {axis: x.shape[axis] if n is None or n == -1 else n for axis, n in pairs}


def _transform(
    name: str,
    x: ndarray,
    type: int,
    lengths: dict[int, int],
    norm: Norm,
    orthogonalize: bool | None,
) -> ndarray:
    if type not in (1, 2, 3, 4):
        raise ValueError(f"the type must be 1, 2, 3 or 4, not {type!r}")
    is_sine, is_inverse = name.endswith("st"), name.startswith("i")
    if is_inverse:
        type = {2: 3, 3: 2}.get(type, type)
    extra = 0 if type != 1 else 1 if is_sine else -1
    if (least := min(lengths.values(), default=2)) < max(1, 1 - extra):
        raise ValueError(f"invalid number of data points ({least}) for {name} of type {type}")
    period = math.prod(2 * (n + extra) for n in lengths.values())
    scale = scale_for(period, norm, is_inverse)
    orthogonalize = norm == "ortho" if orthogonalize is None else orthogonalize

    results = []
    for part in parts_of(x):
        part = part.astype(precision_of(x.dtype), copy=False)
        for axis, n in lengths.items():
            outer, inner = part.shape[:axis], part.shape[axis + 1 :]
            lines = part.reshape(math.prod(outer), part.shape[axis], math.prod(inner))
            lines = (_sine if is_sine else _cosine)(_resized(lines, n), type, orthogonalize)
            part = lines.reshape(*outer, n, *inner)
        results.append(part * scale)
    return from_parts(results, x.dtype if x.dtype.kind == "c" else precision_of(x.dtype))


def _members(name: str, summary: str) -> tuple[Transform, Transform]:
    def along_one(
        x: ndarray,
        type: int = 2,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> ndarray:
        axis = one_axis(axis, device_array(x).ndim)
        lengths = {axis: x.shape[axis] if n is None else n}
        return _transform(name, x, type, lengths, norm, orthogonalize)

    def along_several(
        x: ndarray,
        type: int = 2,
        s: Several = None,
        axes: Several = None,
        norm: Norm = None,
        overwrite_x: bool = False,
        workers: int | None = None,
        orthogonalize: bool | None = None,
    ) -> ndarray:
        lengths = _lengths_by_axis(device_array(x), s, axes)
        return _transform(name, x, type, lengths, norm, orthogonalize)

    return (
        named(along_one, name, f"{summary} of type 1, 2, 3 or 4, along an axis."),
        named(along_several, f"{name}n", f"{summary} of type 1, 2, 3 or 4, along several axes."),
    )


dct, dctn = _members("dct", "The discrete cosine transform")
idct, idctn = _members("idct", "The inverse of the cosine transform")
dst, dstn = _members("dst", "The discrete sine transform")
idst, idstn = _members("idst", "The inverse of the sine transform")
