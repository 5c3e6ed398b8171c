"""Tools for the authors of packages that build on ClPy."""
