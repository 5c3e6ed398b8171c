"""What SciPy adds to NumPy's linear algebra: LU, triangular solves, `expm` and special matrices."""

from ._exponential import *
from ._lu import *
from ._matrices import *
from ._triangular import *
