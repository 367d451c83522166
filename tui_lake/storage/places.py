"""Where results go, and what they are called."""

import os
import re
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from platformdirs import user_state_path

SAVED_TABLES = Path("saved_tables")
SWEEP_PLAN = "sweep.json"
MAX_PLAN_BYTES = 2**28


def state_folder() -> Path:
    return user_state_path("tui-lake")


def fresh_path(title: str, suffix: str, folder: Path = SAVED_TABLES) -> Path:
    """A name that no other run has, even one begun in the same second by another process."""
    words = "-".join(re.findall("[a-z0-9]+", title.lower().replace("frozenlake", "")))[:60]
    return folder / f"{words}-{datetime.now():%m%d-%H%M}-{token_hex(3)}{suffix}"


def is_sweep(path: Path) -> bool:
    return os.path.exists(path / SWEEP_PLAN)  # noqa: PTH110
