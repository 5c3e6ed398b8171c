"""Running a whole class of tests for each set of attributes."""

import inspect
import itertools
import sys
import unittest
from collections.abc import Callable, Iterable, Mapping
from typing import Any

__all__ = ["parameterize", "product", "product_dict"]

Case = Mapping[str, Any]


def product(parameter: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Every way to choose one value for each name."""
    return product_dict(*([{name: x} for x in parameter[name]] for name in sorted(parameter)))


def product_dict(*parameters: Iterable[Case]) -> list[dict[str, Any]]:
    """Every way to merge one dictionary from each list."""
    choices = itertools.product(*parameters)
    return [dict(item for part in choice for item in part.items()) for choice in choices]


def parameterize(*params: Case, _ids: bool = True) -> Callable[[type], Any]:
    """A class decorator that runs the tests once for each dictionary of attributes."""
    labels = [_label(n, case) if _ids else str(n) for n, case in enumerate(params)]

    def decorate(tests: type) -> Any:
        expand = _as_subclasses if issubclass(tests, unittest.TestCase) else _with_fixture
        return expand(tests, dict(zip(labels, params, strict=True)))

    return decorate


def _label(number: int, case: Case) -> str:
    def show(value: Any) -> str:
        text = str(getattr(value, "__name__", None) or repr(value))
        return text if len(text) <= 100 else f"{text[:97]}..."

    return f"_param_{number}_{{{', '.join(f'{name}={show(case[name])}' for name in sorted(case))}}}"


def _as_subclasses(tests: type, cases: dict[str, Case]) -> None:
    """unittest finds the subclasses in the module, where `None` replaces the class itself."""
    for label, case in cases.items():
        members = {k: staticmethod(v) if inspect.isfunction(v) else v for k, v in case.items()}
        subclass = type(
            tests.__name__ + label, (tests,), members | {"__module__": tests.__module__}
        )
        setattr(sys.modules[tests.__module__], subclass.__name__, subclass)


def _with_fixture(tests: type, cases: dict[str, Case]) -> Any:
    import pytest

    if hasattr(tests, "_take_case"):
        raise RuntimeError(f"{tests.__name__} is parameterized already; combine with product_dict")

    @pytest.fixture(autouse=True)
    def _take_case(self: Any, _case: Case) -> None:
        vars(self).update(_case)

    members = {"_take_case": _take_case, "__module__": tests.__module__}
    mark = pytest.mark.parametrize("_case", list(cases.values()), ids=list(cases))
    return mark(type(tests.__name__, (tests,), members))
