"""The ways to install, each into a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import pytest
from driver.kernel import Kernel
from driver.paths import ROOT, TARGET

pytestmark = pytest.mark.packaging


def run(*command: str | Path, folder: Path) -> str:
    # One target folder for all, so that the libraries are compiled once.
    environment = os.environ | {"CARGO_TARGET_DIR": str(TARGET)}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def check_install(requirement: str, folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """The environment is not activated, and Jupyter runs from another."""
    prefix = folder / "environment"
    venv.create(prefix, with_pip=True)
    run(prefix / "bin" / "pip", "install", "--quiet", requirement, folder=folder)
    monkeypatch.setenv("JUPYTER_PATH", str(prefix / "share" / "jupyter"))
    for name, code in [("stackbook", "int five = 5;"), ("stackbook-asm", "pushq $5")]:
        with Kernel.start(name, folder) as kernel:
            resources = Path(kernel.manager.kernel_spec.resource_dir)
            assert resources.is_relative_to(prefix)
            assert (resources / "logo-64x64.png").exists()
            (diagram,) = kernel.run(code).contents("display_data")
            assert "<svg" in diagram["data"]["image/svg+xml"]


def test_a_wheel(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    run(sys.executable, "-m", "maturin", "build", "--release", "--out", tmp_path, folder=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    check_install(str(wheel), tmp_path, monkeypatch)


def test_a_git_url(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    # A repository of the files as they are now, committed or not.
    repository = tmp_path / "repository"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, repository / name)
    run("git", "init", "--quiet", folder=repository)
    run("git", "add", ".", folder=repository)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    run("git", *identity, "commit", "--quiet", "--message=Snapshot", folder=repository)
    check_install(f"git+{repository.as_uri()}", tmp_path, monkeypatch)


def test_the_source_distribution_holds_the_kernelspecs(tmp_path: Path) -> None:
    run(sys.executable, "-m", "maturin", "sdist", "--out", tmp_path, folder=ROOT)
    (sdist,) = tmp_path.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        specs = [Path(name) for name in archive.getnames() if name.endswith("/kernel.json")]
    assert sorted(spec.parent.name for spec in specs) == ["stackbook", "stackbook-asm"]
