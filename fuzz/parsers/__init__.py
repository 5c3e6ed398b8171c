"""Mutated input for the parsers that ClPy has of its own. Each must work or give a clear error."""

from ..campaign import Fuzzer
from .mutation import generate
from .running import check, reproducer

FUZZER = Fuzzer("inputs", generate, check, reproducer, batch=20, patience=300)
