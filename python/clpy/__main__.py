"""`python -m clpy`: runs a CuPy program on ClPy, or looks after the devices and the cache."""

import os
import pkgutil
import runpy
import sys
from pathlib import Path
from types import TracebackType

from . import _alias
from ._commands import cache, info, tune
from ._profile import profile

USAGE = """\
usage: python -m clpy script.py [arguments]   run a program with `cupy` meaning ClPy
       python -m clpy -m module [arguments]   the same for a module
       python -m clpy -c code [arguments]     the same for a line of code
       python -m clpy --profile ...           any of those, then time by kernel and line
       python -m clpy --trace FILE ...        the same, and a trace for Perfetto in FILE
       python -m clpy cache [clear]           show the cache of built kernels, or empty it
       python -m clpy info                    list the devices and their capabilities
       python -m clpy tune [--forget]         find the fastest matrix products on them"""


def main(arguments: list[str]) -> int:
    match arguments:
        case ["info"]:
            return info.show()
        case ["tune"] | ["tune", "--forget"]:
            return tune.tune(forget=len(arguments) > 1)
        case ["-h" | "--help"]:
            print(USAGE)
            return 0
        case ["cache"]:
            return cache.show()
        case ["cache", "clear"]:
            return cache.clear()
        case ["cache" | "info" | "tune" as command, *_] if not os.path.exists(command):
            print(USAGE, file=sys.stderr)
            return 2
        case (
            ["--profile", "--trace", trace, *program]
            | ["--trace", trace, "--profile", *program]
            | ["--trace", trace, *program]
        ):
            return run_profiled(program, trace) if is_program(program) else 2
        case ["--profile", *program]:
            return run_profiled(program, None) if is_program(program) else 2
    return run(arguments) if is_program(arguments) else 2


def is_program(arguments: list[str]) -> bool:
    """Says what is wrong if they name none."""
    match arguments:
        case ["-m" | "-c", _, *_]:
            return True
        case [script, *_] if not script.startswith("-"):
            if os.path.exists(script):
                return True
            print(f"python -m clpy: can't open file {script!r}: no such file", file=sys.stderr)
        case _:
            print(USAGE, file=sys.stderr)
    return False


def run_profiled(arguments: list[str], trace: str | None) -> int:
    """Reports on standard error however the program ends."""
    # The program may change directory, and should not run for an hour before the path is refused.
    path = None if trace is None else Path(trace).absolute()
    if path and (problem := why_not_a_trace(path)):
        print(f"python -m clpy: can't write a trace to {trace!r}: {problem}", file=sys.stderr)
        return 2
    ending: BaseException
    with profile() as result:
        try:
            ending = SystemExit(run(arguments))
        except (SystemExit, KeyboardInterrupt) as error:
            ending = error
    sys.stdout.flush()
    print(result.summary(kernels=25), file=sys.stderr)
    if path:
        result.write_trace(path)
    raise ending


def why_not_a_trace(path: Path) -> str | None:
    if path.suffix == ".py":
        return "--trace takes the trace's file first, and then the program"
    try:
        path.open("a").close()
    except OSError as error:
        return error.strerror
    return None


def run(arguments: list[str]) -> int:
    _alias.install_for_children_too()
    try:
        start(arguments)
    except Exception as error:
        error.__traceback__ = without_launcher(error.__traceback__)
        sys.excepthook(type(error), error, error.__traceback__)
        return 1
    return 0


def start(arguments: list[str]) -> None:
    """Sets up `sys.argv` and `sys.path` as Python itself would, and runs the program."""
    match arguments:
        case ["-m", module, *rest]:
            sys.argv[:] = ["-m", *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv[:] = ["-c", *rest]
            program = sys.modules["__main__"] = type(sys)("__main__")
            exec(compile(code, "<string>", "exec"), vars(program))
        case [script, *_]:
            sys.argv[:] = arguments
            if not sys.flags.safe_path:
                # `run_path` adds a folder or an archive to the path by itself.
                is_package = pkgutil.get_importer(os.path.abspath(script)) is not None
                sys.path[:1] = [] if is_package else [str(Path(script).resolve().parent)]
            runpy.run_path(os.path.abspath(script), run_name="__main__")


def without_launcher(traceback: TracebackType | None) -> TracebackType | None:
    ours = (globals(), vars(runpy))
    while traceback and any(traceback.tb_frame.f_globals is names for names in ours):
        traceback = traceback.tb_next
    return traceback


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
