"""Holds another host's build of Stackbook against this one's, byte for byte.

    compare.py THIS_PROGRAM [RUNNER...] OTHER_PROGRAM

Both do the same jobs, each in its own copy of the course and the test programs. Then every file in
the copies must be the same, with each job's status, output and messages among them.
"""

import difflib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM_FOLDERS = [
    *("asm", "c/correct", "c/course", "c/features", "c/workloads", "hosts", "libc"),
    *("lookalikes", "mistakes", "mistakes32"),
]
# Commands do arithmetic of their own, as does the CS107 machine.
QUESTIONS = [
    "double zero = 0, huge = 1 / zero, odd = zero / zero;"
    " float small = 1e-45; long double x = odd;",
    *(
        f"%print {expression}"
        for expression in (
            *("zero / zero", "huge - huge", "huge * zero", "odd + -odd", "-odd * odd", "x"),
            *("(float)odd", "(int)odd", "(long)huge", "(unsigned)-huge", "small / 2"),
        )
    ),
    "%%cs107\nR1 = ItoF 0\nR2 = R1 / R1\nR3 = FtoI R2\nR4 = R2 * R2\n%registers",
]


def cells_of(source: Path) -> Iterator[str]:
    """Each cell is a whole program. One process for many is far quicker under an emulator."""
    text = source.read_text()
    if source.suffix == ".c":
        size = "#define N 24\n" if source.parent.name == "workloads" else ""
        typed = source.with_suffix(".in")
        stdin = json.dumps(typed.read_text() if typed.exists() else "")
        for target in ("x86-64", "i386"):
            yield f"%%c --target {target} --stdin {stdin}\n{size}{text}"
    elif source.suffix in (".s", ".asm"):
        is_32_bit = "32" in source.parent.name + source.name
        yield f"%%asm --target {'i386' if is_32_bit else 'x86-64'}\n{text}"
    elif source.suffix == ".cs107":
        yield f"%%cs107\n{text}"


def write_notebook(path: Path, cells: list[str]) -> None:
    empty = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    listed = [empty | {"source": source} for source in cells]
    notebook = {"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook))


def prepare(folder: Path) -> list[str]:
    """Fills the folder, and gives the jobs to do in it."""
    shutil.copytree(ROOT / "notebooks", folder / "course")
    write_notebook(folder / "questions.ipynb", QUESTIONS)
    notebooks = ["questions.ipynb"]
    for name in PROGRAM_FOLDERS:
        shutil.copytree(ROOT / "tests" / name, folder / name)
        programs = [cell for it in sorted((folder / name).iterdir()) for cell in cells_of(it)]
        cells = [cell for program in programs for cell in ("%reset", program)]
        write_notebook(folder / name / "all.ipynb", cells)
        notebooks.append(f"{name}/all.ipynb")
    course = [f"course/{it.name}" for it in sorted((folder / "course").glob("*.ipynb"))]
    return [
        *(f"exec {it} -o {it}.out" for it in notebooks),
        *(f"exec {it} -o {it}.out --pdf" for it in course),
        *(f"figures {it} -o figures --format png" for it in course),
        # `grade` starts copies of itself, which QEMU cannot follow.
        "exec course/assignment/teacher.ipynb -o teacher.out",
        "run mistakes/alloca_overrun.c --svg run.svg --report run.json",
        "run asm/nasm32_functions.asm",
        "layout c/course/records.c --json",
    ]


def do(program: list[str], job: str, folder: Path) -> None:
    command = [*program, *job.split()]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    # The paths of the figures are printed as the host writes them.
    printed = done.stdout.replace(b"figures\\", b"figures/")
    record = b"status %d\n%s%s" % (done.returncode, printed, done.stderr)
    (folder / f"{job.replace('/', ' ')}.log").write_bytes(record)
    if done.returncode not in range(100):
        sys.exit(f"{' '.join(command)}: {record.decode(errors='replace')}")


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def main() -> None:
    scratch = Path(tempfile.mkdtemp(prefix="stackbook-hosts-"))
    programs = {
        "this": [os.path.realpath(sys.argv[1])],
        "other": [*sys.argv[2:-1], os.path.realpath(sys.argv[-1])],
    }
    work = [(programs[it], job, scratch / it) for it in programs for job in prepare(scratch / it)]
    given = contents(scratch / "this")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda arguments: do(*arguments), work))
    this, other = contents(scratch / "this"), contents(scratch / "other")
    made = sorted((this.keys() | other.keys()) - given.keys())
    differing = [name for name in made if this.get(name) != other.get(name)]
    for name in differing:
        print(f"{name} differs")
        if not name.endswith(".png"):
            lines = (it.get(name, b"").decode(errors="replace").split("\n") for it in (this, other))
            for line in list(difflib.unified_diff(*lines, n=0))[2:22]:
                print(f"    {line[:150].rstrip()}")
    print(f"{len(made) - len(differing)} of {len(made)} files are the same")
    if differing:
        sys.exit(f"Both sets are in {scratch}")
    shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
