"""A pytest plugin that leaves out the listed tests, and counts outcomes by area."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

OUTCOMES = ("passed", "failed", "skipped", "left out")


def read_left_out(path: Path) -> re.Pattern[str]:
    """Matches the tests that a list names. Each line is `pattern | reason`, and `*` is wild."""
    patterns = []
    for line in path.read_text().splitlines():
        if line and not line.startswith("#"):
            pattern, _, reason = (part.strip() for part in line.partition("|"))
            if not reason:
                raise ValueError(f"{path.name}: no reason is given for {pattern}")
            patterns.append(".*".join(map(re.escape, pattern.split("*"))))
    return re.compile(f"(?:{'|'.join(patterns) or '(?!)'})(?:$|::|/|\\[)")


class Tally:
    """`area_of` and `left_out` take a test's id from below one of the `roots`.

    A test also counts as left out if the message that stops it matches `excuses`.
    """

    def __init__(
        self,
        roots: list[Path],
        area_of: Callable[[str], str],
        left_out: re.Pattern[str],
        excuses: re.Pattern[str] | None = None,
    ) -> None:
        self.roots, self.area_of, self.left_out = roots, area_of, left_out
        self.excuses = excuses
        self.outcomes: dict[str, str] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        folders = (root.relative_to(config.rootpath).as_posix() for root in self.roots)
        self.prefix = re.compile(f"^({'|'.join(map(re.escape, folders))})/")

    def _name(self, node: Any) -> str:
        return self.prefix.sub("", node.nodeid)

    def _outcome(self, report: pytest.TestReport | pytest.CollectReport) -> str:
        crash = getattr(report.longrepr, "reprcrash", None)
        message = crash.message if crash else str(report.longrepr)
        # To pass a test that its authors expect to fail is no fault.
        if message.startswith("[XPASS(strict)]"):
            return "passed"
        return "left out" if self.excuses and self.excuses.search(message) else report.outcome

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Any:
        name = self._name(collector)
        if not (isinstance(collector, pytest.Module) and self.left_out.match(name)):
            return None
        # Such a file may not even import, so each of its functions counts once.
        functions = re.findall(r"^\s*def test", collector.path.read_text(), re.MULTILINE)
        self.outcomes |= {f"{name}::{index}": "left out" for index in range(len(functions))}
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.outcomes[self._name(report)] = self._outcome(report)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self.outcomes |= dict.fromkeys(
            filter(self.left_out.match, map(self._name, items)), "left out"
        )
        items[:] = [item for item in items if self._name(item) not in self.outcomes]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = self._name(report)
        if self.outcomes.get(name, "passed") == "passed" or report.failed:
            self.outcomes[name] = self._outcome(report)

    def pytest_unconfigure(self) -> None:
        by_area: dict[str, Counter[str]] = defaultdict(Counter)
        for name, outcome in self.outcomes.items():
            by_area[self.area_of(name)][outcome] += 1
        print(f"\n{'area':38}{''.join(f'{title:>9}' for title in (*OUTCOMES, 'of all', 'of run'))}")
        for area, counts in [*sorted(by_area.items()), ("total", Counter(self.outcomes.values()))]:
            passed, failed, skipped, _ = cells = [counts[title] for title in OUTCOMES]
            wholes = passed + failed + skipped, passed + failed
            rates = [f"{passed / whole:.1%}" if whole else "-" for whole in wholes]
            print(f"{area:38}{''.join(f'{cell:>9}' for cell in (*cells, *rates))}")
