"""Structuring elements."""

import numpy

import clpy
from clpy import ndarray

from ._arguments import HostArray

__all__ = ["generate_binary_structure"]


def neighbourhood(rank: int, connectivity: int) -> HostArray:
    """`generate_binary_structure` on the host."""
    steps = numpy.indices((3,) * max(rank, 0)) != 1
    return numpy.asarray(steps.sum(axis=0) <= max(connectivity, 1))


def generate_binary_structure(rank: int, connectivity: int) -> ndarray:
    """The neighbours, among `rank` axes, that are a step away along up to `connectivity`."""
    return clpy.asarray(neighbourhood(rank, connectivity))
