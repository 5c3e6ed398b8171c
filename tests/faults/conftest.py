import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from support import HAS_SYSTEM_OPENCL, run_code

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def run_with_faults(tmp_path_factory):
    """Like `run_code`, with `driver` bound to faulty_driver.c, which stands in for the loader."""
    if sys.platform != "linux" or not shutil.which("cc") or not HAS_SYSTEM_OPENCL:
        pytest.skip("needs Linux, cc and OpenCL's headers and loader")
    library = tmp_path_factory.mktemp("driver") / "faulty.so"
    options = ["-shared", "-fPIC", "-Wl,--no-as-needed", "-l:libOpenCL.so.1"]
    subprocess.run(["cc", HERE / "faulty_driver.c", "-o", library, *options], check=True)

    def run(code, **environment):
        start = f"import ctypes; driver = ctypes.CDLL({str(library)!r})\n"
        code = start + textwrap.dedent(code)
        return run_code(code, OPENCL_DYLIB_PATH=library, PYTHONPATH=HERE, **environment)

    return run
