"""`Generator`, and the bit generators that seed it."""

import functools
import threading
from collections.abc import Callable
from typing import Any

import numpy

from .._native import ndarray, ufunc
from .._typing import ArrayLike, DType, Shape
from ._continuous import Continuous
from ._request import one_of, shape_of
from ._selection import Selection
from ._stream import Stream

_bits = ufunc("random_bits")


class BitGenerator:
    """Philox4x32-10, keyed through a `numpy.random.SeedSequence`."""

    _KEY_INDEX = 0
    """Each class takes another word of the seed sequence, so their streams are independent."""

    def __init__(self, seed: Any = None, *, size: int = -1) -> None:
        if not isinstance(seed, numpy.random.SeedSequence):
            seed = numpy.random.SeedSequence(seed.tolist() if isinstance(seed, ndarray) else seed)
        # Dask reads CuPy's private name.
        self.seed_seq = self._seed_seq = seed
        self._stream = Stream(int(seed.generate_state(self._KEY_INDEX + 1, "u8")[-1]))

    @property
    def lock(self) -> "threading.Lock":
        """The lock that a draw holds while it takes its number."""
        return self._stream.lock

    def random_raw(self, size: Shape | None = None, output: bool = True) -> ndarray | None:
        """The first word of each Philox block, as int32."""
        words = self._stream.apply(_bits, shape_of(size))[0].astype("i")
        return words if output else None


class Philox4x3210(BitGenerator):
    """The default bit generator."""


class XORWOW(BitGenerator):
    """A Philox stream under the name of CuPy's default, whose sequential state could not fuse."""

    _KEY_INDEX = 1


class MRG32k3a(BitGenerator):
    """A Philox stream under the name of another sequential generator of CuPy's."""

    _KEY_INDEX = 2


class Generator(Continuous, Selection):
    """NumPy's newer interface."""

    _may_wait = False

    def __init__(self, bit_generator: BitGenerator) -> None:
        if not isinstance(bit_generator, BitGenerator):
            raise TypeError(f"a BitGenerator is needed, not {type(bit_generator).__name__}")
        self.bit_generator = bit_generator

    @property
    def _stream(self) -> Stream:  # type: ignore[override]
        return self.bit_generator._stream

    def integers(
        self,
        low: ArrayLike,
        high: ArrayLike = None,
        size: Shape | None = None,
        dtype: DType = numpy.int64,
        endpoint: bool = False,
    ) -> ndarray:
        """Integers from `low` to `high`, which only `endpoint` includes; with one bound, from 0."""
        return self._integers(low, high, size, dtype, endpoint)

    def random(
        self, size: Shape | None = None, dtype: DType = float, out: ndarray | None = None
    ) -> ndarray:
        """Uniform values in [0, 1)."""
        return _into(out, size, dtype, super().random)

    def standard_normal(
        self, size: Shape | None = None, dtype: DType = float, out: ndarray | None = None
    ) -> ndarray:
        """Normal values with mean 0 and variance 1."""
        return _into(out, size, dtype, super().standard_normal)

    def standard_exponential(
        self,
        size: Shape | None = None,
        dtype: DType = float,
        method: str = "inv",
        out: ndarray | None = None,
    ) -> ndarray:
        """Exponential values with mean 1. Both of NumPy's methods give the same values here."""
        if method not in ("inv", "zig"):
            raise ValueError(f"method must be 'inv' or 'zig', not {method!r}")
        return _into(out, size, dtype, super().standard_exponential)

    def standard_gamma(
        self,
        shape: ArrayLike,
        size: Shape | None = None,
        dtype: DType = float,
        out: ndarray | None = None,
    ) -> ndarray:
        """Gamma values of scale 1."""
        dtype = one_of("fd", dtype)
        if isinstance(out, ndarray) and not out._c_contiguous:
            raise ValueError("out must be C-contiguous")
        return _into(out, size, dtype, functools.partial(super().standard_gamma, shape))


def _into(
    out: ndarray | None,
    size: Shape | None,
    dtype: DType,
    sample: Callable[[Shape | None, DType], ndarray],
) -> ndarray:
    if out is None:
        return sample(size, dtype)
    if not isinstance(out, ndarray) or out.dtype != numpy.dtype(dtype):
        raise TypeError(f"out must be a device array of {numpy.dtype(dtype)}")
    if not (out._c_contiguous or out._f_contiguous):
        raise ValueError("out must be contiguous")
    if size is not None and shape_of(size) != out.shape:
        raise ValueError(f"size is {size}, but out has shape {out.shape}")
    out[...] = sample(out.shape, dtype)
    return out


def default_rng(seed: Any = None) -> Generator:
    """A generator from an integer, an array, a seed sequence, a bit generator or a generator."""
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, BitGenerator) else Philox4x3210(seed))
