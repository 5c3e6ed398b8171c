"""Runs CuPy's own tests, with its own `cupy.testing`, against ClPy.

usage: python -m conformance.cupy_suite SDIST_FOLDER [areas or files] [--slow] [pytest arguments]

An area is a folder of tests/cupy_tests without its `_tests`, such as `math`; `kernels` is the
part of `core` about users' kernels. A file is named from the same place, such as
`math_tests/test_misc.py::TestMisc`. With neither, the areas of the NumPy interface run.
The tests of `cupyx.scipy` are the areas `scipy.fft`, `scipy.ndimage` and so on, and their files
are named as in `scipy_tests/fft_tests/test_helper.py`.
The area `testing`, named alone, tests ClPy's `cupy.testing` in place of CuPy's.
Tests that CuPy marks as slow take many gigabytes, and are skipped without `--slow`.
"""

import os
import sys
from pathlib import Path

import pytest

from clpy import _alias, _native

from . import cupy_stand_ins
from .command import QUIET, split_options
from .tally import Tally, read_left_out

AREAS = """binary core creation fft functional indexing io lib linalg logic manipulation math misc
padding polynomial random sorting statistics""".split()
KERNELS = """fusion_tests test_multithreading.py test_raw.py test_reduction.py
test_userkernel.py""".split()
"""What core_tests holds about users' kernels, and not about `ndarray` and ufuncs."""


class SkipSlow:
    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.skip(reason="slow"))


def area_of(test: str) -> str:
    match test.partition("::")[0].split("/"):
        case ["core_tests", name, *_] if name in KERNELS:
            return "kernels"
        case ["scipy_tests", folder, _, *_]:
            return f"scipy.{folder.removesuffix('_tests')}"
        case [folder, _, *_]:
            return folder.removesuffix("_tests")
    return "top level"


def paths_of(name: str, root: Path) -> list[Path]:
    if name in ("core", "kernels"):
        paths = sorted((root / "core_tests").glob("*test*"))
        return [path for path in paths if area_of(f"core_tests/{path.name}") == name]
    if name.startswith("scipy."):
        name = f"scipy_tests/{name.removeprefix('scipy.')}"
    if name.startswith("scipy"):
        root = root.with_name("cupyx_tests")
    return [root / (f"{name}_tests" if (root / f"{name}_tests").is_dir() else name)]


def main(arguments: list[str]) -> int:
    if not arguments or not Path(arguments[0], "tests/cupy_tests").is_dir():
        print(__doc__, file=sys.stderr)
        return 2
    sdist = Path(arguments[0]).resolve()
    root = sdist / "tests/cupy_tests"
    chosen, options = split_options(arguments[1:])
    options = [word for word in options if word != "--slow"]
    paths = [path for name in chosen or AREAS for path in paths_of(name, root)]

    _alias.install_for_children_too()
    os.environ.setdefault("CUPY_TEST_GPU_LIMIT", str(_native.device_count()))
    cupy_stand_ins.install(sdist, own_testing=chosen == ["testing"])
    left_out = read_left_out(Path(__file__).with_name("cupy_left_out.txt"))
    tally = Tally([root, root.with_name("cupyx_tests")], area_of, left_out)
    settings = ["-c", str(sdist / "pyproject.toml"), *QUIET]
    # To pass a test that CuPy is known to fail is no fault.
    settings += ["-o", "xfail_strict=false", "--continue-on-collection-errors", "-p", "no:xdist"]
    plugins: list[object] = [tally] if "--slow" in arguments else [tally, SkipSlow()]
    plugins.append(cupy_stand_ins.NvccWhileCollecting())
    return pytest.main([*settings, *map(str, paths), *options], plugins)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
