"""Random array programs, run with NumPy and with ClPy."""

from ..campaign import Fuzzer
from .program import generate
from .running import check, reproducer

FUZZER = Fuzzer("programs", generate, check, reproducer, batch=100, patience=3600)
