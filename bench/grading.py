"""Times `stackbook grade` on a class, and `jupyter execute` on a sample of the same notebooks."""

import csv
import json
import os
import random
import sys
import time
from pathlib import Path

from .measure import ROOT, Goal, Setup, at_most, print_table, run

SUBMISSIONS = 1000
SAMPLE = 20
ASSIGNMENT = ROOT / "notebooks" / "assignment"
TEACHER = ASSIGNMENT / "teacher.ipynb"
TOTALS = {"correct": "10", "one-too-far": "7", "borrows-rbx": "7"}


def write_class(folder: Path, size: int) -> list[Path]:
    """Each submission is the whole assignment, tests included, with one sample's answers."""
    folder.mkdir()
    paths = []
    for number in range(size):
        name = list(TOTALS)[number % len(TOTALS)]
        answers = json.loads((ASSIGNMENT / "submissions" / f"{name}.ipynb").read_text())["cells"]
        notebook = json.loads(TEACHER.read_text())
        gaps = [cell for cell in notebook["cells"] if "BEGIN SOLUTION" in "".join(cell["source"])]
        for gap, answer in zip(gaps, answers, strict=True):
            gap["source"] = "".join(answer["source"]) + f"\n/* submission {number} */"
        paths.append(folder / f"{name}.{number}.ipynb")
        paths[-1].write_text(json.dumps(notebook))
    return paths


def timed(*command: str | Path) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    start = time.perf_counter()
    cost, _ = run(*command)
    return time.perf_counter() - start, cost.seconds


def check_grades(sheet: Path, size: int) -> None:
    with sheet.open() as file:
        rows = list(csv.DictReader(file))
    if len(rows) != size or any(r["total"] != TOTALS[r["submission"].split(".")[0]] for r in rows):
        sys.exit("the grades are wrong")


def beside_jupyter(setup: Setup) -> list[Goal]:
    run(setup.stackbook, "install", "--prefix", setup.scratch)
    os.environ["JUPYTER_PATH"] = str(setup.scratch / "share" / "jupyter")
    folder, sheet = setup.scratch / "class", setup.scratch / "grades.csv"
    paths = write_class(folder, SUBMISSIONS)
    ours = timed(setup.stackbook, "grade", "--tests", TEACHER, folder, "-o", sheet)
    check_grades(sheet, SUBMISSIONS)
    # One command for all, so that Python starts only once.
    sample = random.Random(0).sample(paths, SAMPLE)
    sampled = timed(sys.executable, "-m", "jupyter", "execute", "--allow-errors", *sample)
    theirs = [seconds * SUBMISSIONS / SAMPLE for seconds in sampled]
    print_table(
        f"Grading {SUBMISSIONS} submissions, seconds",
        ["Command", "Clock", "Processor"],
        [["stackbook grade", *ours], [f"jupyter execute, scaled from {SAMPLE}", *theirs]],
    )
    return [at_most("Grading time, of jupyter execute's", ours[0] / theirs[0], 0.1)]
