"""Times `stackbook grade` on a class, and `jupyter execute` on a sample of the same notebooks."""

import argparse
import csv
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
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


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: Sequence[str | Path]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    clock, processor = time.perf_counter(), processor_seconds()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - clock, processor_seconds() - processor


def check_grades(sheet: Path, size: int) -> None:
    with sheet.open() as file:
        rows = list(csv.DictReader(file))
    if len(rows) != size or any(r["total"] != TOTALS[r["submission"].split(".")[0]] for r in rows):
        sys.exit("the grades are wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stackbook", type=Path, default=ROOT / "target/release/stackbook")
    parser.add_argument("--submissions", type=int, default=1000)
    parser.add_argument("--sample", type=int, default=20)
    options = parser.parse_args()
    program, size = options.stackbook.resolve(), options.submissions

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run([program, "install", "--prefix", folder], check=True, capture_output=True)
        os.environ["JUPYTER_PATH"] = str(folder / "share" / "jupyter")
        paths = write_class(folder / "class", size)
        sheet = folder / "grades.csv"
        ours = timed([program, "grade", "--tests", TEACHER, folder / "class", "-o", sheet])
        check_grades(sheet, size)
        # One command for all, so that Python starts only once.
        sample = random.Random(0).sample(paths, options.sample)
        sampled = timed([sys.executable, "-m", "jupyter", "execute", "--allow-errors", *sample])

    theirs = [seconds * size / len(sample) for seconds in sampled]
    print(f"{size} submissions, {os.cpu_count()} cores; jupyter execute scaled from {len(sample)}")
    for kind, own, other in zip(("clock", "processor"), ours, theirs, strict=True):
        print(f"{kind}: grade {own:.1f} s, jupyter execute {other:.0f} s, 1/{other / own:.0f}")


if __name__ == "__main__":
    main()
