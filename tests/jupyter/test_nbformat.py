"""What the command line reads and writes, held against the real nbformat."""

import json
import subprocess
from pathlib import Path

import nbformat
import pytest
from driver import notebooks
from driver.paths import PROGRAM
from nbformat import v3, v4

CELLS = [
    r'printf("a\rb\r\n\n\v\f\x1c\x1f\x7f\xc2\x85\u2028\u2029栈\xff%c", 0); perror("e"); 6 * 7',
    "int twice(int n) { return 2 * n; }\r\nint main(void) { return twice(0); }\n%play\n%backtrace",
    "%%c --pdf on\nint a[2], i = 2; a[i] = 0;",
    "%%test doubles\nassert(twice(2) == 4);",
    "",
    "int broken = ;",
]
NUMBERS = [n / 7e3 for n in range(1, 200)]


def stackbook(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, timeout=120)


def write_varied(path: Path, minor: int) -> nbformat.NotebookNode:
    notebook = nbformat.read(notebooks.write(path, CELLS), as_version=4)
    notebook.metadata.update(numbers=NUMBERS, 栈={"": None})
    stale = v4.new_output("display_data", {"application/x+json": ["a", {"b": 1}]})
    notebook.cells[0].outputs = [stale]
    notebook.cells[0].metadata.execution = {"iopub.status.busy": "2020-01-01T00:00:00Z"}
    notebook.cells[-1].metadata.tags = ["raises-exception"]
    notebook.cells += [v4.new_raw_cell("raw"), v4.new_markdown_cell("# 栈\n![](attachment:a.png)")]
    if minor >= 1:
        notebook.cells[-1].attachments = {"a.png": {"image/png": "AAAA"}}
    notebook.nbformat_minor = minor
    for cell in notebook.cells if minor < 5 else []:
        del cell["id"]
    nbformat.validate(notebook)
    nbformat.write(notebook, path)
    return notebook


def read_as_jupyter_saved_it(path: Path) -> nbformat.NotebookNode:
    """Valid as it stands, and saving it again would change no byte."""
    text = path.read_bytes().decode()
    assert not list(nbformat.validator.iter_validate(json.loads(text)))
    notebook = nbformat.reads(text, as_version=nbformat.NO_CONVERT)
    assert (nbformat.writes(notebook) + "\n").split("\n") == text.split("\n")
    return notebook


@pytest.mark.parametrize(
    ("minor", "flags"), [*((minor, []) for minor in range(6)), (5, ["--blank", "all"])]
)
def test_exec_changes_only_what_a_run_changes(tmp_path: Path, minor: int, flags: list[str]) -> None:
    path = tmp_path / "varied.ipynb"
    before = write_varied(path, minor)
    done = stackbook("exec", path, "-o", path, *flags)
    assert done.returncode == 0, done.stderr
    after = read_as_jupyter_saved_it(path)
    assert after.metadata.pop("language_info").name == "c"
    del before.cells[0].metadata["execution"]
    for cell in before.cells + after.cells:
        cell.pop("outputs", None)
        cell.pop("execution_count", None)
    assert after == before


def test_exec_writes_the_metadata_that_jupyter_does(tmp_path: Path) -> None:
    path = notebooks.write(tmp_path / "theirs.ipynb", ["pushq $5"], kernel="stackbook-asm")
    assert stackbook("exec", path, "-o", tmp_path / "ours.ipynb").returncode == 0
    notebooks.execute(path)
    ours = read_as_jupyter_saved_it(tmp_path / "ours.ipynb")
    assert ours.metadata == nbformat.read(path, as_version=4).metadata


def test_a_renamed_kernel_is_known_by_its_language(tmp_path: Path) -> None:
    notebook = v4.new_notebook(cells=[v4.new_code_cell("pushq $5")])
    notebook.metadata.kernelspec = {"name": "course", "display_name": "Course", "language": "asm"}
    nbformat.write(notebook, path := tmp_path / "renamed.ipynb")
    assert stackbook("exec", path, "-o", path).returncode == 0


def test_feedback_is_a_notebook_as_jupyter_saves_it(tmp_path: Path) -> None:
    tests = notebooks.write(tmp_path / "tests.ipynb", [CELLS[1], CELLS[3]])
    (handed_in := tmp_path / "handed_in").mkdir()
    (handed_in / "good.c").write_bytes(b"\f\nint twice(int n) { return n + n; }\r\n")
    notebooks.write(handed_in / "bad.ipynb", ["int twice(int n) { return n; }", CELLS[-1]])
    outputs = ["-o", tmp_path / "grades.csv", "--feedback", tmp_path / "feedback"]
    assert stackbook("grade", "--tests", tests, handed_in, *outputs).returncode == 0
    feedback = [read_as_jupyter_saved_it(path) for path in (tmp_path / "feedback").iterdir()]
    assert [each.metadata.kernelspec.display_name for each in feedback] == ["C (Stackbook)"] * 2


def test_version_3_is_refused_with_the_way_out(tmp_path: Path) -> None:
    old = v3.new_notebook(worksheets=[v3.new_worksheet(cells=[v3.new_code_cell("1")])])
    nbformat.write(old, path := tmp_path / "old.ipynb")
    refused = stackbook("exec", path, "-o", path)
    assert refused.returncode == 125
    assert "nbformat 3" in refused.stderr and "nbconvert --to notebook" in refused.stderr
