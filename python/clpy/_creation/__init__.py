"""Routines that make arrays."""

from .filled import *
from .from_data import *
from .grids import *
from .matrices import *
from .ranges import *
