"""Runs first in the child processes of `python -m clpy`, which puts this folder on PYTHONPATH."""

import importlib.util
import os
import sys


def _start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]

    # Loading the file by its path spares children that never use an array the import of NumPy.
    path = os.path.join(os.path.dirname(folder), "_alias.py")
    spec = importlib.util.spec_from_file_location("clpy._alias", path)
    assert spec is not None and spec.loader is not None
    alias = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(alias)
    alias.install(forced=True)

    # Give way to the module of this name that would have run otherwise.
    this = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    else:
        sys.modules[__name__] = this


if __name__ == "sitecustomize":
    _start()
