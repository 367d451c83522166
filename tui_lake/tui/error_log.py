"""Tracebacks of unexpected errors, which the screen has no room for."""

import logging
from contextlib import closing
from logging.handlers import RotatingFileHandler

from tui_lake.storage.places import state_folder
from tui_lake.version import __version__

MAX_LOG_BYTES = 2**18


def record(error: BaseException) -> str:
    """Returns what to tell the user."""
    path, summary = state_folder() / "errors.log", f"Unexpected {type(error).__name__}: {error}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, "a", MAX_LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError:
        return summary
    with closing(handler):
        handler.setFormatter(logging.Formatter(f"%(asctime)s tui-lake {__version__}"))
        handler.handle(
            logging.makeLogRecord({"exc_info": (type(error), error, error.__traceback__)})
        )
    return f"{summary}\nThe details are in {path}."
