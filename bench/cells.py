"""A 30-line cell, the launch and idle memory in three kernels; and the 500th cell in ours."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .kernel import Answer, Kernel, c_kernel_command, cling_command, stackbook_command
from .measure import Goal, Setup, at_most, print_table

PROGRAM = Path(__file__).with_name("cell.c").read_text()
LAUNCHES = 10
CELLS_A_LAUNCH = 20
COMPARED_CELLS = 25

Cell = Callable[[int], str]


def program(number: int) -> str:
    """Each has names of its own, so that no kernel can reuse an earlier one's work."""
    return re.sub(r"\b(node|push|sum(?=\())\b", rf"\g<1>{number}", PROGRAM)


def program_for_cling(number: int) -> str:
    """Cling runs no `main`, and takes several functions at once only inside a namespace."""
    headers, _, code = program(number).partition("\n\n")
    return f"{headers}\nnamespace cell{number} {{ {code} int status = main() + fflush(stdout); }}"


NOTEBOOKS: dict[str, Cell] = {
    "programs": program,
    "statements": lambda n: f'int v{n} = {n};\nv{n} *= 2;\nprintf("%d\\n", v{n});',
    "definitions and calls": lambda n: f"int f{n}(int x) {{ return x + {n}; }}\nf{n}(1)",
    "one cell, run again": lambda n: f"int f(int x) {{ return x + {n}; }}\nint v = f(1);",
    "instructions": lambda n: f"%%asm\npushq ${n}\npopq %rax",
}


@dataclass(frozen=True)
class Figures:
    cell: float
    launch: float
    idle_mebibytes: float


class Trial:
    """One kernel's figures, gathered a launch at a time."""

    def __init__(self, command: list[str], cell: Cell, draws: bool = False) -> None:
        self.command, self.cell, self.draws = command, cell, draws
        self.answers: list[Answer] = []
        self.launches: list[float] = []
        self.sizes: list[float] = []

    def launch(self, setup: Setup) -> None:
        with Kernel.start(self.command, setup.scratch) as kernel:
            self.launches.append(kernel.launch_seconds)
            self.sizes.append(kernel.mebibytes())
            self.answers += [kernel.execute(self.cell(n)) for n in range(CELLS_A_LAUNCH)]

    def figures(self) -> Figures:
        answers = self.answers
        right = sum("sum 30" in it.text and it.has_diagram == self.draws for it in answers)
        # On a busy machine, jupyter-c-kernel now and then loses a program's output.
        assert right == len(answers) if self.draws else right > len(answers) / 2, answers[-1]
        seconds = median(answer.seconds for answer in answers)
        return Figures(1000 * seconds, 1000 * median(self.launches), median(self.sizes))


def beside_peers(setup: Setup) -> list[Goal]:
    trials = [
        Trial(stackbook_command(setup), program, draws=True),
        Trial(c_kernel_command(), program),
        Trial(cling_command(setup), program_for_cling),
    ]
    # They take turns, so that a slow spell of the machine falls on all alike.
    for trial in trials * LAUNCHES:
        trial.launch(setup)
    ours, c_kernel, cling = (trial.figures() for trial in trials)
    kernels = {"Stackbook": ours, "jupyter-c-kernel": c_kernel, "xeus-cling": cling}
    print_table(
        "Cells",
        ["Kernel", "30-line cell, ms", "Launch to first reply, ms", "Idle, MiB"],
        [[name, it.cell, it.launch, it.idle_mebibytes] for name, it in kernels.items()],
    )
    idle = ours.idle_mebibytes
    return [
        at_most("A cell's time, of xeus-cling's", ours.cell / cling.cell, 0.5),
        at_most("A cell's time, of jupyter-c-kernel's", ours.cell / c_kernel.cell, 0.1),
        at_most("Launch time, of jupyter-c-kernel's", ours.launch / c_kernel.launch, 0.1),
        Goal("Idle memory", f"{idle:.1f} MiB", "under 20 MiB", idle < 20),
    ]


def long_notebooks(setup: Setup) -> list[Goal]:
    rows, ratios = [], []
    for name, cell in NOTEBOOKS.items():
        if setup.only not in name:
            continue
        with Kernel.start(stackbook_command(setup), setup.scratch) as kernel:
            times = [1000 * kernel.execute(cell(n)).processor_seconds for n in range(500)]
            early, late = median(times[:COMPARED_CELLS]), median(times[-COMPARED_CELLS:])
            rows.append([name, times[0], early, late, late / early, kernel.mebibytes()])
            ratios.append(late / early)
    headers = ["Cells of", "First", "First 25", "Last 25", "Ratio", "MiB at the end"]
    print_table("500 cells, processor ms a cell", headers, rows)
    return [at_most("The last of 500 cells, of the first", max(ratios), 1.5)]
