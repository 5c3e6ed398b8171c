"""Textures and surfaces.

Kernels sample them in software from ordinary device memory, so every device gives CUDA's values.
An object's handle is the device address of a small record that describes it.
"""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

from .. import _native
from .._native import CUDARuntimeError, ndarray
from . import _constants as cuda
from ._addresses import copy, first
from .device import Device
from .stream import BaseStream

__all__ = [
    "CUDAarray",
    "ChannelFormatDescriptor",
    "ResourceDescriptor",
    "SurfaceObject",
    "TextureDescriptor",
    "TextureObject",
]


class Sampling(NamedTuple):
    address_modes: Sequence[int]
    is_linear: bool
    has_normalized_coordinates: bool
    reads_normalized: bool
    border_color: Sequence[float]


class ChannelFormatDescriptor:
    """The bits of a texel's four channels, and their kind: a `cudaChannelFormatKind*`."""

    def __init__(self, x: int, y: int, z: int, w: int, f: int) -> None:
        self._format = dict(zip("xyzwf", map(operator.index, (x, y, z, w, f)), strict=True))

    def get_channel_format(self) -> dict[str, int]:
        """The bits of the channels `x`, `y`, `z` and `w`, and their kind `f`."""
        return dict(self._format)

    def _texel(self) -> tuple[numpy.dtype, int]:
        """The dtype of a channel, and the number of channels."""
        *bits, kind = self._format.values()
        channels = 4 - bits.count(0)
        widths = (16, 32) if kind == cuda.cudaChannelFormatKindFloat else (8, 16, 32)
        is_uniform = bits[0] in widths and bits[:channels] == [bits[0]] * channels
        if kind not in range(3) or channels == 3 or not is_uniform:
            raise CUDARuntimeError(
                f"invalid channel format {self._format}: a texel has 1, 2 or 4 channels, "
                "all integers of 8, 16 or 32 bits, or all floats of 16 or 32"
            )
        return numpy.dtype(f"{'iuf'[kind]}{bits[0] // 8}"), channels


class CUDAarray:
    """Texels on the current device. A `height` or `depth` of zero leaves that axis out."""

    def __init__(
        self,
        desc: ChannelFormatDescriptor,
        width: int,
        height: int = 0,
        depth: int = 0,
        flags: int = 0,
    ) -> None:
        if width <= 0 or (depth and not height):
            raise ValueError(
                f"a CUDAarray needs a width, and a height if it has a depth, "
                f"but its size is {width} x {height} x {depth}"
            )
        self.desc, self.flags = desc, flags
        self.width, self.height, self.depth = width, height, depth
        dtype, channels = desc._texel()
        self._texels = ndarray([side for side in (depth, height, channels * width) if side], dtype)
        self.ndim = self._texels.ndim

    @property
    def ptr(self) -> int:
        """The address of the first texel."""
        return self._texels._address

    def _check(self, other: ndarray | numpy.ndarray) -> None:
        if not isinstance(other, ndarray | numpy.ndarray):
            raise TypeError(f"expected a ClPy or NumPy array, not {type(other).__name__}")
        for name in ("shape", "dtype"):
            ours, theirs = getattr(self._texels, name), getattr(other, name)
            if ours != theirs:
                raise ValueError(f"{name} mismatch: the CUDAarray needs {ours}, not {theirs}")

    def copy_from(self, in_arr: ndarray | numpy.ndarray, stream: BaseStream | None = None) -> None:
        """Takes the values of an array whose last axis holds `channels * width` elements."""
        self._check(in_arr)
        copy(self._texels, in_arr, stream)

    def copy_to(self, out_arr: ndarray | numpy.ndarray, stream: BaseStream | None = None) -> None:
        """Fills a C-contiguous array of the shape that `copy_from` takes."""
        self._check(out_arr)
        if not out_arr.flags.c_contiguous:
            raise ValueError("out_arr must be C-contiguous")
        copy(out_arr, self._texels, stream)


class ResourceDescriptor:
    """Where a texture's texels are.

    | `restype`                 | Needs                                              |
    | `cudaResourceTypeArray`   | `cuArr`                                            |
    | `cudaResourceTypeLinear`  | `arr`, `chDesc`, `sizeInBytes`                     |
    | `cudaResourceTypePitch2D` | `arr`, `chDesc`, `width`, `height`, `pitchInBytes` |
    """

    def __init__(
        self,
        restype: int,
        cuArr: CUDAarray | None = None,
        arr: ndarray | None = None,
        chDesc: ChannelFormatDescriptor | None = None,
        sizeInBytes: int = 0,
        width: int = 0,
        height: int = 0,
        pitchInBytes: int = 0,
    ) -> None:
        self.cuArr, self.arr, self.chDesc, self._type = cuArr, arr, chDesc, restype
        if restype == cuda.cudaResourceTypeMipmappedArray:
            raise NotImplementedError("mipmapped arrays are not supported, as in CuPy")
        if restype == cuda.cudaResourceTypeArray and cuArr is not None:
            self._texels, self._format = cuArr._texels, cuArr.desc
            self._size, self._pitch = [cuArr.width, cuArr.height, cuArr.depth], 0
            return
        flat_types = (cuda.cudaResourceTypeLinear, cuda.cudaResourceTypePitch2D)
        if restype not in flat_types or not isinstance(arr, ndarray) or chDesc is None:
            raise ValueError(
                "a resource is cudaResourceTypeArray with cuArr, or cudaResourceTypeLinear or "
                "cudaResourceTypePitch2D with the device array arr and chDesc"
            )
        dtype, channels = chDesc._texel()
        texel_bytes = channels * dtype.itemsize
        if restype == cuda.cudaResourceTypeLinear:
            width, height, pitchInBytes = sizeInBytes // texel_bytes, 1, sizeInBytes
        if min(width, height) <= 0 or pitchInBytes < width * texel_bytes:
            raise CUDARuntimeError(
                f"{height} rows of {pitchInBytes} bytes cannot be a texture "
                f"with {width} texels of {texel_bytes} bytes in each"
            )
        self._texels = first(arr.data._bytes, (height - 1) * pitchInBytes + width * texel_bytes)
        if self._texels._offset % dtype.itemsize or pitchInBytes % dtype.itemsize:
            raise CUDARuntimeError(f"a texture's rows must be aligned to {dtype.itemsize} bytes")
        self._format, self._size, self._pitch = chDesc, [width, height, 0], pitchInBytes

    def get_resource_desc(self) -> dict[str, Any]:
        """The resource's kind and layout, under the field names of `cudaResourceDesc`."""
        address = self._texels._address
        flat = {"devPtr": address, "desc": self._format.get_channel_format()}
        rows = {"width": self._size[0], "height": self._size[1], "pitchInBytes": self._pitch}
        details: dict[int, dict[str, Any]] = {
            cuda.cudaResourceTypeArray: {"array": {"array": address}},
            cuda.cudaResourceTypeLinear: {"linear": flat | {"sizeInBytes": self._pitch}},
            cuda.cudaResourceTypePitch2D: {"pitch2D": flat | rows},
        }
        return {"resType": self._type} | details[self._type]

    def _upload(self, sampling: Sampling | None = None) -> ndarray:
        """The record that kernels read, on the device of the texels."""
        dtype, channels = self._format._texel()
        record = _native.texture_record(
            data=self._texels._address,
            row_bytes=self._pitch,
            size=self._size,
            texel=("iuf".index(dtype.kind), dtype.itemsize, channels),
            sampling=sampling,
        )
        with Device(self._texels._device_id):
            return _native.upload(numpy.frombuffer(record, numpy.uint8))


class TextureDescriptor:
    """How a texture is sampled, with CUDA's `cudaAddressMode*`, filter and read modes."""

    def __init__(
        self,
        addressModes: Sequence[int] | None = None,
        filterMode: int = 0,
        readMode: int = 0,
        sRGB: int | None = None,
        borderColors: Sequence[float] | None = None,
        normalizedCoords: int | None = None,
        maxAnisotropy: int | None = None,
    ) -> None:
        modes = () if addressModes is None else tuple(addressModes)
        colors = () if borderColors is None else tuple(map(float, borderColors))
        if len(modes) > 3 or not set(modes) <= set(range(4)):
            raise ValueError(f"addressModes holds up to three cudaAddressMode values, not {modes}")
        if len(colors) > 4:
            raise ValueError(f"borderColors holds up to four channels, not {len(colors)}")
        if not {filterMode, readMode} <= {0, 1}:
            raise ValueError(f"filterMode and readMode are 0 or 1, not {filterMode}, {readMode}")
        self._settings: dict[str, Any] = {
            "addressMode": (*modes, 0, 0, 0)[:3],
            "filterMode": filterMode,
            "readMode": readMode,
            "sRGB": sRGB or 0,
            "borderColor": (*colors, 0.0, 0.0, 0.0, 0.0)[:4],
            "normalizedCoords": normalizedCoords or 0,
            "maxAnisotropy": maxAnisotropy or 0,
        }

    def get_texture_desc(self) -> dict[str, Any]:
        """The sampling settings, under the field names of `cudaTextureDesc`."""
        return dict(self._settings)


class TextureObject:
    """A kernel's `cudaTextureObject_t` argument."""

    def __init__(self, ResDesc: ResourceDescriptor, TexDesc: TextureDescriptor) -> None:
        self.ResDesc, self.TexDesc = ResDesc, TexDesc
        settings, (dtype, _) = TexDesc._settings, ResDesc._format._texel()
        if settings["sRGB"]:
            raise NotImplementedError("textures in the sRGB colour space are not supported")
        # CUDA scales only integers of 8 and 16 bits, and never filters linear memory.
        is_scaled = settings["readMode"] == cuda.cudaReadModeNormalizedFloat and dtype.itemsize < 4
        is_filtered = bool(settings["filterMode"]) and ResDesc._type != cuda.cudaResourceTypeLinear
        if is_filtered and not (is_scaled or dtype.kind == "f"):
            raise CUDARuntimeError(f"cudaFilterModeLinear needs float results, not {dtype}")
        sampling = Sampling(
            address_modes=settings["addressMode"],
            is_linear=is_filtered,
            has_normalized_coordinates=bool(settings["normalizedCoords"]),
            reads_normalized=bool(is_scaled),
            border_color=settings["borderColor"],
        )
        self._record = ResDesc._upload(sampling)
        self.ptr = self._record._address


class SurfaceObject:
    """A kernel's `cudaSurfaceObject_t` argument, through which it reads and writes a CUDAarray."""

    def __init__(self, ResDesc: ResourceDescriptor) -> None:
        if ResDesc._type != cuda.cudaResourceTypeArray:
            raise CUDARuntimeError("a surface must be over a CUDAarray")
        self.ResDesc, self._record = ResDesc, ResDesc._upload()
        self.ptr = self._record._address
