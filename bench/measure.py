"""What every benchmark needs: where things are, a timed process, and a printed table."""

import resource
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Setup:
    stackbook: Path
    cling: Path
    """The conda environment that holds xeus-cling."""
    scratch: Path
    only: str
    """Workloads and inputs whose names lack this text are left out."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    """Of the processor, so that other work on the machine counts for little."""
    mebibytes: float
    """The most that was resident."""


@dataclass(frozen=True)
class Goal:
    what: str
    measured: str
    must_reach: str
    holds: bool


def at_most(what: str, ratio: float, most: float) -> Goal:
    return Goal(what, f"{ratio:.3g}", f"at most {most}", ratio <= most)


def at_least(what: str, ratio: float, least: float) -> Goal:
    return Goal(what, f"{ratio:.2f}x", f"at least {least}x", ratio >= least)


def run(*command: str | Path) -> tuple[Cost, bytes]:
    """Runs a command that must succeed, and gives its output."""
    # A child of this process would count Python's memory as its own; one of GNU time's does not.
    with tempfile.NamedTemporaryFile("r") as peak:
        before = children_seconds()
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        done = subprocess.run(timed, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr.decode()[-2000:]}")
        return Cost(children_seconds() - before, int(peak.read()) / 1024), done.stdout


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_table(title: str, headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    table = tabulate(rows, headers, tablefmt="github", floatfmt=".2f", numalign="right")
    print(f"\n## {title}\n\n{table}", flush=True)
