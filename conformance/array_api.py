"""Runs data-apis/array-api-tests against ClPy.

usage: python -m conformance.array_api FOLDER [areas] [pytest arguments]

FOLDER is a checkout with its `array-api` submodule, and its requirements must be installed.
An area is a file of tests without its `test_` and `.py`, such as `set_functions`.
"""

import os
import sys
from pathlib import Path

import pytest

from .command import QUIET, split_options
from .tally import Tally, read_left_out


def area_of(test: str) -> str:
    return test.partition(".py")[0].removeprefix("test_")


def main(arguments: list[str]) -> int:
    if not arguments or not Path(arguments[0], "array_api_tests").is_dir():
        print(__doc__, file=sys.stderr)
        return 2
    folder = Path(arguments[0]).resolve()
    root = folder / "array_api_tests"
    chosen, options = split_options(arguments[1:])
    paths = [root / f"test_{area}.py" for area in chosen] or [root]

    os.environ["ARRAY_API_TESTS_MODULE"] = "clpy"
    tally = Tally(
        [root], area_of, read_left_out(Path(__file__).with_name("array_api_left_out.txt"))
    )
    # The first use of a kernel compiles it, which no deadline allows for.
    settings = [*QUIET, "--disable-deadline", "--derandomize"]
    os.chdir(folder)
    return pytest.main([*settings, *map(str, paths), *options], [tally])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
