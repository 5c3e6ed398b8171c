"""Runs the GPU tests of published packages, unchanged, against ClPy.

usage: python -m conformance.packages FOLDER PACKAGE [paths] [--sample=N] [pytest arguments]

PACKAGE is thinc, sigpy or cucim. FOLDER is where `pip install --target` put it and its
dependencies. sigpy's wheel has no tests, so its sdist must be unpacked there too.
Paths are named from the package's tests, such as `filters` or `test_interp.py`.
`--sample=N` keeps at most N parametrisations of each function, and the same ones each time.
"""

import inspect
import os
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

from clpy import _alias

from .command import QUIET, split_options
from .tally import Tally, read_left_out


class Package(NamedTuple):
    tests: str
    """A pattern for the folder of its tests."""
    usual: str = ""
    """What to run in there."""
    is_all_gpu: bool = False


PACKAGES = {
    "cucim": Package("cucim/skimage", is_all_gpu=True),
    "sigpy": Package("sigpy-*/tests"),
    "thinc": Package("thinc/tests", "backends/test_ops.py"),
}


def uses_gpu(item: pytest.Function) -> bool:
    """Goes by the back end that is its parameter, and without one by its source."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    text = repr(parameters["ops"]) if "ops" in parameters else inspect.getsource(item.function)
    return bool(re.search(r"cupy|gpu|Device\(0\)|\bdevices\b|cuda", text, re.IGNORECASE))


class Selection:
    def __init__(self, package: Package, sample: int | None) -> None:
        self.package, self.sample = package, sample

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        by_function = defaultdict(list)
        for item in items:
            if self.package.is_all_gpu or uses_gpu(item):
                by_function[item.nodeid.partition("[")[0]].append(item)
        kept = set()
        for group in by_function.values():
            group.sort(key=lambda item: zlib.crc32(item.nodeid.encode()))
            kept.update(group[: self.sample])
        items[:] = [item for item in items if item in kept]


def main(arguments: list[str]) -> int:
    match arguments:
        case [place, name, *rest] if name in PACKAGES:
            folder, package = Path(place).resolve(), PACKAGES[name]
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    root = next(folder.glob(package.tests), None)
    if root is None:
        print(f"{folder} has no {package.tests}", file=sys.stderr)
        return 2
    chosen, options = split_options(rest)
    options = [word for word in options if not word.startswith("--sample=")]
    samples = [int(word.partition("=")[2]) for word in rest if word.startswith("--sample=")]

    _alias.install_for_children_too()
    sys.path.append(str(folder))
    # Without pooch, scikit-image skips a test whose data it would have to download.
    sys.modules["pooch"] = None  # type: ignore[assignment]

    def area_of(test: str) -> str:
        return f"{name}.{test.partition('/')[0]}" if package.is_all_gpu else name

    left_out = read_left_out(Path(__file__).with_name("packages_left_out.txt"))
    tally = Tally([root], area_of, left_out, re.compile("Unable to download|is not built yet"))
    settings = ["-c", os.devnull, f"--rootdir={folder}", *QUIET, "-p", "no:xdist"]
    settings += ["--continue-on-collection-errors", "--hypothesis-seed=0"]
    paths = [str(root / path) for path in chosen or [package.usual]]
    selection = Selection(package, samples[-1] if samples else None)
    return pytest.main([*settings, *paths, *options], [tally, selection])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
