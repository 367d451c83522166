"""What the workbench hands to the screen. Nothing in it changes afterwards."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from tui_lake.config import Config

if TYPE_CHECKING:
    from tui_lake.analysis.diagnoses import Diagnosis
    from tui_lake.render.explanations.backup import WorkedBackup
    from tui_lake.render.explanations.worked import WorkedStep
    from tui_lake.render.layers import Layer
    from tui_lake.render.run_view import RunView
    from tui_lake.worlds.episodes import Episode

Status = Literal["ready", "training", "paused", "stopped", "finished", "solved", "opened"]


@dataclass(frozen=True)
class Opened:
    request: Config
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Showing:
    """An episode for the Replay pane."""

    episode: "Episode"
    title: str
    how: Literal["paused", "once", "in passing", "live"]
    """`in passing` is played quickly and then replaced; `live` is shown at its latest step."""


@dataclass(frozen=True, eq=False)
class View:
    status: Status
    run: "RunView"
    moment: "RunView"
    """The run itself, or an earlier moment of it."""
    layer: "Layer"
    progress: float
    speed: str
    worked: "WorkedStep | WorkedBackup | None"
    diagnoses: "list[Diagnosis]"
    pinned: "tuple[RunView, ...]"
    showing: Showing | None

    @property
    def is_rewound(self) -> bool:
        return self.moment is not self.run
