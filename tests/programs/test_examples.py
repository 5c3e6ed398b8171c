"""The programs in examples/, and the Python in the manual."""

import importlib.util
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import run_python

ROOT = Path(__file__).parents[2]
# That page shows failures, which tests/faults/test_debugging.py compares.
PAGES = [page for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if page.stem != "debugging"]
BLOCKS = {
    f"{page.stem}-{number}": block
    for page in sorted(PAGES)
    for number, block in enumerate(
        re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)
    )
}


def numbers_from(example, *arguments):
    output = run_python("-m", "clpy", ROOT / "examples" / example, *arguments).stdout
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", output)]


def test_the_demo_gives_one_answer():
    numpy_km, _, clpy_km, *_ = numbers_from("demo.py")
    assert abs(numpy_km - clpy_km) <= 0.2


def test_patterns_are_drawn(tmp_path):
    numbers_from("patterns.py", "--steps=200", "--output", tmp_path / "a picture.png")
    with Image.open(tmp_path / "a picture.png") as picture:
        assert picture.size == (640, 240)
        assert len(np.unique(picture)) > 8


def test_every_cell_is_found():
    found, drawn, area = numbers_from("count_cells.py")
    assert found == drawn > 100
    assert 300 < area < 600


def test_the_stars_keep_their_energy():
    before, after = numbers_from("galaxies.py")
    assert before < 0 and abs(after - before) < 1e-3


@pytest.mark.parametrize("name", BLOCKS)
def test_the_manual_runs_as_written(name, tmp_path):
    for library in ("dask", "pyopencl", "sklearn"):
        if library in BLOCKS[name] and not importlib.util.find_spec(library):
            pytest.skip(f"needs {library}, of the extra `interop`")
    if "np.from_dlpack" in BLOCKS[name]:
        pytest.importorskip("numpy", minversion="2.3")
    (tmp_path / "example.py").write_text(BLOCKS[name], "utf-8")
    outcome = run_python("-m", "clpy", "example.py", cwd=tmp_path, check=False)
    assert outcome.returncode == 0, outcome.stderr
