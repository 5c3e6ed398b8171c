"""Native extensions: built by setuptools, installed by pip, and called."""

import gc
import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from setuptools.errors import CompileError
from support import HAS_SYSTEM_OPENCL, assert_matches, run_python, sample

import clpy as cp
from clpy.utils.cpp_extension import OpenCLExtension

EXAMPLE = Path(__file__).parents[2] / "examples/extension"


@pytest.fixture(scope="module")
def saxpy(tmp_path_factory):
    root = tmp_path_factory.mktemp("extension")
    source, target = shutil.copytree(EXAMPLE, root / "a földer"), root / "installed"
    kernel = source / "saxpy.cu"
    kernel.write_bytes(b"\xef\xbb\xbf" + kernel.read_bytes().replace(b"\n", b"\r\n"))
    options = ["--no-build-isolation", "--no-index", "--no-deps", "--target", target]
    run_python("-m", "pip", "install", *options, source)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(target)
        return importlib.import_module("clpy_saxpy").saxpy


def test_the_kernel_takes_its_place_among_deferred_work(saxpy):
    host = sample(1000, "int8").astype("f")
    x, y = cp.asarray(host) + 1, cp.ones(1000, "f")
    before = y * 1
    with cp.cuda.Stream(), cp.profile() as profile:
        saxpy(2, x[:300], y[700:])
    x[:] = 0
    assert_matches(y, np.r_[np.ones(700, "f"), 1 + 2 * (host[:300] + 1)])
    assert (before == 1).all() and "saxpy" in [launch.name for launch in profile.kernels]


def test_two_views_of_one_array_and_an_empty_one(saxpy):
    x = cp.arange(6, dtype="f")
    before = x + 0
    saxpy(10, x[:3], x[3:])
    saxpy(10, x[:0], x[:0])
    assert (x.tolist(), before[-1]) == ([0, 1, 2, 3, 14, 25], 5)


def test_bad_arguments_raise_and_leave_the_arrays_usable(saxpy):
    x = cp.ones(4, "f")
    references = sys.getrefcount(x)
    with pytest.raises(ValueError, match="contiguous float32"):
        saxpy(1, x[::2], x[:2])
    with pytest.raises(TypeError, match="asarray"):
        saxpy(1, x, np.ones(4, "f"))
    saxpy(1, x, x)
    gc.collect()
    kept = sys.getrefcount(x) - references
    assert (x.tolist(), kept) == ([2] * 4, 0)


@pytest.mark.skipif(not HAS_SYSTEM_OPENCL, reason="it needs OpenCL's headers and loader")
def test_cpp_can_call_opencl_itself(tmp_path):
    shutil.copy(Path(__file__).with_name("direct.cpp"), tmp_path)
    (tmp_path / "count.cl").write_text(
        'kernel void count(global int* x) { x[get_global_id(0)] += get_global_id(0); } // "é\\'
        " ??/ */\n",
        "utf-8-sig",
    )
    setup = """
from setuptools import setup
from clpy.utils.cpp_extension import OpenCLExtension
setup(name="direct", ext_modules=[OpenCLExtension("direct", ["direct.cpp", "count.cl"])])
import clpy as cp, direct
x = cp.ones((2, 3), "int32")
print(direct.run(x), x.tolist(), direct.run(x.T[1:]))"""
    result = run_python("-c", setup, "--quiet", "build_ext", "--inplace", cwd=tmp_path)
    assert (
        result.stdout.splitlines()[-1]
        == "(0, 2, 2, 3, 12, 4) [[7, 8, 9], [10, 11, 12]] (4, 2, 2, 2, 4, 12)"
    )


def test_a_kernel_that_does_not_translate_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("-bad.cu").write_text("__global__ void k(int* x) {\n  *x = MISSING;\n}")
    with pytest.raises(CompileError, match=r"bad\.cu:2"):
        OpenCLExtension("bad", ["module.c", "-bad.cu"])
    extension = OpenCLExtension("good", ["module.c", "-bad.cu"], define_macros=[("MISSING", "1")])
    assert extension.sources == ["module.c"] and cp.get_include() in extension.include_dirs


def test_another_version_of_the_header_is_refused():
    with pytest.raises(ImportError, match="build it again"):
        cp._extension.borrow(99, memoryview(b""), "", ())
