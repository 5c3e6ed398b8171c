"""Build and install with `pip install --no-build-isolation .`, where ClPy is installed."""

from setuptools import setup

from clpy.utils.cpp_extension import OpenCLExtension

setup(
    name="clpy-saxpy",
    version="1.0",
    ext_modules=[OpenCLExtension("clpy_saxpy", ["module.c", "saxpy.cu"], link_opencl=False)],
)
