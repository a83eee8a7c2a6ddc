"""Counts the C programs in tests/mistakes that Stackbook, gcc's sanitizers and Memcheck report.

Stackbook must name the right kind and line first. A peer is credited with any report at all, even
of a crash. The programs in tests/lookalikes are correct, so a report there is a false alarm.

Usage: mistakes_caught.py PATH-TO-STACKBOOK
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
MEMCHECK = ["valgrind", "-q", "--leak-check=full", "--show-leak-kinds=definite,indirect"]
CORRECT = "false alarms"


def complaints(*command: str | Path) -> str:
    environment = os.environ | {"ASAN_OPTIONS": "detect_stack_use_after_return=1:symbolize=0"}
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, check=False
    )
    return done.stderr.decode(errors="replace")


def build(source: Path, binary: Path, *flags: str) -> Path:
    subprocess.run(["gcc", "-O0", "-g", "-w", *flags, source, "-o", binary], check=True)
    return binary


def verdicts(stackbook: str, source: Path, scratch: Path) -> tuple[str, list[bool]]:
    """The program's kind, and who reports it."""
    marked = [
        (mark[1], number)
        for number, line in enumerate(source.read_text().splitlines(), 1)
        if (mark := re.search(r"finding: ([a-z-]+)", line))
    ]
    complaints(stackbook, "run", source, "--report", scratch / "report.json")
    findings = json.loads((scratch / "report.json").read_text())["findings"]
    found = [(finding["kind"], finding["line"]) for finding in findings]
    ours = found[:1] == marked if marked else bool(found)

    sanitized = complaints(build(source, scratch / "sanitized", *SANITIZERS))
    sanitizers = bool(re.search("Sanitizer|runtime error", sanitized))
    checked = complaints(*MEMCHECK, build(source, scratch / "plain"))
    memcheck = bool(re.search(r"^==\d+==", checked, re.MULTILINE))
    return marked[0][0] if marked else CORRECT, [ours, sanitizers, memcheck, sanitizers or memcheck]


def main() -> None:
    rows: dict[str, list[list[bool]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for source in [*TESTS.glob("mistakes/*.c"), *TESTS.glob("lookalikes/*.c")]:
            kind, reports = verdicts(sys.argv[1], source, Path(scratch))
            rows[kind].append(reports)
    correct = rows.pop(CORRECT)
    table = [(f"`{kind}`", rows[kind]) for kind in sorted(rows)]
    table.append(("All mistakes", [reports for kind in rows.values() for reports in kind]))
    table.append(("Correct programs", correct))
    print("| | Programs | Stackbook | ASan and UBSan | Memcheck | Either peer |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, programs in table:
        counts = " | ".join(str(sum(column)) for column in zip(*programs, strict=True))
        print(f"| {name} | {len(programs)} | {counts} |")


if __name__ == "__main__":
    main()
