"""maturin, with one more step for a wheel for Windows.

The kernelspecs find the program from their own folder, at `PREFIX/bin`. On Windows pip puts it
in `Scripts`, and for `--user` not even under the same prefix. So the wheel gets a copy for `bin`.
"""

from __future__ import annotations

import base64
import hashlib
import os
import zipfile
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_editable,
    build_sdist,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    name: str = maturin.build_wheel(wheel_directory, config_settings, metadata_directory)
    if "-win" in name:
        copy_program_to_bin(Path(wheel_directory, name))
    return name


def copy_program_to_bin(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    (program,) = (name for name in files if name.endswith(".data/scripts/stackbook.exe"))
    (record,) = (name for name in files if name.endswith(".dist-info/RECORD"))
    copy = program.replace("/scripts/", "/data/bin/")
    files[copy] = files[program]
    digest = base64.urlsafe_b64encode(hashlib.sha256(files[copy]).digest()).rstrip(b"=").decode()
    files[record] = f"{copy},sha256={digest},{len(files[copy])}\n".encode() + files.pop(record)
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
