"""Times a 2,000-line C file: compiled, linked and run by stackbook, and compiled by `tcc -c`.

Usage: compile_time.py PATH-TO-STACKBOOK
"""

import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 60
HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
TWENTY_LINES = r"""struct item@ { int key; char name[16]; struct item@ *next; };
static int sum@(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] % 2 == 0 && values[i] > 10)
            total += values[i] * 3;
        else
            total -= values[i] / 2;
    }
    return total;
}
struct item@ *add@(struct item@ *head, const char *name, int *values) {
    struct item@ *item = malloc(sizeof *item);
    if (!item) return NULL;
    strncpy(item->name, name, 15);
    item->key = sum@(values, 4);
    item->next = head;
    printf("%s: %d\n", item->name, item->key);
    return item;
}
"""


def cpu_milliseconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "long.c")
        parts = "".join(TWENTY_LINES.replace("@", str(number)) for number in range(100))
        source.write_text(HEADERS + parts + "int main(void) { return 0; }\n")
        commands = [
            [sys.argv[1], "run", str(source)],
            ["tcc", "-c", str(source), "-o", str(source.with_suffix(".o"))],
        ]
        rounds = [[cpu_milliseconds(command) for command in commands] for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"stackbook {ours:.1f} ms, tcc {theirs:.1f} ms: {ours / theirs:.2f} times as long")


if __name__ == "__main__":
    main()
