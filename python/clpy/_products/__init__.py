"""Products of vectors, matrices and tensors."""

from .contractions import *
from .elementwise import *
from .matrices import *
from .summation import *
