"""`help` has something to say about every public function, class, method and ufunc."""

import importlib
import inspect
import pkgutil

import pytest

import clpy
import clpyx

OURS = ("clpy", "clpyx")
# These import a library that only the extra `interop` brings.
NEEDS = {"clpyx.dask": "distributed", "clpy.utils.cpp_extension": "setuptools"}


def public_modules(package):
    yield package.__name__
    for found in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        if "._" in found.name or found.name.endswith(".generated"):
            continue
        yield from (
            public_modules(importlib.import_module(found.name)) if found.ispkg else [found.name]
        )


def is_written_here(value):
    module = getattr(value, "__module__", None) or ""
    return module.partition(".")[0] in OURS and not module.endswith(".generated")


def undocumented(module):
    for name, value in list(vars(module).items()):
        if name.startswith("_") or not callable(value) or not is_written_here(value):
            continue
        # An instance, such as a ufunc, would otherwise pass with its class's docstring.
        if not value.__doc__ or value.__doc__ == type(value).__doc__:
            yield name
        for base in filter(is_written_here, value.__mro__ if inspect.isclass(value) else ()):
            for member, definition in vars(base).items():
                is_code = inspect.isroutine(definition) or isinstance(definition, property)
                is_code |= inspect.isgetsetdescriptor(definition)
                if is_code and member[0] != "_" and not inspect.getdoc(getattr(base, member)):
                    yield f"{base.__name__}.{member}"


@pytest.mark.parametrize("name", [*public_modules(clpy), *public_modules(clpyx)])
def test_public_names_have_docstrings(name):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    module = importlib.import_module(name)
    assert module.__doc__
    assert sorted(undocumented(module)) == []
