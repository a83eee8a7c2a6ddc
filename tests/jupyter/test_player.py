"""The player in real Chromium: live, reopened, untrusted and exported."""

import json
import re
from pathlib import Path

import pytest
from driver import notebooks
from driver.kernel import Kernel
from driver.lab import Lab, picture
from playwright.sync_api import Locator, Page, expect

PROGRAM = r"""#include <stdio.h>
int add(int left, int right) {
    int total = left + right;
    return total;
}
int main(void) {
    puts("</script><b>$1 and $2</b>");
    int sum = add(40, 2);
    printf("sum %d\n", sum);
}
%play"""

FIBONACCI = """int fib(int n) {
    if (n < 2) return n;
    return fib(n - 1) + fib(n - 2);
}
int main(void) { return fib(12) != 144; }"""


def expect_line(player: Locator, text: str) -> None:
    expect(player.locator("#source [aria-current]")).to_contain_text(text)


def expect_it_plays(player: Locator) -> None:
    expect_line(player, "puts(")
    expect(player.locator("#printed .lines")).to_be_empty()
    first = picture(player.locator("#picture"))

    player.get_by_role("button", name="Next").click()
    expect_line(player, "int sum = add(40, 2);")
    expect(player.locator("#printed .lines")).to_have_text("</script><b>$1 and $2</b>")
    player.page.keyboard.press("ArrowRight")
    expect_line(player, "int total = left + right;")
    inside = picture(player.locator("#picture"))
    assert "total" in inside and "total" not in first
    assert inside.splitlines()[0] == first.splitlines()[0], "the picture changed its size"

    player.page.keyboard.press("End")
    expect(player.locator("#printed .lines")).to_contain_text("sum 42")
    player.get_by_role("slider").fill("2")
    expect_line(player, "int total = left + right;")
    assert picture(player.locator("#picture")) == inside

    player.get_by_role("combobox").select_option("by instruction")
    expect(player.locator("#assembly [aria-current]")).to_contain_text("-20(%rbp)")
    player.get_by_role("combobox").select_option("by stage of a call")
    player.get_by_role("button", name="Back").click()
    expect(player.get_by_role("status")).to_contain_text(re.compile("frame|copy"))


@pytest.mark.browser
def test_live_and_then_reopened(lab: Lab) -> None:
    notebook = lab.write("player", [PROGRAM])
    lab.open(notebook)
    lab.run(0)
    expect_it_plays(lab.output(0).locator(".stackbook-player"))
    lab.command("docmanager:save")
    lab.open(notebook)
    expect_it_plays(lab.output(0).locator(".stackbook-player"))


@pytest.mark.browser
def test_an_untrusted_notebook_shows_a_still_picture(lab: Lab) -> None:
    notebook = lab.write("still", ["%set show off\n" + PROGRAM])
    notebooks.execute(notebook)
    lab.open(notebook)
    expect(lab.output(0)).to_contain_text("This is a still picture")
    expect(lab.output(0)).not_to_contain_text("function")
    assert "main" in picture(lab.output(0).locator("img"))


@pytest.mark.browser
def test_two_exported_players_keep_apart(page: Page, tmp_path: Path) -> None:
    notebook = notebooks.write(tmp_path / "export.ipynb", [PROGRAM, "%play add"])
    notebooks.execute(notebook)
    notebooks.jupyter("nbconvert", "--to", "html", notebook)
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.goto(notebook.with_suffix(".html").as_uri())
    first, second = page.locator(".stackbook-player").all()
    expect_it_plays(first)

    expect(second.get_by_role("slider")).to_have_value("0")
    resting = first.get_by_role("slider").input_value()
    second.get_by_role("button", name="Play").click()
    expect(second.get_by_role("button", name="Last")).to_have_attribute("aria-disabled", "true")
    expect(second.get_by_role("button", name="Play")).to_be_visible()
    expect(first.get_by_role("slider")).to_have_value(resting)


def test_500_steps_take_under_a_megabyte(kernel: Kernel) -> None:
    kernel.run(FIBONACCI)
    (player,) = kernel.run("%play --by line --steps 500").contents("display_data")
    assert "--from" in player["data"]["text/plain"]
    assert len(json.dumps(player)) < 1_000_000
