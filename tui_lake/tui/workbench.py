"""The present run, and what can be done with it. Only the worker's thread calls this."""

from collections.abc import Callable
from pathlib import Path
from secrets import randbelow
from typing import Any

from tui_lake.config import Config, Settings
from tui_lake.errors import InputError
from tui_lake.render import layers
from tui_lake.render.portrait import Portrait
from tui_lake.storage.opening import load
from tui_lake.storage.recovery import Shelf
from tui_lake.training import starting
from tui_lake.training.pacing import DEFAULT_SPEED, SPEEDS, Pacer
from tui_lake.training.run import Run
from tui_lake.tui.game import Game
from tui_lake.tui.study import Study
from tui_lake.tui.unsaved_work import MAX_PINNED, Holdings
from tui_lake.tui.view import Status, View
from tui_lake.worlds.episodes import Episode, play_one

_REHEARSAL_SECONDS = 1
_QUICK_EPISODE_STEPS = 1000


class Workbench:
    def __init__(self) -> None:
        self.holdings = Holdings()
        self.status: Status = "ready"
        self._study: Study | None = None
        self._layer = "value"
        self._speed = DEFAULT_SPEED
        self._pacer: Pacer | None = None
        self._episode: tuple[Episode | None, str] = (None, "")
        self._episodes_played = 0
        self._to_rehearse = False
        self._portrait: tuple[tuple[Run, int], Portrait] | None = None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise InputError("There is no run yet.")
        return self._study

    @property
    def run(self) -> Run:
        return self.study.run

    @property
    def is_training(self) -> bool:
        return self.status == "training"

    # Getting a run

    def propose(self, draft: Config) -> Settings:
        """Check settings against their world, and return them worked out."""
        fresh = starting.new_run(draft)
        if self.status == "ready":  # With nothing trained yet, the panes follow the form.
            self._adopt(fresh, "ready")
        self.holdings.take_draft(draft)
        return fresh.config

    def train(self, draft: Config, *, unthrottled: bool = False) -> list[str]:
        self._adopt(starting.new_run(draft), "training")
        if unthrottled:
            self._pacer = Pacer(self.run, SPEEDS[-1])
        return self.run.notes

    def solve(self, draft: Config, method: str) -> None:
        self._adopt(starting.solve(draft, method), "solved")

    def open(self, path: Path, settings: dict[str, Any]) -> Run:
        run = load(path, **settings)
        self._adopt(run, "opened")
        self.holdings.note_saved(run)
        self._to_rehearse = run.seconds < _REHEARSAL_SECONDS
        return run

    def rescore(self, **changes: Any) -> None:
        self._adopt(starting.continued(self.run, **changes), "opened")

    def branch(self, draft: Config) -> None:
        """Go on from the moment shown under other settings. The original is pinned."""
        was = self.run.config.request
        changes = {name: value for name, value in draft.items() if was.get(name, ()) != value}
        resets = was.keys() - draft.keys()
        if not changes and not resets:
            raise InputError("Change a setting in Config first, or the branch would be the same.")
        branch = starting.continued(self.study.moment, resets, **changes)
        if self.run.steps:
            self.holdings.pin(self.run)
        self._adopt(starting.lengthened(branch) if branch.finished else branch, "training")

    def bring_back(self) -> Config:
        if self.holdings.replaced is None:
            raise InputError("No run has been replaced.")
        self._adopt(self.holdings.replaced)
        return self.run.config.request

    def take_over(self, shelf: Shelf, named_env: str | None) -> Config:
        draft, run = self.holdings.take_over(shelf, named_env)
        if run:
            self._adopt(run)
        return draft

    def _adopt(self, run: Run, status: Status | None = None) -> None:
        run.prepare()
        self.status = status or (
            "finished" if run.finished else "paused" if run.steps else "opened"
        )
        self._study, self._episode = Study(run, self._study), (None, "")
        self.holdings.take_run(None if status == "ready" else run)
        if status == "training":
            self._pace()
        elif status != "ready":
            self.new_episode()

    # Training

    def train_a_little(self) -> bool:
        """Returns whether more is due at once."""
        self.status = "paused"  # Where it stays if the environment fails.
        behind = self._pacer.advance() if self._pacer else False
        self.status = "training"
        self.study.timeline.mark()
        if self.run.finished:
            self._halt("finished")
        return behind

    def pause_or_resume(self) -> None:
        if self.is_training:
            self._halt("paused")
        elif self.status in ("paused", "stopped"):
            self.train_on()

    def stop(self) -> None:
        if self.status in ("training", "paused"):
            self._halt("stopped")

    def train_on(self) -> None:
        self._adopt(starting.lengthened(self.run) if self.run.finished else self.run, "training")

    def change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(SPEEDS) - 1)
        self._pace()

    def hold(self) -> Study:
        """Pause, so that the run can be stepped, rewound or left."""
        if self.is_training:
            self._halt("paused")
        return self.study

    def _halt(self, status: Status) -> None:
        self.status = status
        self.new_episode()

    def _pace(self) -> None:
        self._pacer = Pacer(self.run, SPEEDS[self._speed])

    # Looking into it

    def step(self, how: Callable[[Study], object]) -> None:
        before = self.hold().run.steps
        how(self.study)
        if self.run.steps > before:
            self.status = "finished" if self.run.finished else "paused"
            self.holdings.take_run(self.run)

    def travel(self, how: Callable[[Study], object]) -> None:
        how(self.hold())
        self._episode = (None, "")
        if self.run.world.max_steps <= _QUICK_EPISODE_STEPS:
            self.new_episode()

    def pin(self) -> int:
        if self.status == "ready":
            raise InputError("There is nothing to pin yet.")
        self.holdings.pin(self.run)
        return len(self.holdings.pinned)

    def next_layer(self) -> None:
        names = layers.available(self._present())
        at = names.index(self._layer) if self._layer in names else 0
        self._layer = names[(at + 1) % len(names)]

    def new_episode(self) -> Episode:
        moment = self.study.moment
        episode = play_one(moment.world, moment.policy, moment.config.seed + self._episodes_played)
        self._episodes_played += 1
        self._episode = (episode, "greedy")
        return episode

    def episode_or_new(self) -> Episode:
        return self._episode[0] or self.new_episode()

    def replay_training_episode(self) -> None:
        number, episode = self.hold().episode()
        self._episode = (episode, f"episode {number + 1:,}")

    def new_game(self) -> Game:
        self.hold().go_to(self.run.steps)
        return Game(self.run, randbelow(2**32))

    def take_pupil(self, run: Run) -> None:
        """Make the run that a player has taught the present one. It cannot be rewound past that."""
        if run.origin is self.study.timeline.origin:
            return
        has_a_past = self.run.steps > self.study.timeline.first_step and run is not self.run
        if has_a_past and len(self.holdings.pinned) < MAX_PINNED:
            self.holdings.pin(self.run)
        self._adopt(run)

    # For the worker

    def view(self) -> View | None:
        if self._study is None:
            return None
        run, moment, present = self.run, self.study.moment, self._present()
        shown = present if moment is run else Portrait.of(moment)
        return View(
            self.status,
            present,
            shown,
            layers.layer(shown, self._layer),
            run.progress,
            SPEEDS[self._speed].label,
            self.study.worked,
            self.study.diagnoses() if self.status not in ("ready", "training", "paused") else [],
            run.score.sample if run.world.model is None and not self.is_training else None,
            list(self.holdings.other_pinned().values()),
            *self._episode,
        )

    def catch_up(self) -> None:
        """What can wait until the screen has been served."""
        if self._to_rehearse:  # So that the first key of a rewind is as quick as the rest.
            self._to_rehearse = False
            self.study.timeline.rehearse()
        if self._study:
            self.holdings.keep_in_passing(changing=self.is_training or bool(self.study.worked))

    def close(self) -> None:
        """Unless the user has quit on purpose, the work is kept for the next launch."""
        if self.is_training:
            self.status = "paused"
        self.holdings.close()

    def _present(self) -> Portrait:
        if self._portrait is None or self._portrait[0] != (self.run, self.run.steps):
            self._portrait = ((self.run, self.run.steps), Portrait.of(self.run))
        return self._portrait[1]
