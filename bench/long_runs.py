"""The workloads on Stackbook, the CPU, QEMU, Memcheck and Unicorn, all built as by gcc -O0."""

import json
from pathlib import Path
from statistics import geometric_mean

import unicorn

from .measure import ROOT, Goal, Setup, at_least, print_table, run

WORKLOADS = sorted((ROOT / "tests/c/workloads").glob("*.c"))
UNICORN = Path(__file__).with_name("on_unicorn")
TARGETS = {"x86-64": ("-m64", "qemu-x86_64"), "i386": ("-m32", "qemu-i386")}
ROUNDS = 3
# Unicorn would take many minutes, so it runs about a twentieth of each workload. It has no libc
# under it, and so sits out those that live in libc.
SHORTENED = {"fib": 29, "matmul": 90, "sieve": 500_000, "sort": 30_000, "tree": 15}

Times = dict[str, float]


def build_unicorn_host(setup: Setup) -> Path:
    """Hooks written in Python would be unfair to Unicorn, so these are C."""
    package, host = Path(unicorn.__file__).parent, setup.scratch / "unicorn-host"
    library = package / "lib/libunicorn.so.2"
    paths = [f"-I{package / 'include'}", f"-Wl,-rpath,{library.parent}"]
    run("gcc", "-O2", UNICORN / "host.c", library, *paths, "-o", host)
    return host


def gcc(source: Path, target: str, *flags: str | Path) -> None:
    run("gcc", "-O0", "-fno-pie", "-no-pie", TARGETS[target][0], source, *flags)


def whole_runs(setup: Setup, source: Path, target: str) -> Times:
    native = setup.scratch / "native"
    gcc(source, target, "-o", native)
    commands: dict[str, list[str | Path]] = {
        "CPU": [native],
        "Stackbook": [setup.stackbook, "run", "--target", target, source],
        "QEMU": [TARGETS[target][1], native],
        "Memcheck": ["valgrind", "--quiet", "--vgdb=no", native],
    }
    _, expected = run(native)
    times = {}
    for name, command in commands.items():
        rounds = [run(*command) for _ in range(ROUNDS)]
        assert all(output == expected for _, output in rounds), (name, source, rounds)
        times[name] = min(cost.seconds for cost, _ in rounds)
    return times


def steps_and_output(setup: Setup, source: Path, target: str, *flags: str) -> tuple[int, bytes]:
    report = setup.scratch / "report.json"
    _, output = run(setup.stackbook, "run", "--target", target, source, "--report", report, *flags)
    return json.loads(report.read_text())["steps"], output


def on_unicorn(setup: Setup, source: Path, target: str, host: Path) -> Times:
    """Scaled up to the whole workload by the count of instructions."""
    size, bare = f"-DN={SHORTENED[source.stem]}", setup.scratch / "bare"
    freestanding = ["-nostdlib", "-static", "-fno-stack-protector"]
    gcc(source, target, size, UNICORN / "guest.c", *freestanding, "-o", bare)
    steps, expected = steps_and_output(setup, source, target, size)
    all_steps, _ = steps_and_output(setup, source, target)
    times = {}
    for name, mode in {"Unicorn": "plain", "with hooks": "hooks"}.items():
        cost, output = run(host, bare, mode)
        assert output == expected, (name, source, output)
        times[name] = cost.seconds * all_steps / steps
    return times


def print_times(title: str, runs: dict[str, Times]) -> None:
    peers = list(next(iter(runs.values())))
    rows = [[name, *times.values()] for name, times in runs.items()]
    slowdowns = [geometric_mean(it[peer] / it["CPU"] for it in runs.values()) for peer in peers]
    print_table(title, ["Workload", *peers], [*rows, ["mean slowdown", *slowdowns]])


def beside_peers(setup: Setup) -> list[Goal]:
    host, goals = build_unicorn_host(setup), []
    sources = [source for source in WORKLOADS if setup.only in source.stem]
    for target in TARGETS:
        runs = {it.stem: whole_runs(setup, it, target) for it in sources}
        print_times(f"Long runs on {target}, processor seconds", runs)
        memcheck = [it["Memcheck"] / it["Stackbook"] for it in runs.values()]
        goals += [
            at_least(f"Speed against Memcheck, {target}", geometric_mean(memcheck), 1),
            at_least("The same, on the worst workload", min(memcheck), 0.6),
        ]
        bare = {
            it.stem: runs[it.stem] | on_unicorn(setup, it, target, host)
            for it in sources
            if it.stem in SHORTENED
        }
        if bare:
            print_times(f"Those that Unicorn can run, on {target}", bare)
            hooks = geometric_mean(it["with hooks"] / it["Stackbook"] for it in bare.values())
            goals.append(at_least(f"Against Unicorn with hooks, {target}", hooks, 10))
    return goals
