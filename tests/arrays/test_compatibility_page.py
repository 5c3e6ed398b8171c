"""docs/compatibility.md tells the truth about which names exist."""

import re
from pathlib import Path

import clpy as cp

PAGE = (Path(__file__).parents[2] / "docs/compatibility.md").read_text()


def listed(heading, column):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    cells = [line.split("|")[column + 1] for line in section.splitlines() if line.startswith("|")]
    return set(re.findall(r"`(\S+)`", " ".join(cells)))


def exists(name):
    return hasattr(cp.ndarray, name[1:]) if name.startswith(".") else hasattr(cp, name)


def test_the_names_that_exist_do():
    assert {name for name in listed("Names that exist", 1) if not exists(name)} == set()


def test_the_names_that_do_not_exist_do_not():
    absent = listed("Names that do not exist", 0)
    assert absent and set(filter(exists, absent)) == set()


def test_every_public_name_is_listed():
    public = {name for name in vars(cp) if not name.startswith("_")}
    public |= {f".{name}" for name in dir(cp.ndarray) if not name.startswith("_")}
    assert public - listed("Names that exist", 1) == set()
