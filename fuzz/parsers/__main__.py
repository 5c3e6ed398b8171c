"""Feeds mutated input to each parser, and reports crashes, hangs and unclear errors."""

from ..campaign import main
from . import FUZZER

main(FUZZER, __doc__)
