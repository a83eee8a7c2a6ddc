"""A 2,000-line C file: compiled, linked and run by Stackbook, and compiled by `tcc -c`."""

import subprocess
from pathlib import Path
from statistics import median

from .inputs import HEADERS, TWENTY_LINES, repeated
from .measure import Goal, Setup, at_most, children_seconds, print_table

ROUNDS = 60


def milliseconds(*command: str | Path) -> float:
    before = children_seconds()
    subprocess.run(command, check=True)
    return 1000 * (children_seconds() - before)


def beside_tcc(setup: Setup) -> list[Goal]:
    source = setup.scratch / "long.c"
    source.write_text(HEADERS + repeated(TWENTY_LINES, 100) + "int main(void) { return 0; }\n")
    tcc: list[str | Path] = ["tcc", "-c", source, "-o", source.with_suffix(".o")]
    rounds = [
        (milliseconds(setup.stackbook, "run", source), milliseconds(*tcc)) for _ in range(ROUNDS)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    headers = ["Stackbook", "tcc -c", "Ratio"]
    print_table("Compiling 2,000 lines, processor ms", headers, [[ours, theirs, ours / theirs]])
    return [at_most("Compiling 2,000 lines, of tcc's time", ours / theirs, 3)]
