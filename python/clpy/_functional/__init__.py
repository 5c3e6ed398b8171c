"""Routines that take functions."""

from .applying import *
from .vectorizing import *
