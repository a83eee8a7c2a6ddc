"""Mixed cells with interrupts, restarts and two clients. SOAK_CELLS says how many."""

import os
import subprocess
from statistics import median

from driver.kernel import TIMEOUT, Kernel

CELLS = int(os.environ.get("SOAK_CELLS", "200"))
RESTARTS = (CELLS // 20, CELLS // 10)

# Each prints its own number, which stands where `N` does.
KINDS = [
    'int twice(int n) { return 2 * n; }\nprintf("%d\\n", twice(N) / 2);',
    '#include <stdio.h>\nint main(void) { printf("%d\\n", N); }',
    'char *p = malloc(99); free(p); printf("%d\\n", N);\n%heap',
    'printf("%d\\n", N); *(int *)0 = 1;',
    '%%asm\n.data\nt: .asciz "N"\n.text\nmain: push %rbp\nlea t(%rip), %rdi\n'
    "call puts\npop %rbp\nret",
    '%%c --target i386\nprintf("%d\\n", N);\n%step --back',
    '%%c --target cs107\nprintf("%d\\n", N);',
    'const char *text = "N"; int number(void) {\nreturn atoi(text); // @show\n}\n'
    'int (*pointer)(void) = number; printf("%d\\n", pointer());',
    '%%asm\n.data\nlabel: .asciz "N"\n.text\nlea label(%rip), %rdi\ncall puts',
    'char large[1 << 20]; sprintf(large + N, "%d", N); puts(large + N);',
    'int *local; { int n = N; local = &n; printf("%d\\n", *local); }',
]


def connect(first: Kernel) -> Kernel:
    # A session's name is its sockets' identity, so each client needs its own.
    session = first.manager.session
    client = first.manager.client(session=type(session)(key=session.key))
    client.start_channels()
    client.wait_for_ready(TIMEOUT)
    return Kernel(first.manager, client)


def resident_mib(kernel: Kernel) -> float:
    command = ["ps", "-o", "rss=", "-p", str(kernel.manager.provisioner.pid)]
    return int(subprocess.check_output(command)) / 1024


def test_no_output_is_lost_and_memory_levels_off(kernel: Kernel) -> None:
    clients = [connect(kernel), connect(kernel)]
    kernel.client.stop_channels()
    sizes = []
    for number in range(CELLS):
        if number in RESTARTS:
            kernel.manager.restart_kernel()
            for each in clients:
                each.client.wait_for_ready(TIMEOUT)
        sender, watcher = clients[number % 2], clients[1 - number % 2]
        if number % 50 == 25:
            request = sender.client.execute(f'puts("{number}"); for (;;) {{}}')
            assert watcher.next_stream(request) == f"{number}\n"
            kernel.manager.interrupt_kernel()
            cell = sender.finish(request)
            assert cell.reply["ename"] == "KeyboardInterrupt"
        else:
            request = sender.client.execute(KINDS[number % len(KINDS)].replace("N", str(number)))
            cell = sender.finish(request)
            assert watcher.next_stream(request) == f"{number}\n", cell.reply
        assert cell.stdout == f"{number}\n"
        if (number + 1) % (CELLS // 10) == 0:
            sizes.append(resident_mib(kernel))
    for each in clients:
        each.client.stop_channels()
    print("MiB after each tenth:", [round(size, 1) for size in sizes])
    # Samples differ by a few MiB, as the allocator gives memory back. In a short soak the live
    # processes and the history of cells are still filling.
    assert median(sizes[5:]) - median(sizes[:5]) < (4 if CELLS >= 5000 else 16)


def test_an_interrupt_stops_the_compiler(kernel: Kernel) -> None:
    kernel.run("int kept = 42;")
    request = kernel.client.execute("void f(int a) {" + "a = a + 1;" * 600_000 + "}")
    kernel.read_until(request, lambda message: message["msg_type"] == "execute_input")
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).reply["ename"] == "KeyboardInterrupt"
    assert kernel.run("kept").result == "42"
