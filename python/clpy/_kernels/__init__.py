"""Kernels that users write in CUDA C++."""

from .elementwise import *
from .fusion import *
from .memo import *
from .raw import *
from .reduction import *
