"""Every command and subcommand, on inputs of a usual size and of ten times that."""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from .cells import NOTEBOOKS
from .inputs import INPUTS, Input
from .kernel import Answer, Kernel, stackbook_command
from .measure import Cost, Goal, Setup, print_table, run

SCALES = (1, 10)
# Sorting, and caches that the larger job overflows, take a little more than ten times.
MOST_GROWTH = 20
# Below these, a ratio says more of the clock and the allocator than of the job.
NOTICEABLE = Cost(seconds=0.02, mebibytes=16)
LEAST = Cost(seconds=0.001, mebibytes=1)

# In an order in which each has something to do.
COMMANDS = """stack; memory; heap; registers; calls; disasm; disasm work; layout work; symbols;
sections; link; backtrace; print total; x/8gx &total; stack --detail bytes; stack --pdf on; play;
play --from MIDDLE; goto MIDDLE; goto end; origin total; step --back; next --back; stepi --back;
goto start; next; goto 0; break work; continue; up; down; frame 1; frame 0; finish;
continue --back; step; next 2; stepi; nexti; delete; watch total; continue 2; watch total --back;
help; reset"""

Costs = dict[str, Cost]
"""Memory is the most that was resident during a job, beyond what an idle process holds."""


def through_kernel(setup: Setup, source: Input, scale: int) -> Costs:
    cell, costs = source.cell(scale), {}
    commands = [f"%{command.strip()}" for command in COMMANDS.split(";")]
    if source.suffix != "c":
        commands.remove("%layout work")
    with Kernel.start(stackbook_command(setup), setup.scratch) as kernel:
        idle = kernel.mebibytes()

        def note(job: str, answer: Answer) -> str:
            costs[job] = Cost(answer.processor_seconds, kernel.mebibytes("VmHWM") - idle)
            kernel.forget_peak()
            return answer.shown

        shown = note("the cell", kernel.execute(cell))
        steps = re.findall(r"step [\d,]+ of ([\d,]+)", shown)[0].replace(",", "")
        content = {"code": cell, "cursor_pos": cell.rindex("work") + 4, "detail_level": 0}
        for kind in ["complete_request", "inspect_request", "is_complete_request"]:
            note(kind, kernel.request(kind, content))
        for command in commands:
            note(command, kernel.execute(command.replace("MIDDLE", str(int(steps) // 2))))
    return costs


def subcommand(setup: Setup, *arguments: str | Path) -> Cost:
    idle, _ = run(setup.stackbook, "--version")
    cost, _ = run(setup.stackbook, *arguments)
    return Cost(cost.seconds, cost.mebibytes - idle.mebibytes)


def through_command_line(setup: Setup, source: Input, scale: int) -> Costs:
    file = setup.scratch / f"input.{source.suffix}"
    file.write_text(source.text(scale))
    commands: dict[str, list[str | Path]] = {
        "run --report": ["run", "--report", file.with_suffix(".json")],
        "run --svg": ["run", "--svg", file.with_suffix(".svg")],
    }
    if source.suffix == "c":
        commands |= {"layout": ["layout"], "layout --json": ["layout", "--json"]}
    flags = source.options.split()
    return {name: subcommand(setup, *it, file, *flags) for name, it in commands.items()}


def program_costs(setup: Setup, source: Input, scale: int) -> Costs:
    return through_kernel(setup, source, scale) | through_command_line(setup, source, scale)


def notebook_costs(setup: Setup, scale: int) -> Costs:
    kinds = list(NOTEBOOKS.values())
    empty: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    cells = [{**empty, "source": kinds[n % len(kinds)](n)} for n in range(30 * scale)]
    file, figures = setup.scratch / "long.ipynb", setup.scratch / f"figures{scale}"
    document = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}
    file.write_text(json.dumps(document))
    costs = {"exec": subcommand(setup, "exec", file, "-o", file)}
    costs["verify"] = subcommand(setup, "verify", file)
    for kind in ["svg", "pdf", "png"]:
        cost = subcommand(setup, "figures", file, "-o", figures, "--format", kind)
        costs[f"figures --format {kind}"] = cost
    return costs


def subjects(setup: Setup) -> Iterable[tuple[str, Callable[[int], Costs]]]:
    programs = [(source.name, partial(program_costs, setup, source)) for source in INPUTS]
    every = [*programs, ("notebook", partial(notebook_costs, setup))]
    return [(name, costs_at) for name, costs_at in every if setup.only in name]


def ratios(usual: Cost, tenfold: Cost) -> tuple[float, float]:
    """Of time and of memory."""
    time = tenfold.seconds / max(usual.seconds, LEAST.seconds)
    return time, tenfold.mebibytes / max(usual.mebibytes, LEAST.mebibytes)


def too_steep(small: Costs, large: Costs) -> list[str]:
    jobs = []
    for job, tenfold in large.items():
        time, memory = ratios(small[job], tenfold)
        if time > MOST_GROWTH and tenfold.seconds >= NOTICEABLE.seconds:
            jobs.append(f"{job}, {time:.0f}x the time")
        if memory > MOST_GROWTH and tenfold.mebibytes >= NOTICEABLE.mebibytes:
            jobs.append(f"{job}, {memory:.0f}x the memory")
    return jobs


def measure(costs_at: Callable[[int], Costs]) -> tuple[Costs, Costs]:
    """What misses is measured once more, and each job's lesser cost counts."""
    small, large = map(costs_at, SCALES)
    if too_steep(small, large):
        for job, again in costs_at(SCALES[1]).items():
            first = large[job]
            large[job] = Cost(
                min(first.seconds, again.seconds), min(first.mebibytes, again.mebibytes)
            )
    return small, large


def growth(setup: Setup) -> list[Goal]:
    """Prints each input's own cost, and whatever else takes long enough to notice."""
    count, misses = 0, []
    for name, costs_at in subjects(setup):
        small, large = measure(costs_at)
        rows: list[list[str | float]] = []
        for job, tenfold in large.items():
            usual, (time, memory) = small[job], ratios(small[job], tenfold)
            if not rows or tenfold.seconds >= NOTICEABLE.seconds:
                times = [1000 * usual.seconds, 1000 * tenfold.seconds, time]
                rows.append([job, *times, usual.mebibytes, tenfold.mebibytes, memory])
        headers = ["Job", "ms", "ms at 10x", "Ratio", "Peak MiB", "at 10x", "Ratio"]
        print_table(f"Growth: {name}", headers, rows)
        count += len(small)
        misses += [f"{name}: {job}" for job in too_steep(small, large)]
    print(*(f"Too steep: {job}" for job in misses), sep="\n")
    what = f"Jobs that take over {MOST_GROWTH}x the time or memory at ten times the size"
    return [Goal(what, f"{len(misses)} of {count}", "none", not misses)]
