"""Runs the benchmarks, and ends with the table of goals. It fails if one is missed."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import cells, compile_time, grading, growth, long_runs
from .measure import ROOT, Goal, Setup, print_table

PARTS: dict[str, Callable[[Setup], list[Goal]]] = {
    "cells": cells.beside_peers,
    "notebooks": cells.long_notebooks,
    "runs": long_runs.beside_peers,
    "compile": compile_time.beside_tcc,
    "grading": grading.beside_jupyter,
    "growth": growth.growth,
}


def main() -> bool:
    parser = argparse.ArgumentParser("python -m bench", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="all, unless given")
    parser.add_argument("--only", default="", help="the workloads or inputs with this in the name")
    parser.add_argument("--stackbook", type=Path, default=ROOT / "target/release/stackbook")
    parser.add_argument("--cling", type=Path, default=ROOT / ".venv/cling")
    given = parser.parse_args()
    processor = Path("/proc/cpuinfo").read_text().partition("model name")[2].splitlines()[0]
    print(
        f"{os.cpu_count()} cores of {processor.partition(': ')[2]}, load {os.getloadavg()[0]:.1f}"
    )
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(given.stackbook.resolve(), given.cling.resolve(), Path(scratch), given.only)
        goals = [goal for part in given.part or PARTS for goal in PARTS[part](setup)]
    rows = [[it.what, it.measured, it.must_reach, "yes" if it.holds else "NO"] for it in goals]
    print_table("Goals", ["What", "Measured", "Must reach", "Holds"], rows)
    return all(goal.holds for goal in goals)


sys.exit(not main())
