"""Calls every public routine with usual and bad arguments. Under CLPY_MASK=fp64=0, also finds
routines that compute in float64 for no reason."""

from ..campaign import main
from . import FUZZER

main(FUZZER, __doc__)
