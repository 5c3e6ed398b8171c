"""Random C++ kernels, run through ultima and compared with the same source built for the host."""

from ..campaign import Fuzzer
from .program import generate
from .running import check, reproducer

FUZZER = Fuzzer("kernels", generate, check, reproducer, batch=20, patience=600)
