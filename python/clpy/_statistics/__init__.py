"""Statistics that are compositions of reductions."""

from .averages import *
from .correlation import *
from .skipping_nan import *
