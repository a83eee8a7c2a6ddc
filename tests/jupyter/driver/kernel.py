"""A kernel behind Jupyter's own client."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from jupyter_client import BlockingKernelClient, KernelManager

TIMEOUT = 60

Message = dict[str, Any]


@dataclass
class Cell:
    reply: dict[str, Any]
    messages: list[Message]

    def contents(self, msg_type: str) -> list[dict[str, Any]]:
        return [each["content"] for each in self.messages if each["msg_type"] == msg_type]

    @property
    def stdout(self) -> str:
        return "".join(each["text"] for each in self.contents("stream") if each["name"] == "stdout")

    @property
    def result(self) -> str:
        (result,) = self.contents("execute_result")
        return result["data"]["text/plain"]


@dataclass
class Kernel:
    manager: KernelManager
    client: BlockingKernelClient

    @classmethod
    @contextmanager
    def start(cls, name: str, folder: Path, **settings: str) -> Iterator[Self]:
        manager = KernelManager(kernel_name=name, **settings)
        manager.start_kernel(cwd=str(folder))
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(TIMEOUT)
            yield cls(manager, client)
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)

    def run(self, code: str) -> Cell:
        return self.finish(self.client.execute(code, allow_stdin=False))

    def read_until(self, request: str, is_last: Callable[[Message], bool]) -> list[Message]:
        """The iopub messages of one request, up to the first for which `is_last` holds."""
        messages: list[Message] = []
        while not messages or not is_last(messages[-1]):
            message = self.client.get_iopub_msg(timeout=TIMEOUT)
            if message["parent_header"]["msg_id"] == request:
                messages.append(message)
        return messages

    def next_stream(self, request: str) -> str:
        messages = self.read_until(request, lambda message: message["msg_type"] == "stream")
        return messages[-1]["content"]["text"]

    def finish(self, request: str) -> Cell:
        messages = self.read_until(
            request, lambda message: message["content"].get("execution_state") == "idle"
        )
        while True:
            reply = self.client.get_shell_msg(timeout=TIMEOUT)
            if reply["parent_header"]["msg_id"] == request:
                return Cell(reply["content"], messages)
