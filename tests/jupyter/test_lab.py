"""Diagrams in real JupyterLab."""

import pytest
from driver import notebooks
from driver.lab import Lab, picture
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

PROGRAM = """#include <stdio.h>
int add(int left, int right) { int total = left + right; return total; }
int main(void) { printf("sum %d\\n", add(40, 2)); }"""


def expect_the_diagram(lab: Lab) -> None:
    expect(lab.output(0)).to_contain_text("sum 42")
    svg = picture(lab.output(0).locator("img"))
    for label in ("main", "add", "total", "return address"):
        assert label in svg


def test_a_live_cell_shows_its_diagram(lab: Lab) -> None:
    lab.open(lab.write("live", [PROGRAM]))
    lab.run(0)
    expect_the_diagram(lab)


def test_an_untrusted_notebook_shows_its_diagram(lab: Lab) -> None:
    notebook = lab.write("untrusted", [PROGRAM])
    notebooks.execute(notebook)
    lab.open(notebook)
    expect(lab.page.get_by_title("Notebook not trusted")).to_be_visible()
    expect_the_diagram(lab)


def test_a_program_reads_what_is_typed(lab: Lab) -> None:
    lab.open(lab.write("typed", ['int n; printf("n? "); scanf("%d", &n); printf("[%d]", n * 2);']))
    lab.run(0)
    expect(lab.output(0)).to_contain_text("n?")
    lab.output(0).locator(".jp-Stdin-input").fill("21")
    lab.page.keyboard.press("Enter")
    expect(lab.output(0)).to_contain_text("[42]")


def test_run_all_stops_at_an_error(lab: Lab) -> None:
    lab.open(lab.write("stops", ["int broken = ;", *['puts("ran");'] * 20]))
    lab.command("notebook:run-all-cells")
    expect(lab.output(0)).to_contain_text("error")
    expect(lab.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(lab.page.locator(".jp-OutputArea", has_text="ran")).to_have_count(0)
    expect(lab.page.locator(".jp-InputPrompt", has_text="[1]")).to_have_count(1)
