"""Arrays that share their memory with other libraries'."""

from .dlpack import *
