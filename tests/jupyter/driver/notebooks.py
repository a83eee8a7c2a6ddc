"""Notebooks made from cells, and run by Jupyter's own tools."""

import subprocess
import sys
from pathlib import Path

import nbformat


def write(path: Path, cells: list[str], kernel: str = "stackbook") -> Path:
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    notebook.metadata.kernelspec = {"name": kernel, "display_name": kernel}
    nbformat.write(notebook, path)
    return path


def jupyter(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "jupyter", *arguments], check=True, timeout=600)


def execute(path: Path) -> list[list[nbformat.NotebookNode]]:
    """Runs the notebook in place. Gives each cell's outputs, with neighbouring streams joined."""
    jupyter("execute", "--inplace", path)
    cells = nbformat.read(path, as_version=4).cells
    return [join_streams(cell.outputs) for cell in cells if cell.cell_type == "code"]


def join_streams(outputs: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    joined: list[nbformat.NotebookNode] = []
    for output in outputs:
        if output.output_type == "stream" and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
