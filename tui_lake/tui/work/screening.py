"""Which episode the Replay pane is given, as training goes on and once it is over."""

from collections.abc import Iterable
from contextlib import suppress
from time import monotonic

from tui_lake.errors import InputError
from tui_lake.training.loop import Report
from tui_lake.training.run import Run
from tui_lake.training.timeline import Timeline, move_of
from tui_lake.tui.work.view import Showing
from tui_lake.worlds.episodes import Episode, play_one

_RECENT_SECONDS = 0.7
_LONGEST_RECENT = 2000
# With no episode number, since changing a border sends the whole pane.
_TRAINING = "training, with exploration"


class Screening:
    def __init__(self) -> None:
        self.showing: Showing | None = None
        self._played = 0
        self._recent_at = 0.0

    def greedy(self, run: Run, *, plays: bool = False) -> Episode:
        episode = play_one(run.world, run.policy, run.config.seed + self._played)
        self._played += 1
        self.showing = Showing(
            episode,
            "the fixed policy" if run.config.policy else "greedy episode",
            "once" if plays else "paused",
        )
        return episode

    def walk(self, run: Run, reports: Iterable[object]) -> None:
        """Follow training step by step."""
        for move in (move_of(each) for each in reports if isinstance(each, Report)):
            so_far = self.showing.episode if self.showing and self.showing.how == "live" else None
            moves = [*so_far.moves, move] if so_far and not so_far.ended else [move]
            episode = Episode(run.world, moves[0].state, moves)
            self.showing = Showing(episode, _TRAINING, "live")

    def recent(self, timeline: Timeline) -> None:
        """Now and then, the latest training episode, exploration and all."""
        run = timeline.run
        if run.config.plans:
            return
        if run.episodes <= run.origin.position.episodes + bool(run.origin.position.episode_steps):
            return
        if monotonic() > self._recent_at and run.history.length[-1] <= _LONGEST_RECENT:
            with suppress(InputError):  # Not every world can repeat itself.
                episode = timeline.episode(run.episodes - 1)
                self.showing = Showing(episode, _TRAINING, "in passing")
            self._recent_at = monotonic() + _RECENT_SECONDS
