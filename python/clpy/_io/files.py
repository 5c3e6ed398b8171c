"""Saving and loading."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy

from .._array.routines import asnumpy
from .._creation.from_data import asarray
from .._native import ndarray
from .._typing import ArrayLike

__all__ = [
    "frombuffer",
    "fromfile",
    "fromstring",
    "genfromtxt",
    "load",
    "loadtxt",
    "save",
    "savetxt",
    "savez",
    "savez_compressed",
]


class NpzFile(Mapping[str, ndarray]):
    """The arrays of an open archive. Each is read and moved to the device when asked for."""

    def __init__(self, npz_file: numpy.lib.npyio.NpzFile) -> None:
        self.npz_file, self.files = npz_file, npz_file.files

    def __getitem__(self, name: str) -> ndarray:
        return asarray(self.npz_file[name])

    def __contains__(self, name: object) -> bool:
        return name in self.npz_file

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)

    def close(self) -> None:
        """Closes the file."""
        self.npz_file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool | None = None) -> Any:
    """The array of a `.npy` file, the arrays of a `.npz` file, or a pickled object."""
    content = numpy.load(file, mmap_mode, bool(allow_pickle))
    if isinstance(content, numpy.lib.npyio.NpzFile):
        return NpzFile(content)
    return asarray(content) if isinstance(content, numpy.ndarray) else content


def save(file: Any, arr: ArrayLike, allow_pickle: bool | None = None) -> None:
    """Writes an array to a `.npy` file."""
    numpy.save(file, asnumpy(arr, order="A"), allow_pickle is None or allow_pickle)


class _Download:
    """Moves an array to the host when NumPy writes it, so only one at a time is there."""

    def __init__(self, array: ndarray) -> None:
        self.array = array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> numpy.ndarray:
        return self.array.get(order="A")


def _archive(write: Any, file: Any, unnamed: tuple[Any, ...], named: dict[str, Any]) -> None:
    def source(value: Any) -> Any:
        return _Download(value) if isinstance(value, ndarray) else value

    write(file, *map(source, unnamed), **{name: source(value) for name, value in named.items()})


def savez(file: Any, *args: ArrayLike, **kwds: ArrayLike) -> None:
    """Writes arrays to a `.npz` file, under their keywords or as `arr_0`, `arr_1` and so on."""
    _archive(numpy.savez, file, args, kwds)


def savez_compressed(file: Any, *args: ArrayLike, **kwds: ArrayLike) -> None:
    """Like `savez`, with compression."""
    _archive(numpy.savez_compressed, file, args, kwds)


def savetxt(fname: Any, X: ArrayLike, *args: Any, **kwargs: Any) -> None:
    """Writes a vector or a matrix as text, with the options of `numpy.savetxt`."""
    numpy.savetxt(fname, asnumpy(X), *args, **kwargs)


def loadtxt(*args: Any, **kwargs: Any) -> ndarray:
    """A table of numbers from text, with the arguments of `numpy.loadtxt`."""
    return asarray(numpy.loadtxt(*args, **kwargs))


def genfromtxt(*args: Any, **kwargs: Any) -> ndarray:
    """A table that may have gaps, from text, with the arguments of `numpy.genfromtxt`."""
    return asarray(numpy.genfromtxt(*args, **kwargs))


def fromfile(*args: Any, **kwargs: Any) -> ndarray:
    """A vector from a file of raw bytes or text, with the arguments of `numpy.fromfile`."""
    return asarray(numpy.fromfile(*args, **kwargs))


def frombuffer(*args: Any, **kwargs: Any) -> ndarray:
    """A copy of a host buffer as a vector, with the arguments of `numpy.frombuffer`."""
    return asarray(numpy.frombuffer(*args, **kwargs))


def fromstring(*args: Any, **kwargs: Any) -> ndarray:
    """A vector from separated numbers, with the arguments of `numpy.fromstring`."""
    return asarray(numpy.fromstring(*args, **kwargs))
