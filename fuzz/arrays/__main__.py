"""Compares random array programs with NumPy. CLPY_CHECK and CLPY_MASK choose the route."""

from ..campaign import main
from . import FUZZER

main(FUZZER, __doc__)
