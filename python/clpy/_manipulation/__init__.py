"""Routines that reshape, join, split and rearrange arrays."""

from .axes import *
from .broadcasting import *
from .copying import *
from .editing import *
from .joining import *
from .padding import *
from .rearranging import *
from .splitting import *
