"""Comparisons of whole arrays, questions about elements, and bits."""

from .bits import *
from .comparison import *
from .content import *
