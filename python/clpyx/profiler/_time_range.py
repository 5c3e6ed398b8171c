"""`time_range`."""

import functools
from collections.abc import Callable
from typing import ParamSpec, Self, TypeVar

from clpy import cuda

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class time_range:
    """Makes a block, or each call of a function, a range of any running `clpy.profile()`.

    A function's range has its name by default. With `sync`, both ends wait for the device.
    """

    def __init__(
        self,
        message: str | None = None,
        color_id: int | None = None,
        argb_color: int | None = None,
        sync: bool = False,
    ) -> None:
        if not cuda.nvtx.available:
            raise RuntimeError("ranges have been switched off through cuda.nvtx.available")
        if color_id is not None and argb_color is not None:
            raise ValueError("give either color_id or argb_color, not both")
        self.message, self.color_id = message, color_id
        self.argb_color, self.sync = argb_color, sync

    def __enter__(self) -> Self:
        if self.message is None:
            raise ValueError("the range of a block needs a message")
        if self.sync:
            cuda.Device().synchronize()
        if self.argb_color is None:
            cuda.nvtx.RangePush(self.message, -1 if self.color_id is None else self.color_id)
        else:
            cuda.nvtx.RangePushC(self.message, self.argb_color)
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            if self.sync:
                cuda.Device().synchronize()
        finally:
            cuda.nvtx.RangePop()

    def __call__(self, func: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        message = func.__name__ if self.message is None else self.message
        named = time_range(message, self.color_id, self.argb_color, self.sync)

        @functools.wraps(func)
        def in_range(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
            with named:
                return func(*arguments, **keywords)

        return in_range
