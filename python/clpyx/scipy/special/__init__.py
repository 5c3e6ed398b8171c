"""Special functions, as in `scipy.special`. They fuse with the operations around them."""

from clpy import round as round
from clpy import sinc as sinc

from ._composed import *
from ._softmax import *
from ._ufuncs import *
