"""Routines that make arrays."""

from .filled import *
from .from_data import *
from .ranges import *
