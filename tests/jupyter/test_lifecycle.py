"""Interrupts, input, restarts and shutdown, through Jupyter's own client."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from driver.kernel import TIMEOUT, Kernel

ENDLESS = 'puts("started"); for (;;) {}'
ASKS = 'int age; printf("Age? "); scanf("%d", &age); printf("%d next year\\n", age + 1);'


@pytest.mark.parametrize("by_signal", [False, True])
def test_an_interrupt_stops_a_loop_and_loses_no_definitions(
    kernel: Kernel, by_signal: bool
) -> None:
    kernel.run("int twice(int n) { return 2 * n; }")
    request = kernel.client.execute(ENDLESS)
    assert kernel.next_stream(request) == "started\n"
    if by_signal:
        kernel.manager.signal_kernel(signal.SIGINT)
    else:
        kernel.manager.interrupt_kernel()
    assert "Interrupt" in kernel.finish(request).reply["ename"]
    assert kernel.run("twice(21)").result == "42"


def test_a_prompt_shows_before_the_request_for_input(kernel: Kernel) -> None:
    request = kernel.client.execute(ASKS, allow_stdin=True)
    assert kernel.client.get_stdin_msg(timeout=TIMEOUT)["msg_type"] == "input_request"
    assert kernel.next_stream(request) == "Age? "
    kernel.client.input("41")
    assert "42 next year\n" in kernel.finish(request).stdout


def test_an_interrupt_ends_the_wait_for_input(kernel: Kernel) -> None:
    request = kernel.client.execute(ASKS, allow_stdin=True)
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    kernel.manager.interrupt_kernel()
    assert "Interrupt" in kernel.finish(request).reply["ename"]
    assert kernel.run("1 + 1").result == "2"


def test_many_lines_come_in_few_messages(kernel: Kernel) -> None:
    cell = kernel.run('for (int i = 0; i < 5000; i++) printf("%d\\n", i);')
    assert cell.stdout == "".join(f"{i}\n" for i in range(5000))
    assert len(cell.contents("stream")) < 500


def test_a_restart_forgets_everything(kernel: Kernel) -> None:
    kernel.run("int kept = 7;")
    assert kernel.run("kept").result == "7"
    kernel.manager.restart_kernel()
    kernel.client.wait_for_ready(TIMEOUT)
    reply = kernel.run("kept").reply
    assert (reply["status"], reply["execution_count"]) == ("error", 1)


def test_shutdown_ends_the_process_even_during_a_cell(kernel: Kernel) -> None:
    kernel.next_stream(kernel.client.execute(ENDLESS))
    assert kernel.client.shutdown(reply=True, timeout=TIMEOUT)["content"]["status"] == "ok"
    assert kernel.manager.provisioner.process.wait(TIMEOUT) == 0


def test_ipc_sockets_survive_a_killed_kernel() -> None:
    # A socket's path must be short, which pytest's temporary folders are not.
    with (
        tempfile.TemporaryDirectory() as folder,
        Kernel.start("stackbook", Path(folder), transport="ipc", ip=f"{folder}/k") as kernel,
    ):
        kernel.manager.restart_kernel(now=True)
        kernel.client.wait_for_ready(TIMEOUT)
        assert kernel.run("6 * 7").result == "42"


def test_the_kernel_ends_when_its_jupyter_dies() -> None:
    script = (
        "import os; from jupyter_client.manager import start_new_kernel;"
        "kept = start_new_kernel(kernel_name='stackbook'); os._exit(0)"
    )
    # The kernel inherits the pipes, so they close only once it has ended too.
    parent = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=TIMEOUT)
    assert parent.returncode == os.EX_OK, parent.stderr


def test_jupyter_run_takes_a_source_file(tmp_path: Path) -> None:
    (tmp_path / "hello.c").write_text('%set show off\nputs("hello");')
    command = [sys.executable, "-m", "jupyter", "run", "--kernel=stackbook", "hello.c"]
    assert subprocess.check_output(command, cwd=tmp_path, timeout=TIMEOUT) == b"hello\n"
