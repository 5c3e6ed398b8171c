"""The errors of translating and building kernels."""

from typing import IO, Any, NoReturn

from .._native import CompileException

__all__ = [
    "CompileException",
    "JitifyException",
    "NVCCException",
    "compile_using_nvcc",
    "compile_using_nvrtc",
    "is_valid_kernel_name",
]

# One translator stands for all of NVIDIA's compilers.
JitifyException = NVCCException = CompileException


def _get_message(self: CompileException) -> str:
    """The messages, which quote the lines at fault."""
    return str(self)


def _dump(self: CompileException, f: IO[str]) -> None:
    """Writes the messages, which quote the lines at fault, to a file."""
    print(self, file=f, flush=True)


CompileException.get_message = _get_message  # type: ignore[method-assign]
CompileException.dump = _dump  # type: ignore[method-assign]


def is_valid_kernel_name(name: str) -> bool:
    """Whether a kernel may have this name."""
    return name.isascii() and name.isidentifier()


def compile_using_nvrtc(*arguments: Any, **keywords: Any) -> NoReturn:
    """Always raises, since only NVIDIA's compilers make PTX and cubins."""
    raise NotImplementedError("ClPy makes no PTX or cubin; give the CUDA source to RawModule")


compile_using_nvcc = compile_using_nvrtc
