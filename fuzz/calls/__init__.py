"""Calls of every public routine, with usual arguments and then with bad ones."""

from ..campaign import Fuzzer
from .arguments import generate
from .running import check, reproducer

FUZZER = Fuzzer("calls", generate, check, reproducer, batch=1, patience=120)
