"""The state of a generator: a key, and a count of the draws made with it."""

import math
import threading
from typing import Any

from .. import _native
from .._native import ndarray, ufunc
from .._typing import DType


class Stream:
    """Numbers the draws, so that no two elements ever share a Philox counter."""

    def __init__(self, key: int, draws: int = 0) -> None:
        self.key, self.draws = key, draws
        self.lock = threading.Lock()

    def apply(
        self, row: ufunc, shape: tuple[int, ...], *parameters: Any, dtype: DType = None
    ) -> Any:
        """One draw from a row of the table. Its elements are indexed in C order."""
        index: ndarray = _native.ramp(math.prod(shape), 0, 1).reshape(shape)
        with self.lock:
            number, self.draws = self.draws, self.draws + 1
        return row(index, number, self.key, *parameters, dtype=dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream, (self.key, self.draws)
