"""Fuzzers: random programs, checked against NumPy, a host compiler, or the rules for errors."""
