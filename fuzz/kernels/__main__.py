"""Compares random C++ kernels on the device with the same source built by the host's compiler."""

from ..campaign import main
from . import FUZZER

main(FUZZER, __doc__)
