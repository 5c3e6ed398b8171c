"""Linear algebra. A matrix is the last two axes of an array, and any before them are a stack."""

from numpy.linalg import LinAlgError as LinAlgError

from .._manipulation.axes import matrix_transpose as matrix_transpose
from .._products.contractions import tensordot as tensordot
from .._products.matrices import matmul as matmul
from .._products.matrices import vecdot as vecdot
from ._factors import *
from ._norms import *
from ._products import *
from ._ranks import *
from ._solving import *
from ._spectra import *
