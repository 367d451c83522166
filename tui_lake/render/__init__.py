"""Pictures of runs: as text for the app and the command line, as figures, and in a window.

`render.grid` and its siblings load on first use, so the app's first frame waits for none of them.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_lake.render import (
        cells,
        charts,
        comparison,
        export,
        glossary,
        grid,
        lessons,
        progress,
        replay,
        scores,
        standings,
        table,
        window,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in __all__:
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")


__all__ = [
    "cells",
    "charts",
    "comparison",
    "export",
    "glossary",
    "grid",
    "lessons",
    "progress",
    "replay",
    "scores",
    "standings",
    "table",
    "window",
]
