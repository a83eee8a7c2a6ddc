"""Any Jupyter kernel behind bare sockets, so that the client adds little to what is timed."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

from .measure import Setup

KEY = b"benchmark"
PATIENCE_MILLISECONDS = 300_000


def stackbook_command(setup: Setup) -> list[str]:
    return [str(setup.stackbook), "kernel"]


def c_kernel_command() -> list[str]:
    return [sys.executable, "-m", "jupyter_c_kernel"]


def cling_command(setup: Setup) -> list[str]:
    return [str(setup.cling / "bin/xcpp"), "-std=c++17"]


@dataclass(frozen=True)
class Answer:
    seconds: float
    """From the request to `idle`."""
    processor_seconds: float
    outputs: list[dict[str, Any]]

    @property
    def text(self) -> str:
        return "".join(output.get("text", "") for output in self.outputs)

    @property
    def shown(self) -> str:
        return "".join(output.get("data", {}).get("text/plain", "") for output in self.outputs)

    @property
    def has_diagram(self) -> bool:
        return any("image/svg+xml" in output.get("data", {}) for output in self.outputs)


class Kernel:
    def __init__(self, context: zmq.Context[Any], command: list[str], folder: Path) -> None:
        file, ports = write_connection_file(str(folder / "kernel.json"), ip="127.0.0.1", key=KEY)
        self.session = Session(key=KEY)
        self.shell, self.iopub = context.socket(zmq.DEALER), context.socket(zmq.SUB)
        self.iopub.subscribe(b"")
        self.shell.connect(f"tcp://127.0.0.1:{ports['shell_port']}")
        self.iopub.connect(f"tcp://127.0.0.1:{ports['iopub_port']}")
        self.launched = time.perf_counter()
        self.process = subprocess.Popen(
            [*command, "-f", file], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        self.launch_seconds = 0.0

    @classmethod
    @contextmanager
    def start(cls, command: list[str], folder: Path) -> Iterator[Self]:
        context: zmq.Context[Any] = zmq.Context()
        # The usual 100 ms between tries to connect would hide a quick start.
        context.setsockopt(zmq.RECONNECT_IVL, 1)
        context.setsockopt(zmq.RCVTIMEO, PATIENCE_MILLISECONDS)
        kernel = cls(context, command, folder)
        try:
            kernel.ask_for_info()
            kernel.launch_seconds = time.perf_counter() - kernel.launched
            # What is published before the subscription arrives is lost.
            while not kernel.iopub.poll(50):
                kernel.ask_for_info()
            yield kernel
        finally:
            kernel.process.kill()
            kernel.process.wait()
            context.destroy(linger=0)

    def ask_for_info(self) -> None:
        self.session.send(self.shell, "kernel_info_request", {})
        self.shell.recv_multipart()

    def execute(self, code: str) -> Answer:
        unused = {"silent": False, "user_expressions": {}, "allow_stdin": False}
        content = {"code": code, "store_history": True, "stop_on_error": False, **unused}
        return self.request("execute_request", content)

    def request(self, kind: str, content: dict[str, Any]) -> Answer:
        """The request must succeed."""
        request = self.session.msg(kind, content)
        frames, identity = self.session.serialize(request), request["msg_id"].encode()
        published: list[list[bytes]] = []
        used, start = self.processor_seconds(), time.perf_counter()
        self.shell.send_multipart(frames)
        while not published or not is_idle(published[-1]):
            message = self.iopub.recv_multipart()
            if identity in message[-3]:
                published.append(message)
        seconds = time.perf_counter() - start
        reply = self.session.unpack(self.shell.recv_multipart()[-1])
        outputs = [self.session.unpack(message[-1]) for message in published]
        if reply["status"] == "error":
            raise RuntimeError(f"{str(content)[:200]} failed: {str(outputs[2:])[:2000]}")
        return Answer(seconds, self.processor_seconds() - used, outputs)

    def processor_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def forget_peak(self) -> None:
        """Makes `VmHWM` count from now."""
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")

    def mebibytes(self, field: str = "VmRSS") -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024


def is_idle(message: list[bytes]) -> bool:
    return len(message[-1]) < 40 and b'"idle"' in message[-1]
