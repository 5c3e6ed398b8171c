"""The parts of SciPy's interface that ClPy has."""
