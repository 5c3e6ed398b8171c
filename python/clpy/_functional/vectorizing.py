"""`vectorize`."""

import functools
from collections.abc import Callable
from typing import Any

import numpy

from .._creation import asarray, full
from .._native import ndarray
from .._typing import DType
from .masks import NUMBERS

__all__ = ["vectorize"]


class vectorize:
    """Runs a Python function of scalars on the device, for all the elements of arrays at once.

    Its source must be readable. A loop whose end depends on the elements waits on each turn.
    """

    def __init__(
        self,
        pyfunc: Callable[..., Any],
        otypes: Any = None,
        doc: str | None = None,
        excluded: Any = None,
        cache: bool = False,
        signature: str | None = None,
    ) -> None:
        if excluded is not None or signature is not None:
            raise NotImplementedError("vectorize supports neither excluded nor signature")
        functools.update_wrapper(self, pyfunc, updated=())
        self.pyfunc, self.__doc__ = pyfunc, doc or pyfunc.__doc__
        self.otypes = None if otypes is None else "".join(numpy.dtype(t).char for t in otypes)

    def __call__(self, *args: Any) -> Any:
        from .lockstep import call

        operands = [full((), x) if numpy.isscalar(x) else asarray(x) for x in args]
        shape = numpy.broadcast_shapes(*map(numpy.shape, operands))
        result = call(self.pyfunc, operands, {})
        values = result if isinstance(result, tuple) else (result,)
        dtypes = self.otypes or [None] * len(values)
        if len(dtypes) != len(values):
            raise ValueError(f"otypes has {len(dtypes)} dtypes for {len(values)} results")
        arrays = tuple(map(functools.partial(_result, shape), values, dtypes))
        return arrays if isinstance(result, tuple) else arrays[0]


def _result(shape: tuple[int, ...], value: Any, dtype: DType) -> ndarray:
    if not isinstance(value, NUMBERS):
        raise TypeError(f"a vectorized function must return numbers, not {value!r}")
    return full(shape, value, dtype)
