"""Compares random array programs with NumPy, each at many sizes. It suits the compiled route."""

from dataclasses import replace

from .arrays import FUZZER
from .arrays.program import resized
from .campaign import main

if __name__ == "__main__":
    main(replace(FUZZER, generate=resized), __doc__)
