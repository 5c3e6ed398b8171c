"""Runs other projects' test suites against ClPy, from folders that the caller provides."""
