"""The teacher's commands, held against nbclient, JupyterLab, nbconvert and nbgrader."""

import base64
import contextlib
import csv
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import nbformat
import pytest
from driver import notebooks
from driver.lab import Lab
from driver.paths import PROGRAM, ROOT
from playwright.sync_api import expect

ASSIGNMENT = ROOT / "notebooks" / "assignment"

EVERY_KIND_OF_OUTPUT = [
    "int half(int n) { return n / 2; }  // @show 栈帧 @note n: 参数",
    'printf("one\\ntwo"); fprintf(stderr, "three\\n"); half(84)',
    "%play\n%print half\n%calls",
    "",
    "%%asm\npushq $5",
    "int broken = ;",
    "int main(void) { int a[1] = {0}; return a[1] + *(int *)0; }",
    "%%test right\nassert(half(4) == 2);",
    "%%test wrong\nassert(half(4) == 3);",
]


def stackbook(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=600)


def expect_to_verify(notebook: Path) -> None:
    done = stackbook("verify", notebook)
    assert (done.returncode, done.stdout) == (0, f"{notebook}: verified\n")


def test_exec_gives_what_the_kernel_gives(tmp_path: Path) -> None:
    theirs = notebooks.write(tmp_path / "theirs.ipynb", EVERY_KIND_OF_OUTPUT)
    ours = tmp_path / "ours.ipynb"
    assert stackbook("exec", theirs, "-o", ours).returncode == 1
    notebooks.jupyter("execute", "--inplace", "--allow-errors", theirs)

    written = nbformat.read(ours, as_version=4)
    nbformat.validate(written)
    for own, cell in zip(written.cells, nbformat.read(theirs, as_version=4).cells, strict=True):
        assert own.outputs == notebooks.join_streams(cell.outputs)
        assert own.execution_count == cell.execution_count
    expect_to_verify(theirs)


@pytest.mark.browser
def test_what_jupyterlab_saves_verifies_with_its_typed_input(lab: Lab) -> None:
    asks = 'int n; printf("n? "); scanf("%d", &n); printf("1%%\\r[%d]\\n", n * 2);'
    notebook = lab.write("saved", [asks, "%play", "*(int *)0 = n;"])
    lab.open(notebook)
    lab.run(0)
    lab.output(0).locator(".jp-Stdin-input").fill("21")
    lab.page.keyboard.press("Enter")
    expect(lab.output(0)).to_contain_text("Typed: 21")
    lab.run(1)
    # Twice, so that its execution count is not a fresh run's.
    for count in (3, 4):
        lab.run(2)
        expect(lab.cell(2).locator(".jp-InputPrompt")).to_have_text(f"[{count}]:")
    expect(lab.output(2)).to_contain_text("bad-address")
    lab.command("docmanager:save")
    expect_to_verify(notebook)

    notebook.write_text(notebook.read_text().replace("[42]", "[43]"))
    done = stackbook("verify", notebook)
    assert done.returncode == 1 and "cell 1 " in done.stdout


def unpacked(text: str) -> str:
    """The text, and all that lies in it as base64, compressed or not."""
    for run in re.findall(r"[A-Za-z0-9+/]{200,}={0,2}", text):
        content = base64.b64decode(run)
        with contextlib.suppress(zlib.error):
            content = zlib.decompress(content)
        text += content.decode(errors="replace")
    return text


def test_a_worksheet_has_no_answer_in_any_form(tmp_path: Path) -> None:
    program = """int shift(int *n) { int sum = *n + 30000; return sum; }
    int seed = 1337;
    int main(void) {
        int *block = malloc(4), twice = 2 * seed;
        char word[4] = {'q' + 1, 'u' + 1, 'w' + 1};
        *block = shift(&seed);  // @show
        printf("%d %s", *block, word);
        return block[1];
    }"""
    views = ["%play", "%heap", "%memory", "%registers", "%calls", "%backtrace", "%next", "%finish"]
    views += ["%stack --detail bytes", "%goto finding", "%print *block", "%origin twice"]
    cells = [program, *views, "shift(&seed)", "%%test t\nassert(shift(&seed) == 1);"]
    source = notebooks.write(tmp_path / "source.ipynb", cells)

    def outputs(*flags: str) -> list[str]:
        stackbook("exec", source, "-o", tmp_path / "out.ipynb", *flags)
        done = nbformat.read(tmp_path / "out.ipynb", as_version=4)
        return [unpacked(str(cell.outputs)) for cell in done.cells]

    answers = re.compile(r"\b(31,?337|0x0*7a69|69 7a|2,?674|rvx|out-of-bounds)\b")
    key = outputs()
    assert "2674" in key[1] and len(set(answers.findall(str(key)))) >= 5
    for level in ("values", "all"):
        for cell, output in zip(cells, outputs("--blank", level), strict=True):
            assert not answers.findall(output), cell


def test_a_handout_exports_with_no_inkscape(tmp_path: Path) -> None:
    handout = notebooks.write(tmp_path / "handout.ipynb", EVERY_KIND_OF_OUTPUT[:5])
    stackbook("exec", handout, "-o", handout, "--pdf")
    expect_to_verify(handout)
    template = f"--template-file={ROOT / 'notebooks' / 'handout.tex.j2'}"
    no_inkscape = f"--SVG2PDFPreprocessor.inkscape={tmp_path / 'missing'}"
    notebooks.jupyter("nbconvert", "--to", "html", handout)
    notebooks.jupyter("nbconvert", "--to", "latex", template, no_inkscape, handout)

    assert "栈帧" in (tmp_path / "handout.html").read_text()
    outputs = [output for cell in nbformat.read(handout, 4).cells for output in cell.outputs]
    diagrams = sum("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert diagrams >= 4
    assert (tmp_path / "handout.tex").read_text().count(r"\adjustimage{scale") == diagrams
    assert len(list(tmp_path.glob("handout_files/*.pdf"))) == diagrams


def nbgrader(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], check=True, timeout=600)


def totals(sheet: Path, name: str, total: str) -> dict[str, float]:
    with sheet.open() as file:
        return {Path(row[name]).stem: float(row[total]) for row in csv.DictReader(file)}


def test_nbgrader_gives_the_same_grades(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    shutil.copy(ASSIGNMENT / "nbgrader_config.py", tmp_path)
    Path("source/first").mkdir(parents=True)
    shutil.copy(ASSIGNMENT / "teacher.ipynb", "source/first/work.ipynb")
    nbgrader("generate_assignment", "first")
    released = Path("release/first/work.ipynb")
    for secret in ("SOLUTION", "negq", "HIDDEN", "highest_first"):
        assert secret not in released.read_text()

    Path("handed-in").mkdir()
    shutil.copy(released, "handed-in/untouched.ipynb")
    for sample in (ASSIGNMENT / "submissions").glob("*.ipynb"):
        work = nbformat.read(released, as_version=4)
        gaps = [cell for cell in work.cells if "YOUR CODE HERE" in cell.source]
        for gap, answer in zip(gaps, nbformat.read(sample, as_version=4).cells, strict=True):
            gap.source = answer.source
        nbformat.write(work, Path("handed-in", sample.name))
    for path in Path("handed-in").iterdir():
        Path("submitted", path.stem, "first").mkdir(parents=True)
        shutil.copy(path, Path("submitted", path.stem, "first", "work.ipynb"))

    nbgrader("autograde", "first")
    nbgrader("export", "--to", "theirs.csv")
    stackbook("grade", "--tests", "source/first/work.ipynb", "handed-in", "-o", "ours.csv")
    expected = {"untouched": 0, "correct": 10, "one-too-far": 7, "borrows-rbx": 7}
    assert totals(Path("theirs.csv"), "student_id", "score") == expected
    assert totals(Path("ours.csv"), "submission", "total") == expected
