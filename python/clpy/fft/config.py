"""The plan cache, and CuPy's other settings for transforms."""

import sys
import warnings
from collections.abc import Sequence
from contextvars import ContextVar
from types import ModuleType
from typing import Any, NoReturn

from ._cache import *  # noqa: F403

nd_planning = ContextVar("nd_planning", default=True)

use_multi_gpus = False
"""Accepted for CuPy's sake: a transform always runs on the current device."""


def set_cufft_gpus(gpus: int | Sequence[int]) -> None:
    """Checks its argument as CuPy does. A transform always runs on the current device."""
    if not isinstance(gpus, int | list | tuple):
        raise ValueError(f"gpus must be a count or a list of devices, not {gpus!r}")
    if (gpus if isinstance(gpus, int) else len(gpus)) < 2:
        raise ValueError("a transform cannot be shared among fewer than two devices")


def get_current_callback_manager() -> None:
    """There is never one."""


def set_cufft_callbacks(*arguments: Any, **options: Any) -> NoReturn:
    """Callbacks are linked into cuFFT, so there are none here."""
    raise NotImplementedError("cuFFT callbacks need CUDA; apply them as array operations instead")


def _warn_of_nd_planning() -> None:
    warnings.warn("enable_nd_planning is deprecated", DeprecationWarning, stacklevel=3)


class _Config(ModuleType):
    @property
    def enable_nd_planning(self) -> bool:
        """Changes only the strides of results, to those that CuPy gives."""
        _warn_of_nd_planning()
        return nd_planning.get()

    @enable_nd_planning.setter
    def enable_nd_planning(self, enabled: bool) -> None:
        _warn_of_nd_planning()
        nd_planning.set(enabled)


sys.modules[__name__].__class__ = _Config
