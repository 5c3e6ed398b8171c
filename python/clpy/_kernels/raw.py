"""`RawKernel` and `RawModule`: whole kernels, launched on a grid of blocks."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from .. import _native, cuda
from .memo import memoize
from .source import cuda_source

__all__ = ["RawKernel", "RawModule"]

_BACKENDS = ("nvrtc", "nvcc", "opencl")
_SOURCE_FILES = {".cu": "nvcc", ".cuh": "nvcc", ".cl": "opencl"}
_CUCOMPLEX = re.compile(r"""(#\s*include\s*[<"])cuComplex\.h""")


@memoize(for_each_device=True)
def _build(
    name: str, code: str, options: tuple[str, ...], backend: str, instances: tuple[str, ...]
) -> _native.Program:
    """Equal sources share one program, and so their `__device__` variables, as in CuPy."""
    if backend == "opencl":
        quoted = (f'"{o}"' if re.fullmatch(r"""[^"']*\S\s+\S[^"']*""", o) else o for o in options)
        return _native.Program.from_opencl(code, " ".join(quoted))
    if backend == "nvcc":
        options = (*options, "-U__CUDACC_RTC__")
    return cuda_source(name, code, options, instances).build()


class RawModule:
    """CUDA source with several kernels. With `backend="opencl"`, the source is OpenCL C.

    `path` may name a `.cu` or `.cl` file. `name_expressions` lists the template instances to build.
    """

    def __init__(
        self,
        *,
        code: str | None = None,
        path: "str | os.PathLike[str] | None" = None,
        options: Iterable[str] = (),
        backend: str = "nvrtc",
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        name_expressions: Iterable[str] | None = None,
        jitify: bool | None = None,
    ) -> None:
        if (code is None) == (path is None):
            raise TypeError("Exactly one of `code` and `path` keyword arguments must be given.")
        if backend not in _BACKENDS:
            raise ValueError(f"the backend must be one of {_BACKENDS}, not {backend!r}")
        if name_expressions is not None and (code is None or backend != "nvrtc"):
            raise ValueError("name_expressions needs CUDA C++ `code` and the nvrtc backend")
        if translate_cucomplex and code is not None:
            code = _CUCOMPLEX.sub(r"\1cupy/cuComplex_bridge.h", code)
        self.code, self.file_path = code, path
        self.options, self.backend = tuple(options), backend
        self.name_expressions = None if name_expressions is None else tuple(name_expressions)
        self.enable_cooperative_groups = enable_cooperative_groups

    @property
    def _program(self) -> _native.Program:
        if self.code is not None:
            instances = self.name_expressions or ()
            return _build("<kernel source>", self.code, self.options, self.backend, instances)
        path = Path(self.file_path or "")
        if not path.is_file():
            raise cuda.driver.CUDADriverError(f"CUDA_ERROR_FILE_NOT_FOUND: {path}")
        if path.suffix not in _SOURCE_FILES:
            raise NotImplementedError(
                f"{path} is not a .cu or .cl file. PTX and cubin files hold code for NVIDIA's "
                "driver only; pass the CUDA source that they were compiled from."
            )
        code = path.read_text("utf-8-sig", errors="replace")
        return _build(str(path), code, self.options, _SOURCE_FILES[path.suffix], ())

    def compile(self, log_stream: IO[str] | None = None) -> None:
        """Builds the source now, and writes any warnings to `log_stream`."""
        program = self._program
        program.check()
        if log_stream is not None:
            log_stream.write(program.log())

    def get_function(self, name: str) -> "RawKernel":
        """The kernel with this name, or with this one of the `name_expressions`."""
        kernel = RawKernel(self.code or "", name, self.options, self.backend)
        kernel._module, kernel.enable_cooperative_groups = self, self.enable_cooperative_groups
        kernel._load()
        return kernel

    def get_global(self, name: str) -> "cuda.MemoryPointer":
        """The memory of a `__device__` or `__constant__` variable."""
        variable = self._program.variable(name)
        if variable is None:
            raise cuda.driver.CUDADriverError(
                f"CUDA_ERROR_NOT_FOUND: no variable is called {name!r}"
            )
        return variable.data


def _attribute(name: str, settable: bool = False) -> Any:
    def remember(kernel: "RawKernel", value: int) -> None:
        # OpenCL needs no such opt-in: each launch is checked against the device's own limit.
        kernel._settings[name] = value

    setter = remember if settable else None
    return property(lambda kernel: kernel.attributes[name], setter, doc=f"`attributes[{name!r}]`.")


class RawKernel:
    """The `__global__` function `name` of CUDA source, or the kernel of OpenCL C source."""

    def __init__(
        self,
        code: str,
        name: str,
        options: Iterable[str] = (),
        backend: str = "nvrtc",
        *,
        translate_cucomplex: bool = False,
        enable_cooperative_groups: bool = False,
        jitify: bool | None = None,
    ) -> None:
        self._module = RawModule(
            code=code, options=options, backend=backend, translate_cucomplex=translate_cucomplex
        )
        self._functions: dict[int, _native.Function] = {}
        self._settings: dict[str, int] = {}
        self.code, self.name, self.options, self.backend = code, name, self._module.options, backend
        self.enable_cooperative_groups = enable_cooperative_groups

    def _load(self) -> _native.Function:
        function = self._module._program.function(self.name)
        if function is None:
            raise cuda.driver.CUDADriverError(
                f"CUDA_ERROR_NOT_FOUND: named symbol not found: no kernel is called {self.name!r}"
            )
        return self._functions.setdefault(_native.current_device(), function)

    def __call__(
        self,
        grid: Sequence[int],
        block: Sequence[int],
        args: Iterable[Any],
        *,
        shared_mem: int = 0,
        stream: Any = None,
    ) -> None:
        """Enqueues the kernel, with `shared_mem` bytes for its `extern __shared__` array."""
        function = self._functions.get(_native.current_device()) or self._load()
        if stream is None:
            function(grid, block, args, shared_mem)
        else:
            with stream:
                function(grid, block, args, shared_mem)

    def compile(self, log_stream: IO[str] | None = None) -> None:
        """Builds the kernel now, and writes any warnings to `log_stream`."""
        self._module.compile(log_stream)
        self._load()

    @property
    def kernel(self) -> "RawKernel":
        """The built kernel, which is called in the same way."""
        self._load()
        return self

    @property
    def attributes(self) -> dict[str, int]:
        """CUDA's function attributes. Those that OpenCL does not report are 0."""
        threads, shared, private = self._load().limits()
        version = int(cuda.Device().compute_capability)
        return {
            "max_threads_per_block": threads,
            "shared_size_bytes": shared,
            "const_size_bytes": 0,
            "local_size_bytes": private,
            "num_regs": 0,
            "ptx_version": version,
            "binary_version": version,
            "cache_mode_ca": 0,
            "max_dynamic_shared_size_bytes": cuda.Device().capabilities["local_memory"] - shared,
            "preferred_shared_memory_carveout": -1,
        } | self._settings

    max_threads_per_block = _attribute("max_threads_per_block")
    shared_size_bytes = _attribute("shared_size_bytes")
    const_size_bytes = _attribute("const_size_bytes")
    local_size_bytes = _attribute("local_size_bytes")
    num_regs = _attribute("num_regs")
    ptx_version = _attribute("ptx_version")
    binary_version = _attribute("binary_version")
    cache_mode_ca = _attribute("cache_mode_ca")
    max_dynamic_shared_size_bytes = _attribute("max_dynamic_shared_size_bytes", settable=True)
    preferred_shared_memory_carveout = _attribute("preferred_shared_memory_carveout", settable=True)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_functions": {}}
