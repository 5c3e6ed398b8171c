"""Runs code once another package's module is there, without importing that package."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Hook = Callable[[Any], None]

_waiting: dict[str, Hook] = {}


class _Finder:
    """Finds nothing itself, but adds the hook to the loader that the other finders choose."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in later)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_with_hook(module: ModuleType) -> None:
                execute(module)
                if hook := _waiting.pop(module.__name__, None):
                    hook(module)

            spec.loader.exec_module = execute_with_hook  # type: ignore[method-assign]
        return spec


def after_import(name: str) -> Callable[[Hook], Hook]:
    """A decorator that calls the function with the module: now, or when that is imported."""

    def register(hook: Hook) -> Hook:
        if name in sys.modules:
            hook(import_module(name))
        else:
            _waiting[name] = hook
        return hook

    return register


sys.meta_path.insert(0, _Finder())
