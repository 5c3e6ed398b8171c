"""The errors of translating and building kernels."""

from .._native import CompileException

__all__ = ["CompileException"]
