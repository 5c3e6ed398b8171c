"""Filters, morphology, interpolation and measurements of images with any number of axes."""

from ._binary import *
from ._derivatives import *
from ._distances import *
from ._fourier import *
from ._generic import *
from ._grey import *
from ._interpolation import *
from ._labelling import *
from ._linear import *
from ._measurements import *
from ._order import *
from ._structures import *
