"""Showing runs: in the `terminal`, in `explanations`, as `figures` and as `pictures`.

`render.grid` and the other names below load on first use, so the first frame waits for none.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

_FOLDERS = {
    "": ("export", "measures", "scales"),
    ".explanations": ("arrows", "backup", "glossary", "verdict", "worked"),
    ".pictures": ("camera", "window"),
    ".terminal": (
        *("cells", "charts", "comparison", "grid", "progress", "replay", "scores", "standings"),
        *("log", "plan_story", "table"),
    ),
}

if TYPE_CHECKING:
    from tui_lake.render import export as export
    from tui_lake.render import measures as measures
    from tui_lake.render import scales as scales
    from tui_lake.render.explanations import arrows as arrows
    from tui_lake.render.explanations import backup as backup
    from tui_lake.render.explanations import glossary as glossary
    from tui_lake.render.explanations import verdict as verdict
    from tui_lake.render.explanations import worked as worked
    from tui_lake.render.pictures import camera as camera
    from tui_lake.render.pictures import window as window
    from tui_lake.render.terminal import cells as cells
    from tui_lake.render.terminal import charts as charts
    from tui_lake.render.terminal import comparison as comparison
    from tui_lake.render.terminal import grid as grid
    from tui_lake.render.terminal import log as log
    from tui_lake.render.terminal import plan_story as plan_story
    from tui_lake.render.terminal import progress as progress
    from tui_lake.render.terminal import replay as replay
    from tui_lake.render.terminal import scores as scores
    from tui_lake.render.terminal import standings as standings
    from tui_lake.render.terminal import table as table
else:

    def __getattr__(name: str) -> ModuleType:
        for folder, names in _FOLDERS.items():
            if name in names:
                return import_module(f"{__name__}{folder}.{name}")
        raise AttributeError(name)
