"""Checking matrices, and bringing them to the form that the kernels take."""

import math
from typing import Any

import numpy
from numpy.linalg import LinAlgError

from .._arguments import is_half
from .._error_state import geterr
from .._native import ndarray


def check_matrices(a: ndarray, square: bool = False, single: bool = False) -> None:
    if not isinstance(a, ndarray):
        raise LinAlgError(f"clpy.linalg takes only clpy.ndarray, not {type(a)}")
    if a.ndim < 2:
        raise LinAlgError(f"a matrix needs at least two dimensions, but the array has {a.ndim}")
    if single and a.ndim > 2:
        raise LinAlgError(f"one matrix is needed, but the array has {a.ndim} dimensions")
    if square and a.shape[-1] != a.shape[-2]:
        raise LinAlgError(f"the matrices must be square, but the shape is {a.shape}")


def working_dtype(*arrays: ndarray) -> numpy.dtype[Any]:
    """The arrays' common dtype, with integers as float64."""
    if halves := [a.dtype for a in arrays if is_half(a.dtype)]:
        raise TypeError(f"{halves[0]} is unsupported in linalg")
    return numpy.result_type(*[a.dtype if a.dtype.kind in "fc" else float for a in arrays])


def stacked(a: ndarray, dtype: numpy.dtype[Any] | None = None) -> ndarray:
    """`a` with exactly one leading axis, in the dtype to work in."""
    converted = a.astype(dtype or working_dtype(a), copy=False)
    return converted.reshape(math.prod(a.shape[:-2]), *a.shape[-2:])


def unstacked(result: ndarray, a: ndarray) -> ndarray:
    """`result` with the leading axes of `a` in place of its one."""
    return result.reshape(a.shape[:-2] + result.shape[1:])


def adjoint(a: ndarray) -> ndarray:
    """The conjugate transpose of each matrix."""
    return a.mT.conj()


def raise_if(failures: ndarray, message: str) -> None:
    """Under `errstate(linalg="raise")`, waits to look. Otherwise `failures` is never computed."""
    if geterr()["linalg"] == "raise" and failures.any():
        raise LinAlgError(message)
