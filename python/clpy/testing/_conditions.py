"""Marks and conditions for running a test. They import pytest and packaging only when used."""

import importlib.metadata
import os
import sys
import unittest
from typing import Any

import clpy

__all__ = ["installed", "multi_gpu", "numpy_satisfies", "slow", "with_requires"]


def skip_exceptions() -> tuple[type[BaseException], ...]:
    """What the test frameworks in use raise to skip a test."""
    pytest = sys.modules.get("pytest")
    return (unittest.SkipTest, pytest.skip.Exception) if pytest else (unittest.SkipTest,)


def _version(name: str) -> str | None:
    if name == "cupy":
        return clpy.__version__
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        providers = importlib.metadata.packages_distributions().get(name)
        return importlib.metadata.version(providers[0]) if providers else None


def installed(*specifiers: str) -> bool:
    """Whether every requirement, such as `"numpy>=2.1"`, is met."""
    from packaging.requirements import Requirement

    found = [(each.specifier, _version(each.name)) for each in map(Requirement, specifiers)]
    return all(version and wanted.contains(version, prereleases=True) for wanted, version in found)


def numpy_satisfies(version_range: str) -> bool:
    """Whether NumPy's version is in a range such as `">=2.1"`."""
    return installed(f"numpy{version_range}")


def _skip_if(condition: bool, reason: str) -> Any:
    pytest = sys.modules.get("pytest")
    return (pytest.mark.skipif if pytest else unittest.skipIf)(condition, reason=reason)


def with_requires(*requirements: str) -> Any:
    """A decorator that skips a test unless every requirement is met."""
    return _skip_if(not installed(*requirements), f"requires {', '.join(requirements)}")


def slow(*args: Any, **kwargs: Any) -> Any:
    """pytest's `slow` mark."""
    import pytest

    return pytest.mark.slow(*args, **kwargs)


def multi_gpu(gpu_num: int) -> Any:
    """A decorator that marks a test, and skips it without that many devices."""
    import pytest

    count, limit = clpy._native.device_count(), int(os.environ.get("CUPY_TEST_GPU_LIMIT", -1))
    skip = _skip_if(count < gpu_num or 0 <= limit < gpu_num, f"requires {gpu_num} devices")
    return lambda test: skip(pytest.mark.multi_gpu(test))
