"""Benchmarks beside NumPy and CuPy. `python -m benchmarks --help` lists the options."""
