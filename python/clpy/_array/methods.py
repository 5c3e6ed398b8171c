"""The methods and attributes of `ndarray` that are not on any hot path."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from types import GenericAlias
from typing import IO, Any

import numpy

from .._creation.from_data import array
from .._native import ndarray, ufunc
from ..cuda._array_interface import interface_of
from ..cuda._pointers import MemoryPointer, pointer_to
from ..cuda.device import Device
from .extend import extend

_conjugate = ufunc("conjugate")


@dataclass(frozen=True, repr=False)
class Flags:
    """How an array lies in memory."""

    c_contiguous: bool
    f_contiguous: bool
    owndata: bool

    @property
    def fnc(self) -> bool:
        """Whether it is in Fortran order and not in C order."""
        return self.f_contiguous and not self.c_contiguous

    @property
    def forc(self) -> bool:
        """Whether it is in Fortran order or in C order."""
        return self.f_contiguous or self.c_contiguous

    def __getitem__(self, name: str) -> bool:
        attribute = {"C": "c_contiguous", "F": "f_contiguous", "O": "owndata"}.get(name, name)
        if not (name.isupper() and hasattr(self, attribute.lower())):
            raise KeyError(f"{name} is not a flag of a device array")
        return getattr(self, attribute.lower())

    def __repr__(self) -> str:
        return "\n".join(f"  {name.upper()} : {value}" for name, value in vars(self).items())


@extend(ndarray)
class _Methods(ndarray):
    @property
    def flags(self) -> Flags:
        """Whether the array is contiguous, and whether it owns its memory."""
        return Flags(self._c_contiguous, self._f_contiguous, self.base is None)

    @property
    def device(self) -> Device:
        """The device that holds the array."""
        return Device(self._device_id)

    @property
    def data(self) -> MemoryPointer:
        """The place of the first element."""
        return pointer_to(self)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return interface_of(self)

    @property
    def cstruct(self) -> numpy.void:
        """The argument for a kernel's `CArray<T, ndim>` parameter."""
        words = [self.data.ptr, self.size, *(self.shape or [0]), *(self.strides or [0])]
        return numpy.void(numpy.array(words, "int64").tobytes())

    def conj(self) -> ndarray:
        """The complex conjugate; a real array itself."""
        return _conjugate(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def reduced_view(self) -> ndarray:
        """A view of the same elements in C order, with as few axes as the strides allow."""
        shape: list[int] = []
        outer_stride = None
        for extent, stride in zip(self.shape, self.strides, strict=True):
            if extent != 1:
                merges = outer_stride == extent * stride
                shape.append(extent * shape.pop() if merges else extent)
                outer_stride = stride
        return self.reshape(shape)

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        return self.get().tolist()

    def tobytes(self, order: Any = "C") -> bytes:
        """The elements' bytes."""
        return self.get(order="A").tobytes(order)

    def tofile(self, fid: Any, sep: str = "", format: str = "%s") -> None:
        """Writes the elements to a file, as `numpy.ndarray.tofile` does."""
        self.get().tofile(fid, sep, format)

    def dump(self, file: IO[bytes]) -> None:
        """Pickles the array to an open file."""
        pickle.dump(self, file, pickle.HIGHEST_PROTOCOL)

    def dumps(self) -> bytes:
        """The array, pickled."""
        return pickle.dumps(self, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[ndarray]:
        if self.ndim == 0:
            raise TypeError("iteration over a 0-d array")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __bytes__(self) -> bytes:
        return bytes(self.get())

    def __copy__(self) -> ndarray:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> ndarray:
        with self.device:
            return self.copy("K")

    def __reduce__(self) -> tuple[Any, ...]:
        return array, (self.get(order="A"),)

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)
