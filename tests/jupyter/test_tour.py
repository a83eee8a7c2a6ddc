"""The tour runs under `jupyter execute`, and gives the same outputs every time."""

import shutil
from pathlib import Path

from driver import notebooks
from driver.paths import ROOT


def test_the_tour_runs_twice_with_identical_outputs(tmp_path: Path) -> None:
    runs = []
    for name in ("first", "second"):
        folder = shutil.copytree(ROOT / "notebooks", tmp_path / name)
        runs.append(notebooks.execute(folder / "tour.ipynb"))
    assert runs[0] == runs[1]
    assert any("image/svg+xml" in output.get("data", {}) for cell in runs[0] for output in cell)
