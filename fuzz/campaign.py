"""Runs a fuzzer's cases in a child process, so that a crash or a hang is a finding too."""

import argparse
import multiprocessing
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import NamedTuple

from .shrinking import plain, shrink


class Fault(NamedTuple):
    """What went wrong. Shrinking keeps the `kind` the same."""

    kind: str
    detail: str = ""


Outcomes = list[Fault | None]


@dataclass(frozen=True)
class Fuzzer:
    """How to make cases and judge them."""

    noun: str
    generate: Callable[[int], str]
    """The text of a seed's case, with the marks of `shrinking.optional`."""
    check: Callable[[Sequence[str]], Outcomes]
    """Judges several cases at once. It runs in the child process."""
    reproducer: Callable[[str], str]
    """A Python script that shows a case's fault."""
    batch: int
    patience: float
    """The seconds after which a batch counts as hanging."""


def _serve(check: Callable[[Sequence[str]], Outcomes], parent: Connection) -> None:
    for cases in iter(parent.recv, None):
        parent.send(check(cases))


class _Child:
    """A process that checks cases, and is replaced when one kills or stalls it."""

    def __init__(self, fuzzer: Fuzzer) -> None:
        self.fuzzer = fuzzer
        self.start()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, other_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(self.fuzzer.check, other_end))
        self.process.start()
        other_end.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def check(self, cases: Sequence[str]) -> Outcomes:
        self.pipe.send(cases)
        is_late = not self.pipe.poll(self.fuzzer.patience)
        try:
            if not is_late:
                return self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
        fault = Fault("hang") if is_late else Fault("crash", f"status {self.process.exitcode}")
        self.stop()
        self.start()
        if len(cases) == 1:
            return [fault]
        half = len(cases) // 2
        outcomes = self.check(cases[:half]) + self.check(cases[half:])
        if any(outcomes):
            return outcomes
        return [Fault(f"{fault.kind} of the batch that starts here", fault.detail), *outcomes[1:]]


def findings(fuzzer: Fuzzer, seeds: range, shrink_seconds: float = 60) -> Iterator[str]:
    """A reproducer for each seed whose case fails. Its first lines name the fault."""
    child = _Child(fuzzer)

    def report(seed: int, case: str, fault: Fault) -> str:
        def still_fails(text: str) -> bool:
            nonlocal fault
            found = child.check([text])[0]
            if found is None or found.kind != fault.kind:
                return False
            fault = found
            return True

        script = fuzzer.reproducer(shrink(case, still_fails, shrink_seconds))
        heading = f"Seed {seed}: {fault.kind}\n{fault.detail}".strip()
        return "".join(f"# {line}\n" for line in heading.splitlines()) + script

    try:
        for start in range(0, len(seeds), fuzzer.batch):
            batch = seeds[start : start + fuzzer.batch]
            cases = [fuzzer.generate(seed) for seed in batch]
            outcomes = child.check([plain(case) for case in cases])
            for seed, case, fault in zip(batch, cases, outcomes, strict=True):
                if fault:
                    yield report(seed, case, fault)
            print(f"\r{start + len(batch)} of {len(seeds)} {fuzzer.noun}", end="", file=sys.stderr)
    finally:
        child.stop()
        print(file=sys.stderr)


def main(fuzzer: Fuzzer, description: str | None) -> None:
    """The command. Its status is 1 if any case fails."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--count", type=int, default=100, help="how many seeds to try")
    parser.add_argument(
        "--shrink", type=float, default=60, metavar="SECONDS", help="time to shrink each finding"
    )
    parser.add_argument("--show", action="store_true", help="print the cases, and run nothing")
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    if options.show:
        print(*(fuzzer.reproducer(plain(fuzzer.generate(seed))) for seed in seeds), sep="\n")
        return
    failures = 0
    for finding in findings(fuzzer, seeds, options.shrink):
        failures += 1
        print(f"\n{finding}", flush=True)
    print(f"# {failures} of {len(seeds)} {fuzzer.noun} failed")
    sys.exit(1 if failures else 0)
