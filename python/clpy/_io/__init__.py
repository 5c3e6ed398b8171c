"""Files and text. NumPy does this work on the host, so the formats are exactly its own."""

from .files import *
from .formatting import *
