"""Sparse matrices are not built. Code for dense arrays may still ask whether it was given one."""

from .._unbuilt import missing_names
from . import linalg as linalg

__all__ = ["issparse", "isspmatrix"]

__getattr__ = missing_names(__name__)


def issparse(x: object) -> bool:
    """Whether `x` is a sparse matrix on a device, which nothing is."""
    return False


isspmatrix = issparse
