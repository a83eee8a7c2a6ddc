"""A JupyterLab server on the loopback interface, and its page in a browser."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from playwright.sync_api import Locator, Page, expect

from driver import notebooks

expect.set_options(timeout=60_000)

OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
]


@dataclass
class LabServer:
    folder: Path
    url: str
    token: str

    @classmethod
    @contextmanager
    def start(cls, folder: Path) -> Iterator[Self]:
        token = secrets.token_hex()
        command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", *OFFLINE]
        command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        with (folder / "server.log").open("w") as log:
            environment = os.environ | {"JUPYTER_TOKEN": token}
            server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            yield cls(folder, wait_for_url(server), token)
        finally:
            server.terminate()
            server.wait(60)


def wait_for_url(server: subprocess.Popen[bytes]) -> str:
    record = Path(os.environ["JUPYTER_RUNTIME_DIR"]) / f"jpserver-{server.pid}.json"
    deadline = time.monotonic() + 120
    while not (record.exists() and record.stat().st_size):
        assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.1)
    return json.loads(record.read_text())["url"]


@dataclass
class Lab:
    server: LabServer
    page: Page

    def write(self, name: str, cells: list[str]) -> Path:
        return notebooks.write(self.server.folder / f"{name}.ipynb", cells)

    def open(self, notebook: Path) -> None:
        """Opens the notebook in a workspace of its own, and waits for its kernel."""
        workspace = f"lab/workspaces/{secrets.token_hex(4)}"
        self.page.goto(
            f"{self.server.url}{workspace}/tree/{notebook.name}?token={self.server.token}"
        )
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("(Stackbook) | Idle")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name: str) -> None:
        self.page.evaluate("name => window.jupyterapp.commands.execute(name)", name)

    def cell(self, index: int) -> Locator:
        return self.page.locator(".jp-Notebook .jp-CodeCell").nth(index)

    def output(self, index: int) -> Locator:
        return self.cell(index).locator(".jp-OutputArea")

    def run(self, index: int) -> None:
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")


def picture(image: Locator) -> str:
    """The SVG that an `img` shows, once the browser has drawn it."""
    expect(image).to_be_visible()
    return image.evaluate(
        "async image => { await image.decode(); return (await fetch(image.src)).text(); }"
    )
