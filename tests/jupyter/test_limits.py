"""What a program prints or holds does no harm to the page, in real JupyterLab."""

import pytest
from driver.lab import Lab, picture
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

# The browser's own record of each stretch for which the page could not answer.
WATCH_FOR_STALLS = """() => {
    window.stalls = [0];
    const note = list => stalls.push(...list.getEntries().map(task => task.duration));
    new PerformanceObserver(note).observe({type: "longtask"});
}"""

ODD = "<img src=x onerror=window.leaked=1></script><script>window.leaked=1</script> $x^2$ $$y$$"

FORMATS = {"lines": r"line %d\n", "one-line": "%d", "empty-lines": r"\n", "progress": r"\r%d"}


@pytest.mark.parametrize("shape", FORMATS)
def test_an_endless_printf_leaves_the_page_usable(lab: Lab, shape: str) -> None:
    endless = f'for (int i = 0;; i++) printf("{FORMATS[shape]}", i);'
    lab.open(lab.write(shape, [endless, "6 * 7"]))
    lab.page.evaluate(WATCH_FOR_STALLS)
    lab.run(0)
    expect(lab.output(0).locator(".jp-RenderedText").first).to_be_attached()
    lab.page.wait_for_timeout(3000)
    lab.command("notebook:interrupt-kernel")
    expect(lab.cell(0).locator(".jp-InputPrompt")).to_have_text("[1]:")
    lab.command("notebook:move-cursor-down")
    lab.command("notebook:run-cell")
    expect(lab.output(1)).to_contain_text("42")
    longest = lab.page.evaluate("Math.max(...stalls)")
    print(f"longest stall: {longest:.0f} ms")
    assert longest < 20_000


def test_markup_and_dollars_stay_text(lab: Lab) -> None:
    program = f"""#include <stdio.h>
void f(char *text) {{ puts(text); }} // @show {ODD}
int main(void) {{ int $a$ = 1; f("{ODD}"); }}"""
    lab.open(lab.write("odd", [program, "%play --from 0\n%calls\n%disasm f\n%backtrace"]))
    lab.run(0)
    expect(lab.output(0)).to_contain_text(ODD)
    assert "$x^2$" in picture(lab.output(0).locator("img").first)
    lab.run(1)
    lab.output(1).get_by_role("slider").press("End")
    expect(lab.output(1)).to_contain_text(ODD)
    # MathJax loads when it first finds a formula.
    lab.page.wait_for_load_state("networkidle")
    expect(lab.page.locator("mjx-container, img[src=x]")).to_have_count(0)
    assert lab.page.evaluate("window.leaked") is None
