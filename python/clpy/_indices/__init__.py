"""Routines that make indices, and the views and iterators that need none."""

from .concatenators import *
from .diagonals import *
from .flat import *
from .generators import *
