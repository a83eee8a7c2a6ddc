"""The workloads on Stackbook, the CPU, QEMU, Memcheck and Unicorn, all built as by gcc -O0."""

from pathlib import Path
from statistics import geometric_mean

import unicorn

from .measure import ROOT, Goal, Setup, at_least, print_table, run

WORKLOADS = sorted((ROOT / "tests/c/workloads").glob("*.c"))
UNICORN = Path(__file__).with_name("on_unicorn")
TARGETS = {"x86-64": ("-m64", "qemu-x86_64"), "i386": ("-m32", "qemu-i386")}
ROUNDS = 3

Times = dict[str, float]


def build_unicorn_host(setup: Setup) -> Path:
    """Hooks written in Python would be unfair to Unicorn, so these are C."""
    package, host = Path(unicorn.__file__).parent, setup.scratch / "unicorn-host"
    library = package / "lib/libunicorn.so.2"
    paths = [f"-I{package / 'include'}", f"-Wl,-rpath,{library.parent}"]
    run("gcc", "-O2", UNICORN / "host.c", library, *paths, "-o", host)
    return host


def measure(setup: Setup, source: Path, target: str, unicorn_host: Path) -> Times:
    width, qemu = TARGETS[target]
    native, bare = setup.scratch / "native", setup.scratch / "bare"
    gcc: list[str | Path] = ["gcc", "-O0", "-fno-pie", "-no-pie", width, source]
    # Memcheck needs the symbols of the dynamic linker, which Debian strips from the 32-bit one.
    run(*gcc, *(["-static"] if target == "i386" else []), "-o", native)
    run(*gcc, UNICORN / "guest.c", "-nostdlib", "-static", "-fno-stack-protector", "-o", bare)
    commands: dict[str, list[str | Path]] = {
        "CPU": [native],
        "Stackbook": [setup.stackbook, "run", "--target", target, source],
        "QEMU": [qemu, native],
        "Memcheck": ["valgrind", "--quiet", "--vgdb=no", native],
        "Unicorn": [unicorn_host, bare, "plain"],
        "with hooks": [unicorn_host, bare, "hooks"],
    }
    _, expected = run(native)
    times = {}
    for name, command in commands.items():
        is_slow = command[0] == unicorn_host
        rounds = [run(*command) for _ in range(1 if is_slow else ROUNDS)]
        assert all(output == expected for _, output in rounds), (name, source, rounds)
        times[name] = min(cost.seconds for cost, _ in rounds)
    return times


def beside_peers(setup: Setup) -> list[Goal]:
    host, goals = build_unicorn_host(setup), []
    sources = [source for source in WORKLOADS if setup.only in source.stem]
    for target in TARGETS:
        runs = [measure(setup, source, target, host) for source in sources]
        rows = [[source.stem, *it.values()] for source, it in zip(sources, runs, strict=True)]
        slowdowns = [geometric_mean(it[name] / it["CPU"] for it in runs) for name in runs[0]]
        title = f"Long runs on {target}, processor seconds"
        print_table(title, ["Workload", *runs[0]], [*rows, ["mean slowdown", *slowdowns]])
        memcheck = [it["Memcheck"] / it["Stackbook"] for it in runs]
        hooks = [it["with hooks"] / it["Stackbook"] for it in runs]
        goals += [
            at_least(f"Speed against Memcheck, {target}", geometric_mean(memcheck), 1),
            at_least("The same, on the worst workload", min(memcheck), 0.6),
            at_least(f"Against Unicorn with hooks, {target}", geometric_mean(hooks), 10),
        ]
    return goals
