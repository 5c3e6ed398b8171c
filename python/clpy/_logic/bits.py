"""Bits packed into bytes, and the order of bytes."""

from .._arguments import device_array, parts_of
from .._array.extend import extend
from .._manipulation import moveaxis, pad
from .._native import ndarray, ramp

__all__ = ["packbits", "unpackbits"]


def _shifts(bitorder: str) -> ndarray:
    if bitorder not in ("big", "little"):
        raise ValueError(f"bitorder must be 'big' or 'little', not {bitorder!r}")
    return (ramp(8, 7, -1) if bitorder == "big" else ramp(8, 0, 1)).astype("B")


def _axis_last(a: ndarray, axis: int | None) -> ndarray:
    return a.ravel() if axis is None else moveaxis(a, axis, -1)


def packbits(a: ndarray, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """One uint8 for every eight elements along an axis, with a bit for each nonzero one."""
    if device_array(a).dtype.kind not in "biu":
        raise TypeError(f"only integers and booleans can be packed, not {a.dtype}")
    bits = _axis_last(a != 0, axis)
    if missing := -bits.shape[-1] % 8:
        bits = pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, missing)])
    octets = bits.reshape(*bits.shape[:-1], bits.shape[-1] // 8, 8)
    packed = (octets << _shifts(bitorder)).sum(-1, "B")
    return moveaxis(packed, -1, axis or 0).copy()


def unpackbits(a: ndarray, axis: int | None = None, bitorder: str = "big") -> ndarray:
    """Eight zeros and ones along an axis for each uint8."""
    if device_array(a).dtype != "B":
        raise TypeError(f"only uint8 can be unpacked, not {a.dtype}")
    packed = _axis_last(a, axis)
    bits = packed[..., None] >> _shifts(bitorder) & 1
    return moveaxis(bits.reshape(*packed.shape[:-1], packed.shape[-1] * 8), -1, axis or 0).copy()


@extend(ndarray)
class _Methods(ndarray):
    def byteswap(self, inplace: bool = False) -> ndarray:
        """The elements with their bytes reversed; for a complex number, those of each part."""
        result = self if inplace else self.copy("A")
        for part in parts_of(result):
            words, last = part.view(f"u{part.itemsize}"), 8 * (part.itemsize - 1)
            moved = ((words >> k & 0xFF) << (last - k) for k in range(0, last + 1, 8))
            words[...] = sum(moved)
        return result
