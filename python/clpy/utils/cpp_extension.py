"""Builds native extensions with setuptools."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from setuptools import Extension
from setuptools.errors import CompileError

from .._extension import get_include
from .._kernels.source import translator_path

__all__ = ["OpenCLExtension"]

# Linux has the loader under its plain name only where an SDK is installed.
_LOADERS: dict[str, dict[str, list[str]]] = {
    "darwin": {"extra_link_args": ["-framework", "OpenCL"]},
    "win32": {"libraries": ["OpenCL"]},
}
_LINUX_LOADER = {
    "libraries": [":libOpenCL.so.1"],
    "library_dirs": [os.path.join(sys.prefix, "lib")],
}


class OpenCLExtension(Extension):
    """An `Extension` that can include `clpy.h`, and whose sources may be `.cu` or `.cl` files.

    The kernels of `name.cu` or `name.cl` become OpenCL C in the string `name_source`, which the
    other sources get by including `name.cu.h` or `name.cl.h`. The translator gets `include_dirs`,
    `define_macros` and `ultima_args`. With `link_opencl`, the sources can call OpenCL themselves.
    """

    depends: list[str]
    include_dirs: list[str]

    def __init__(
        self,
        name: str,
        sources: Iterable[str | os.PathLike[str]],
        *,
        ultima_args: Sequence[str] = (),
        link_opencl: bool = True,
        **options: Any,
    ) -> None:
        paths = list(map(Path, sources))
        kernels = [path for path in paths if path.suffix in (".cu", ".cl")]
        super().__init__(name, [str(path) for path in paths if path not in kernels], **options)
        if not self.sources:
            raise CompileError(f"{name} needs a C or C++ source: host code in .cu files is skipped")
        if len({_variable(path) for path in kernels}) < len(kernels):
            raise CompileError(f"the .cu and .cl files of {name} must differ in their names")

        folder = Path("build", "clpy", name).absolute()
        for path in kernels:
            text = self._translate(path, ultima_args) if path.suffix == ".cu" else path.read_bytes()
            header = folder / f"{path.name}.h"
            _write_if_changed(header, _as_c(_variable(path), text.removeprefix(b"\xef\xbb\xbf")))
            self.depends = [*self.depends, str(path), str(header)]
        self.include_dirs = [*self.include_dirs, get_include(), str(folder)]
        if link_opencl:
            for setting, values in _LOADERS.get(sys.platform, _LINUX_LOADER).items():
                setattr(self, setting, [*getattr(self, setting), *values])

    def _translate(self, path: Path, more: Sequence[str]) -> bytes:
        macros = [
            name if value is None else f"{name}={value}" for name, value in self.define_macros
        ]
        options = [*(f"-I{folder}" for folder in self.include_dirs), *(f"-D{m}" for m in macros)]
        command = [translator_path(), "--pointer-offsets", *options, *more, str(path.absolute())]
        result = subprocess.run(command, capture_output=True)
        messages = result.stderr.decode(errors="replace")
        if result.returncode != 0:
            raise CompileError(f"ultima could not translate {path}:\n{messages}")
        sys.stderr.write(messages)
        return result.stdout


def _variable(path: Path) -> str:
    return re.sub(r"\W|^(?=\d)", "_", path.stem, flags=re.ASCII) + "_source"


def _as_c(variable: str, text: bytes) -> str:
    """Each byte is a character constant: compilers limit the length of string literals."""
    rows = (text[start : start + 16] for start in range(0, len(text), 16))
    lines = ("".join(f"'\\x{byte:02x}'," for byte in row) for row in rows)
    return "\n".join([f"static const char {variable}[] = {{", *lines, "0};\n"])


def _write_if_changed(path: Path, text: str) -> None:
    """An untouched header lets setuptools skip the build."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
