"""Programs written as CuPy's users write them. Importing a module registers its programs."""

from . import expressions, images, learning, simulation, tables
