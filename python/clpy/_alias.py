"""Makes `cupy` and `cupyx`, with all their submodules, other names for our own modules.

This file imports nothing of ours: a child process loads it at start-up, long before any array.
"""

import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

PACKAGES = {"cupy": "clpy", "cupyx": "clpyx"}


class AliasFinder:
    """A finder and loader. Unless `forced`, it stands back where the real package is installed."""

    is_clpy_alias = True

    def __init__(self, forced: bool) -> None:
        self.forced = forced

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, dot, rest = name.partition(".")
        if package not in PACKAGES:
            return None
        if dot:
            if getattr(sys.modules.get(package), "__name__", None) != PACKAGES[package]:
                return None
        elif not self.forced and self._is_installed(package):
            return None

        ours = PACKAGES[package] + dot + rest
        found = importlib.util.find_spec(ours)
        if found is None:
            return None
        spec = ModuleSpec(name, self, origin=found.origin, loader_state=ours)  # type: ignore[arg-type]
        spec.submodule_search_locations = found.submodule_search_locations
        return spec

    def _is_installed(self, package: str) -> bool:
        others = (finder for finder in sys.meta_path if finder is not self)
        specs = (finder.find_spec(package, None) for finder in others)
        # A mere folder of that name has no origin.
        return any(spec is not None and spec.origin for spec in specs)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # An import gives whatever is in `sys.modules` afterwards, so the placeholder is dropped.
        assert module.__spec__ is not None
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)


def install(forced: bool) -> None:
    for finder in sys.meta_path:
        if getattr(finder, "is_clpy_alias", False):
            finder.forced |= forced  # type: ignore[attr-defined]
            return
    # It must come first, or our submodules would be loaded again under their other names.
    sys.meta_path.insert(0, AliasFinder(forced))


def install_for_children_too() -> None:
    install(forced=True)
    startup = os.path.join(os.path.dirname(__file__), "_startup")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [startup, os.getenv("PYTHONPATH")]))


def install_unless_disabled() -> None:
    if os.environ.get("CLPY_NOT_HOOK_CUPY", "0") in ("", "0"):
        install(forced=False)
