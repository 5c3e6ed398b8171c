"""Errors for the names of `cupyx.scipy` that are not built.

Their modules can be imported, since packages import them at the top and use them in one function.
"""

import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

_ROOT = "clpyx.scipy."
_BUILT = {
    "interpolate": "none",
    "signal": "only the convolutions, the median and Wiener filters, and the windows",
    "sparse": "no matrices, and only cg and spsolve for dense ones",
    "spatial": "none",
    "stats": "only entropy",
}
_EMPTY_MODULES = {"interpolate", "sparse.csgraph", "spatial", "spatial.distance"}


def _explain(path: str) -> str:
    part = path.partition(".")[0]
    return f"cupyx.scipy.{path} is not built yet: of cupyx.scipy.{part}, ClPy has {_BUILT[part]}"


def missing_names(module: str) -> Callable[[str], ModuleType]:
    """The `__getattr__` of a module that lacks some or all of CuPy's names."""

    def look_up(name: str) -> ModuleType:
        path = f"{module}.{name}".removeprefix(_ROOT)
        if path in _EMPTY_MODULES:
            return importlib.import_module(_ROOT + path)
        raise AttributeError(_explain(path))

    return look_up


class _Finder:
    """Makes the empty modules, and explains a failed `from module import name`.

    That statement drops the message of an `AttributeError`, but then looks for a submodule.
    """

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        inner = name.removeprefix(_ROOT)
        if inner == name or inner.partition(".")[0] not in _BUILT:
            return None
        if inner not in _EMPTY_MODULES:
            raise ModuleNotFoundError(_explain(inner))
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = missing_names(module.__name__)


def install() -> None:
    """The finder comes last, so it sees only the names that have no file."""
    sys.meta_path.append(_Finder())
