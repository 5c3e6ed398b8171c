"""Hands CUDA source, with NVRTC's options, to the translator."""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from functools import cache

from .. import _native
from .._native import CompileException

_LISTS = {
    "-D": "define",
    "--define-macro": "define",
    "-I": "include",
    "--include-path": "include",
}
_STANDARDS = {"c++03", "c++11", "c++14", "c++17", "c++20"}

# These choose among NVIDIA's instructions, or tune its compiler. None changes what a program means.
_IGNORED = re.compile(
    r"""--?(use_fast_math|ftz|prec-div|prec-sqrt|maxrregcount|extra-device-vectorization|
    restrict|lineinfo|generate-line-info|G|g|device-debug|dopt|O\d|w|disable-warnings|W\S+|
    arch|gpu-architecture|gencode|code|dc|device-c|rdc|relocatable-device-code|dlto|m64|
    default-device|device-as-default-execution-space|device-int128|expt-\S+|extended-lambda|
    diag-\w+|Xptxas|ptxas-options|Xcompiler|compiler-options|v|minimal|no-source-include)(=.*)?""",
    re.VERBOSE,
)
_TAKES_NEXT = {"-Xptxas", "-Xcompiler", "-gencode", "-arch", "--ptxas-options", "-maxrregcount"}


@cache
def translator_path() -> str:
    """The `ultima` command that was installed with this package."""
    package = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    folders = [
        os.path.join(package, "bin"),  # pip install --target
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
        os.path.dirname(sys.executable),
    ]
    found = shutil.which("ultima", path=os.pathsep.join(folders)) or shutil.which("ultima")
    if found is None:
        raise CompileException("the `ultima` command, which is installed with ClPy, is missing")
    return found


def _read_options(options: Iterable[str]) -> dict[str, object]:
    lists: dict[str, list[str]] = {"define": [], "include": []}
    standard, fmad, remaining = "c++17", "true", iter(options)
    for option in map(str.strip, remaining):
        flag, value = re.split(r"[= ]|(?<=^-[DIU])|$", option, maxsplit=1)
        if flag in _LISTS:
            lists[_LISTS[flag]].append(value.strip() or next(remaining, ""))
        elif flag in ("-std", "--std") and (value := value or next(remaining, "")) in _STANDARDS:
            standard = max(value, "c++17")
        elif flag in ("-fmad", "--fmad"):
            if (fmad := value.strip() or next(remaining, "")) not in ("true", "false"):
                raise CompileException(f"{flag} is true or false, not {fmad!r}")
        elif flag in ("-U", "--undefine-macro"):
            name = value.strip() or next(remaining, "")
            lists["define"] = [d for d in lists["define"] if d.partition("=")[0] != name]
        elif option in _TAKES_NEXT:
            next(remaining, None)
        elif option and not _IGNORED.fullmatch(flag):
            raise CompileException(f"unknown option {option!r}")
    return {**lists, "standard": standard, "no_fmad": fmad == "false"}


def cuda_source(
    name: str,
    text: str,
    options: Iterable[str] = (),
    instantiate: Sequence[str] = (),
    export: Sequence[str] = (),
) -> _native.Source:
    """`name` is what messages and profiles call the source."""
    options = ("-D__CUDACC_RTC__", *options)
    settings = _read_options(options) | {"instantiate": instantiate, "export": export}
    return _native.Source(translator_path(), name, text, json.dumps(settings))
