"""`RandomState`, and the one on each device that the module's functions draw from."""

import builtins
import inspect
import os
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import numpy

from .. import _native
from .._array.routines import asnumpy
from .._native import ndarray
from .._typing import ArrayLike, DType, Shape
from ._continuous import Continuous
from ._request import POSITIVE
from ._selection import Selection
from ._stream import Stream

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class RandomState(Continuous, Selection):
    """NumPy's older interface. `method` is accepted for CuPy's sake: the generator is Philox."""

    _SAMPLE_SIZE = POSITIVE

    def __init__(self, seed: ArrayLike = None, method: int | None = None) -> None:
        self.method = method
        self.seed(seed)

    def seed(self, seed: ArrayLike = None) -> None:
        """Starts again from an integer or an array of them; by default, from fresh entropy."""
        self._stream = Stream(int.from_bytes(os.urandom(8)) if seed is None else _key(seed))

    def random_sample(self, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Uniform values in [0, 1)."""
        return self.random(size, dtype)

    def rand(self, *size: int, dtype: DType = float) -> ndarray:
        """Uniform values in [0, 1), with the extents as arguments."""
        return self.random(size, dtype)

    def randn(self, *size: int, dtype: DType = float) -> ndarray:
        """Standard normal values, with the extents as arguments."""
        return self.standard_normal(size, dtype)

    def randint(
        self, low: ArrayLike, high: ArrayLike = None, size: Shape | None = None, dtype: DType = int
    ) -> ndarray:
        """Integers from `low` up to but not including `high`; with one bound, from 0."""
        return self._integers(low, high, size, dtype, endpoint=False)

    def random_integers(
        self, low: ArrayLike, high: ArrayLike = None, size: Shape | None = None
    ) -> ndarray:
        """Integers from `low` to `high` inclusive; with one bound, from 1."""
        low, high = (1, low) if high is None else (low, high)
        return self._integers(low, high, size, int, endpoint=True)

    def tomaxint(self, size: Shape | None = None) -> ndarray:
        """Integers from 0 to the largest int64."""
        return self.randint(2**63, size=size)

    def bytes(self, length: int) -> builtins.bytes:
        """Random bytes on the host."""
        return self.randint(256, size=length, dtype="B").tobytes()


def _key(seed: ArrayLike) -> int:
    """An integer is the key itself, and an array is hashed to one."""
    if not isinstance(seed, int):
        array = asnumpy(seed)
        if array.dtype.kind not in "biu":
            raise TypeError(f"a seed must be an integer or an array of them, not {array.dtype}")
        if array.ndim:
            words = array.astype("Q").ravel().tolist()
            return int(numpy.random.SeedSequence([len(words), *words]).generate_state(1, "u8")[0])
        seed = array
    if not 0 <= int(seed) < 2**64:
        raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
    return int(seed)


_states: dict[int, RandomState] = {}


def get_random_state() -> RandomState:
    """The current device's generator. It starts from `CUPY_SEED` if that is set."""
    device = _native.current_device()
    if device not in _states:
        seed = os.environ.get("CUPY_SEED")
        # Of threads that race here, all get the first one's state.
        return _states.setdefault(device, RandomState(int(seed) if seed else None))
    return _states[device]


def set_random_state(rs: RandomState) -> None:
    """Makes `rs` the current device's generator."""
    if not isinstance(rs, RandomState):
        raise TypeError(f"a RandomState is needed, not {type(rs).__name__}")
    _states[_native.current_device()] = rs


def reset_states() -> None:
    """Forgets every device's generator."""
    global _states
    _states = {}


def on_shared_state(
    method: Callable[Concatenate[RandomState, Parameters], Result],
) -> Callable[Parameters, Result]:
    """The function that calls `method` on the current device's generator."""

    def function(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        return getattr(get_random_state(), method.__name__)(*arguments, **keywords)

    function.__name__ = function.__qualname__ = method.__name__
    function.__module__, function.__doc__ = "clpy.random", method.__doc__
    signature = inspect.signature(method)
    parameters = list(signature.parameters.values())[1:]
    vars(function)["__signature__"] = signature.replace(parameters=parameters)
    return function
