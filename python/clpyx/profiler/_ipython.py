"""The `%gpu_timeit` magic, which `%load_ext cupyx.profiler` adds to IPython."""

import ast
import re
from collections.abc import Callable
from typing import Any

from ._time import benchmark

OPTIONS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "-n": ("n_repeat", int),
    "--n-repeat": ("n_repeat", int),
    "-w": ("n_warmup", int),
    "--n-warmup": ("n_warmup", int),
    "--max-duration": ("max_duration", float),
}


def _runner(source: str, namespace: dict[str, Any]) -> Callable[[], object]:
    """A function that runs `source`, and returns the value of its last expression."""
    module = ast.parse(source)
    last = module.body[-1] if module.body else None
    value: ast.expr = ast.Constant(None)
    if isinstance(last, ast.Expr):
        module.body, value = module.body[:-1], last.value
    statements = compile(module, "<gpu_timeit>", "exec")
    result = compile(ast.fix_missing_locations(ast.Expression(value)), "<gpu_timeit>", "eval")

    def run() -> object:
        exec(statements, namespace)
        return eval(result, namespace)

    return run


def load_ipython_extension(ipython: Any) -> None:
    """Adds `%gpu_timeit [-n runs] [-w warm-ups] [--max-duration seconds]`, for lines and cells."""

    def gpu_timeit(line: str, cell: str | None = None) -> None:
        settings = {}
        while option := re.match(rf"\s*({'|'.join(OPTIONS)})[ =]\s*(\d\S*)", line):
            keyword, parse = OPTIONS[option[1]]
            settings[keyword], line = parse(option[2]), line[option.end() :]
        source = ipython.transform_cell(line if cell is None else cell)
        print(benchmark(_runner(source, ipython.user_ns), name="gpu_timeit", **settings))

    ipython.register_magic_function(gpu_timeit, "line_cell")
