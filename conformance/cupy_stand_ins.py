"""The names that only CuPy's tests need: its `cupy.testing`, and probes for what ClPy lacks.

A stand-in never replaces a name that ClPy has, and none computes anything.
"""

import importlib
import sys
from collections.abc import Generator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from clpy._array.methods import Flags


class TestingFinder:
    """Takes `cupy.testing` and its submodules from the sdist."""

    def __init__(self, sdist: Path) -> None:
        self.sdist = sdist

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name.split(".")[:2] != ["cupy", "testing"]:
            return None
        return PathFinder.find_spec(name, [str(self.sdist.joinpath(*name.split(".")[:-1]))])


def provide(path: str, **names: Any) -> ModuleType:
    """The module at `path`, made if there is none, with whichever of `names` it lacks."""
    parent_path, _, leaf = path.rpartition(".")
    parent = provide(parent_path) if parent_path else None
    try:
        module = importlib.import_module(path)
    except ModuleNotFoundError:
        module = sys.modules[path] = ModuleType(path)
        module.__path__ = []
        if parent:
            setattr(parent, leaf, module)
    for name, value in names.items():
        if not hasattr(module, name):
            setattr(module, name, value)
    return module


def stacked_identity(batch: tuple[int, ...], order: int, dtype: Any) -> Any:
    """What the tests of `svd` expect products to be."""
    cupy = provide("cupy")
    return cupy.broadcast_to(cupy.eye(order, dtype=dtype), (*batch, order, order))


def fft_route(a: Any, s: Any = None, axes: Any = None, *_: Any, **__: Any) -> str:
    """The tests of plans ask whether one can be made. Here it can for any axes that exist."""
    count = len(axes if axes is not None else s if s is not None else a.shape)
    return "together" if count else "one by one"


def is_integer_output(output: Any, image: Any) -> bool:
    """What the tests of interpolation ask before they expect an error."""
    like = image if output is None else output
    return bool(provide("cupy").result_type(like).kind in "iu")


def ignore(*arguments: Any) -> None:
    pass


class GeneratorModule(ModuleType):
    """CuPy's tests save and restore the devices' generators through this private name."""

    @property
    def _random_states(self) -> Any:
        return importlib.import_module("clpy.random._legacy")._states

    @_random_states.setter
    def _random_states(self, states: Any) -> None:
        vars(importlib.import_module("clpy.random._legacy"))["_states"] = states


def provide_private_random_modules() -> None:
    """The tests reach public names through the modules in which CuPy defines them."""
    public = {k: v for k, v in vars(provide("cupy.random")).items() if not k.startswith("_")}
    for name in ("_bit_generator", "_distributions", "_generator"):
        provide(f"cupy.random.{name}", **public)
    provide("cupy.random._generator").__class__ = GeneratorModule


class NvccWhileCollecting:
    """test_raw.py asks for nvcc's version as it is imported, only to decide on a skip."""

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, Any, Any]:
        with mock.patch("cupy.cuda.get_nvcc_path", lambda: "nvcc"):
            return (yield)


def provide_private_compiler_names() -> None:
    """The tests of kernels patch NVRTC's cache away, and name CuPy's own fusion compiler."""
    cache = type("DiskKernelCacheBackend", (), {"__init__": ignore})
    provide("cupy.cuda._compiler_cache", DiskKernelCacheBackend=cache)
    patched = ["_kernel_cache_backend", "_empty_file_preprocess_cache", "_get_bool_env_variable"]
    provide("cupy.cuda.compiler", **dict.fromkeys(patched), _run_cc=lambda *_: "release 13.0")
    provide("cupy_backends.cuda.libs.nvrtc")
    provide("cupy._core._accelerator", ACCELERATOR_CUB="cub")
    provide("cupy._core", create_reduction_func=ignore)
    for module in ("fusion", "new_fusion"):
        provide(f"cupy._core.{module}", Fusion=provide("cupy").fuse)


def install(sdist: Path, own_testing: bool = False) -> None:
    if own_testing:
        provide("cupy.testing._loops")
    else:
        sys.meta_path.insert(0, TestingFinder(sdist))

    runtime = provide("cupy.cuda.runtime")
    driver = provide("cupy.cuda.driver", _is_cuda_python=lambda: False)
    provide("cupy_backends.cuda.api", runtime=runtime, driver=driver)
    sys.modules["cupy_backends.cuda.api.runtime"] = runtime
    sys.modules["cupy_backends.cuda.api.driver"] = driver
    provide("cupy_backends.cuda.stream", is_ptds_enabled=lambda: False)
    provide("cupy.cuda.memory", _allocation_unit_size=512)

    # There are no accelerators to choose between.
    accelerators = {
        f"{verb}_{kind}_accelerators": list if verb == "get" else ignore
        for verb in ("get", "set")
        for kind in ("routine", "reduction", "elementwise")
    }
    provide("cupy._core._accelerator", ACCELERATOR_CUTENSOR="cutensor", **accelerators)
    provide("cupy._core", **accelerators)
    provide("cupy._core._cub_reduction", _CUB_REDUCE_SIZE_THRESHOLD=1)
    modes = ("DEFAULT", "PEDANTIC", "TF32", "FP16", "FP32", "FP64", "BF16")
    provide("cupy._core._routines_linalg", **{f"COMPUTE_TYPE_{mode}": mode for mode in modes})
    provide("cupy._core.core", ndarray=provide("cupy").ndarray)
    provide("cupy._core.flags", Flags=Flags)
    provide("cupy._indexing.generate")
    provide("cupy._util", ENABLE_SLICE_COPY=False)
    provide_private_random_modules()
    provide_private_compiler_names()
    provide("cupy._core", get_size=importlib.import_module("clpy.random._request").shape_of)
    provide("cupy._core._gufuncs", _GUFunc=provide("cupyx").GeneralizedUFunc)
    routes = {"_fft": "one by one", "_fftn": "together", "_size_last_transform_axis": None}
    provide("cupy.fft._fft", **routes, _default_fft_func=fft_route)
    provide("cupyx.scipy", _scipy_available=True)
    provide("cupyx.cusolver", check_availability=lambda routine: True)
    provide("cupy.cublas", get_batched_gesv_limit=ignore, set_batched_gesv_limit=ignore)
    provide("cupyx.scipy.ndimage._util", _is_integer_output=is_integer_output)
    provide("cupy.linalg._util", stacked_identity=stacked_identity)
    importlib.import_module("cupy.testing")
