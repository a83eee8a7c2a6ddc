"""Where the checkout and the program under test are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
PROGRAM = Path(os.environ.get("STACKBOOK", TARGET / "debug" / "stackbook")).resolve()
