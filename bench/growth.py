"""Every command and subcommand, on inputs of a usual size and of ten times that."""

import json
from collections.abc import Iterable

from .cells import NOTEBOOKS
from .inputs import INPUTS, Input
from .kernel import Kernel, stackbook_command
from .measure import Cost, Goal, Setup, print_table, run

SCALES = (1, 10)
# Sorting, and caches that the larger job overflows, take a little more than ten times.
MOST_GROWTH = 20
NOTICEABLE_SECONDS = 0.02

# In an order in which each has something to do.
COMMANDS = """stack; memory; heap; registers; calls; disasm; disasm work; layout work; symbols;
sections; link; backtrace; print total; x/8gx &total; stack --detail bytes; stack --pdf on; play;
goto end; origin total; step --back; next --back; stepi --back; goto start; break work; continue;
step; next; stepi; nexti; frame 1; finish; continue --back; delete; watch total; continue 2; help"""

Costs = dict[str, Cost]


def through_kernel(setup: Setup, source: Input, scale: int) -> Costs:
    cell = source.cell(scale)
    commands = [f"%{command.strip()}" for command in COMMANDS.split(";")]
    if source.suffix != "c":
        commands.remove("%layout work")
    costs = {}
    with Kernel.start(stackbook_command(setup), setup.scratch) as kernel:
        for name, code in {"the cell": cell, **{it: it for it in commands}}.items():
            costs[name] = Cost(kernel.execute(code).processor_seconds, kernel.mebibytes("VmHWM"))
        for kind in ["complete_request", "inspect_request", "is_complete_request"]:
            content = {"code": cell, "cursor_pos": cell.rindex("work") + 4, "detail_level": 0}
            seconds = kernel.request(kind, content).processor_seconds
            costs[kind] = Cost(seconds, kernel.mebibytes("VmHWM"))
    return costs


def through_command_line(setup: Setup, source: Input, scale: int) -> Costs:
    file = setup.scratch / f"input.{source.suffix}"
    file.write_text(source.text(scale))
    commands = {"run": ["run"], "run --svg": ["run", "--svg", str(file.with_suffix(".svg"))]}
    if source.suffix == "c":
        commands["layout"] = ["layout"]
    flags = source.options.split()
    return {name: run(setup.stackbook, *it, file, *flags)[0] for name, it in commands.items()}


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
    costs = {"exec": run(setup.stackbook, "exec", file, "-o", file)[0]}
    costs["verify"] = run(setup.stackbook, "verify", file)[0]
    for kind in ["svg", "pdf", "png"]:
        cost, _ = run(setup.stackbook, "figures", file, "-o", figures, "--format", kind)
        costs[f"figures --format {kind}"] = cost
    return costs


def measure(setup: Setup) -> Iterable[tuple[str, list[Costs]]]:
    for source in INPUTS:
        if setup.only in source.name:
            both = [
                through_kernel(setup, source, scale) | through_command_line(setup, source, scale)
                for scale in SCALES
            ]
            yield source.name, both
    if setup.only in "notebook":
        yield "notebook", [notebook_costs(setup, scale) for scale in SCALES]


def growth(setup: Setup) -> list[Goal]:
    """Prints each input's own cost, and whatever else takes long enough to notice."""
    count, too_steep = 0, []
    for name, (small, large) in measure(setup):
        rows = []
        for index, job in enumerate(small):
            usual, tenfold = small[job], large[job]
            ratio = tenfold.seconds / usual.seconds
            if index == 0 or tenfold.seconds >= NOTICEABLE_SECONDS:
                times = [1000 * usual.seconds, 1000 * tenfold.seconds, ratio]
                rows.append([job, *times, usual.mebibytes, tenfold.mebibytes])
                if max(ratio, tenfold.mebibytes / usual.mebibytes) > MOST_GROWTH:
                    too_steep.append(f"{name}: {job}")
        count += len(small)
        headers = ["Job", "ms", "ms at 10x", "Ratio", "Peak MiB", "at 10x"]
        print_table(f"Growth: {name}", headers, rows)
    print(*(f"Too steep: {job}" for job in too_steep), sep="\n")
    what = f"Jobs that cost over {MOST_GROWTH}x at ten times the size"
    return [Goal(what, f"{len(too_steep)} of {count}", "none", not too_steep)]
