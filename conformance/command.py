"""What the runners' command lines have in common."""

from itertools import takewhile

QUIET = ["-q", "--tb=short", "-p", "no:cacheprovider"]
"""Options for pytest that keep its output short, and its cache out of the suite's folder."""


def split_options(words: list[str]) -> tuple[list[str], list[str]]:
    """The words that choose tests, and those from the first option on."""
    chosen = list(takewhile(lambda word: not word.startswith("-"), words))
    return chosen, words[len(chosen) :]
