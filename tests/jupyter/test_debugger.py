"""JupyterLab's debugger in real Chromium."""

import re
from xml.etree import ElementTree

import pytest
from driver.lab import Lab, picture
from playwright.sync_api import Locator, expect

pytestmark = pytest.mark.browser

DEFINITIONS = """struct point { int x, y; };
int area(struct point *corner) {
    int product = corner->x * corner->y;
    return product;
}"""

PROGRAM = """struct point corner = {6, 7};
puts("before");
int result = area(&corner);
printf("area %d\\n", result);"""

ASSEMBLY = """%%asm
movq $1234, %rbx
pushq %rbx
popq %rcx"""

MARKUP = r"""char text[] = "<img src=x id=leak>", *more = "</script>$a$&lt;\033[1m\1\xff";
puts("<i id=leak>");"""

MARKUP_IN_A_NAME = """%%asm
call "<b id=leak>&$a$"
"<b id=leak>&$a$":
nop
ret"""


def start_debugging(lab: Lab, name: str, cells: list[str]) -> None:
    lab.open(lab.write(name, cells))
    lab.page.get_by_title("Enable Debugger").click()
    expect(lab.page.locator(".jp-DebuggerVariables")).to_be_visible()


def set_breakpoint(lab: Lab, cell: int, line: int) -> None:
    gutter = lab.cell(cell).locator(".cm-breakpoint-gutter").first.bounding_box()
    text = lab.cell(cell).locator(".cm-line").nth(line - 1).bounding_box()
    lab.page.mouse.click(gutter["x"] + gutter["width"] / 2, text["y"] + text["height"] / 2)
    expect(lab.page.locator(".jp-DebuggerBreakpoint")).to_have_count(1)


def expect_paused_at(lab: Lab, cell: int, text: str) -> None:
    expect(lab.cell(cell).locator(".jp-DebuggerEditor-highlight")).to_contain_text(text)


def variable(lab: Lab, name: str) -> Locator:
    label = lab.page.locator(".jp-DebuggerVariables-name").get_by_text(name, exact=True)
    return label.locator("xpath=..")


def render_diagram(lab: Lab) -> Locator:
    variable(lab, "stack diagram").hover()
    variable(lab, "stack diagram").get_by_title("Render variable").click()
    return lab.page.locator(".jp-VariableRendererPanel img")


def drawn_words(diagram: Locator) -> str:
    return "".join(ElementTree.fromstring(picture(diagram)).itertext())


def test_a_breakpoint_steps_across_cells_and_variables(lab: Lab) -> None:
    start_debugging(lab, "debug", [DEFINITIONS, PROGRAM])
    lab.run(0)
    set_breakpoint(lab, 1, 3)
    lab.run(1)
    expect_paused_at(lab, 1, "area(&corner)")
    expect(lab.output(1)).to_have_text("before")

    lab.command("debugger:stepIn")
    expect_paused_at(lab, 0, "int product")
    expect(lab.page.locator(".jp-DebuggerCallstackFrame")).to_have_count(2)
    lab.command("debugger:next")
    expect_paused_at(lab, 0, "return product")
    expect(variable(lab, "product")).to_contain_text("42")
    variable(lab, "corner").click()
    expect(variable(lab, "y")).to_contain_text("7")

    diagram = render_diagram(lab)
    assert "product" in picture(diagram)
    lab.command("debugger:next")
    expect(diagram).to_have_attribute("alt", re.compile("area, line 5"))

    lab.command("debugger:continue")
    expect(lab.output(1)).to_contain_text("area 42")
    expect(variable(lab, "result")).to_contain_text("42")


def test_assembly_shows_its_registers(lab: Lab) -> None:
    start_debugging(lab, "registers", [ASSEMBLY])
    set_breakpoint(lab, 0, 3)
    lab.run(0)
    expect_paused_at(lab, 0, "pushq")
    expect(variable(lab, "rbx")).to_contain_text("1234")
    lab.page.get_by_title("Disable Debugger").click()
    expect(lab.output(0).locator("img")).to_be_visible()


def test_markup_in_strings_stays_text(lab: Lab) -> None:
    start_debugging(lab, "strings", [MARKUP])
    set_breakpoint(lab, 0, 2)
    lab.run(0)
    expect(variable(lab, "text")).to_contain_text('"<img src=x id=leak>"')
    expect(variable(lab, "more")).to_contain_text("</script>$a$&lt;\\")
    assert variable(lab, "more").inner_text().replace("\n", "").isprintable()
    words = drawn_words(render_diagram(lab))
    assert "<i id=leak>" in words and r"\x1b" in words
    expect(lab.page.locator("#leak, mjx-container")).to_have_count(0)


def test_markup_in_names_stays_text(lab: Lab) -> None:
    start_debugging(lab, "names", [MARKUP_IN_A_NAME])
    set_breakpoint(lab, 0, 4)
    lab.run(0)
    expect(lab.page.locator(".jp-DebuggerCallstackFrame").first).to_contain_text("<b id=leak>&$a$")
    assert "<b id=leak>&$a$" in drawn_words(render_diagram(lab))
    expect(lab.page.locator("#leak, mjx-container")).to_have_count(0)
