"""The app's runs, and what can be done with them. Only the worker's thread calls this."""

from collections.abc import Callable
from pathlib import Path
from secrets import randbelow
from typing import Any

from tui_lake.config import Config
from tui_lake.errors import InputError
from tui_lake.render import layers
from tui_lake.render.portrait import Portrait
from tui_lake.storage.keeping import Checkpointer, Shelf
from tui_lake.storage.opening import load
from tui_lake.storage.places import fresh_path
from tui_lake.training import starting
from tui_lake.training.pacing import DEFAULT_SPEED, SPEEDS, Pacer
from tui_lake.training.run import Run
from tui_lake.tui.game import Game
from tui_lake.tui.study import Study
from tui_lake.tui.view import Status, View
from tui_lake.worlds.episodes import Episode, play_one

MAX_PINNED = 6
_REHEARSAL_SECONDS = 1


class Workbench:
    def __init__(self) -> None:
        self.draft = Config()
        self._proposed = self._edited = self._to_rehearse = False
        self.status: Status = "ready"
        self.layer = "value"
        self.pinned: dict[Run, Portrait] = {}
        self._study: Study | None = None
        self._speed = DEFAULT_SPEED
        self._pacer: Pacer | None = None
        self._episode: tuple[Episode | None, str] = (None, "")
        self._episodes_played = 0
        self._saved_at: dict[Run, int] = {}
        self._shelf = Shelf()
        self._shelved: tuple[object, ...] = ()
        self._checkpointer = Checkpointer(self.keep)
        self._portrait: tuple[tuple[Run, int], Portrait] | None = None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise InputError("There is no run yet: mend the settings in Config first.")
        return self._study

    @property
    def run(self) -> Run:
        return self.study.run

    @property
    def is_training(self) -> bool:
        return self.status == "training"

    def propose(self, draft: Config) -> Config:
        """Check settings against their world, and return them worked out."""
        fresh = starting.new_run(draft)
        if self.status == "ready":  # With nothing trained yet, the panes follow the form.
            self.adopt(fresh, "ready")
        self._edited |= self._proposed and draft != self.draft
        self.draft, self._proposed = draft, True
        return fresh.config

    def adopt(self, run: Run, status: Status) -> Config:
        run.prepare()
        self._study, self.status, self._episode = Study(run, self._study), status, (None, "")
        self._saved_at = {each: at for each, at in self._saved_at.items() if each in self.pinned}
        if status == "training":
            self._pace()
        elif status != "ready":
            self.new_episode()
        return run.config

    def train(self, draft: Config, *, unthrottled: bool = False) -> list[str]:
        self.adopt(starting.new_run(draft), "training")
        if unthrottled:
            self._pacer = Pacer(self.run, SPEEDS[-1])
        return self.run.notes

    def solve(self, draft: Config, method: str) -> None:
        self.adopt(starting.solve(draft, method), "solved")

    def open(self, path: Path, settings: dict[str, Any]) -> Run:
        run = load(path, **settings)
        self.adopt(run, "opened")
        self._saved_at[run] = run.steps
        self._to_rehearse = run.seconds < _REHEARSAL_SECONDS
        return run

    def save(self, path: Path) -> None:
        self.run.save(path)
        self._saved_at[self.run] = self.run.steps

    def unsaved_at_quit(self) -> int:
        """How many runs, pinned ones included, quitting would lose."""
        if self.is_training:
            self.halt("paused")
        return len(self._unsaved())

    def save_all(self) -> list[Path]:
        paths = {
            run: fresh_path(f"{run.world.title} {run.method}", ".npz") for run in self._unsaved()
        }
        for run, path in paths.items():
            run.save(path)
            self._saved_at[run] = run.steps
        return list(paths.values())

    def train_a_little(self) -> bool:
        """Returns whether more is due at once."""
        self.status = "paused"  # Where it stays if the environment fails.
        behind = self._pacer.advance() if self._pacer else False
        self.status = "training"
        self.study.timeline.mark()
        if self.run.finished:
            self.halt("finished")
        return behind

    def halt(self, status: Status) -> None:
        self.status = status
        self.new_episode()

    def pause_or_resume(self) -> None:
        if self.is_training:
            self.halt("paused")
        elif self.status in ("paused", "stopped") and not self.run.finished:
            self.train_on()

    def stop(self) -> None:
        if self.status in ("training", "paused"):
            self.halt("stopped")

    def train_on(self) -> None:
        self.adopt(starting.lengthened(self.run) if self.run.finished else self.run, "training")

    def branch(self, draft: Config) -> Config:
        """Go on from the moment shown under other settings. The original is pinned."""
        moment, was = self.study.moment, self.run.config
        changes = {
            name: value for name, value in draft.given.items() if was.given.get(name, ()) != value
        }
        branch = starting.continued(moment, was.given.keys() - draft.given.keys(), **changes)
        if self.run.steps and self.run not in self.pinned:
            self._pin(self.run)
        return self.adopt(starting.lengthened(branch) if branch.finished else branch, "training")

    def rescore(self, **changes: Any) -> Config:
        return self.adopt(starting.continued(self.run, **changes), "opened")

    def change_speed(self, by: int) -> None:
        self._speed = min(max(self._speed + by, 0), len(SPEEDS) - 1)
        self._pace()

    def hold(self) -> Study:
        """Pause, so that the run can be stepped or rewound."""
        if self.status == "training":
            self.halt("paused")
        return self.study

    def step(self, how: Callable[[Study], object]) -> None:
        before = self.hold().run.steps
        how(self.study)
        if self.run.steps > before:
            self.status = "finished" if self.run.finished else "paused"

    def pin(self) -> int:
        if self.status == "ready":
            raise InputError("There is nothing to pin yet.")
        if not any(self._is_present(run) for run in self.pinned):
            copy = starting.continued(self.run)
            if self._saved_at.get(self.run) == self.run.steps:
                self._saved_at[copy] = copy.steps
            self._pin(copy)
        return len(self.pinned)

    def unpin(self) -> None:
        if self.pinned:
            self.pinned.popitem()

    def next_layer(self) -> None:
        names = layers.available(self._portrait_of(self.run))
        self.layer = (
            names[(names.index(self.layer) + 1) % len(names)] if self.layer in names else names[1]
        )

    def new_episode(self) -> Episode:
        moment = self.study.moment
        self._episodes_played += 1
        seed = moment.config.seed + self._episodes_played - 1
        episode = play_one(moment.world, moment.policy, seed)
        self._episode = (episode, "greedy")
        return episode

    def episode_or_new(self) -> Episode:
        return self._episode[0] or self.new_episode()

    def new_game(self) -> Game:
        self.hold().go_to(self.run.steps)
        return Game(self.run, randbelow(2**32))

    def take_pupil(self, run: Run) -> None:
        """Make the run that a player has taught the present one."""
        if run.origin is not self.study.timeline.origin:
            self.adopt(run, "finished" if run.finished else "paused")

    def replay_training_episode(self) -> None:
        number, episode = self.hold().episode()
        self._episode = (episode, f"episode {number + 1:,}")

    def view(self) -> View | None:
        if self._study is None:
            return None
        run, moment = self.run, self.study.moment
        portrait = self._portrait_of(run)
        shown = portrait if moment is run else Portrait.of(moment)
        at_rest = self.status in ("stopped", "finished", "solved", "opened")
        return View(
            self.status,
            portrait,
            shown,
            layers.layer(shown, self.layer),
            run.progress,
            SPEEDS[self._speed].label,
            self.study.worked,
            run.diagnoses if at_rest else [],
            run.score.sample if at_rest else None,
            [each for pinned, each in self.pinned.items() if not self._is_present(pinned)],
            *self._episode,
        )

    def keep(self) -> None:
        """Put the run, the pinned runs and the form where the next launch will find them."""
        if self.status == "ready" and not self._edited and not self.pinned:
            return
        run = None if self._study is None or self.status == "ready" else self.run
        state = (self.draft, run, run and run.steps, tuple(self.pinned))
        if state != self._shelved:
            pinned = None if state[3:] == self._shelved[3:] else list(self.pinned)
            is_new = state[1:3] != self._shelved[1:3]
            self._shelved = state  # Even if it fails: once is enough to say so.
            self._shelf.keep(self.draft, run if is_new else None, pinned)

    def keep_and_stop(self) -> None:
        if self.is_training:
            self.status = "paused"
        self.keep()

    def catch_up(self) -> None:
        """What can wait until the screen has been served."""
        if self._to_rehearse:  # So that the first key of a rewind is as quick as the rest.
            self._to_rehearse = False
            self.study.timeline.rehearse()
        if self.status in ("training", "paused"):
            self._checkpointer.save_if_due()
        elif self._unsaved():
            self.keep()

    def take_over(self, shelf: Shelf, named_env: str | None) -> Config:
        """Carry on with what an app that died left behind."""
        draft = shelf.draft(named_env)
        named = {"env": named_env} if named_env and named_env == draft.env else {}
        for path in shelf.pinned_paths:
            self._pin(load(path, **named))
        if shelf.run_path.exists():
            run = load(shelf.run_path, **named)
            self.adopt(run, "finished" if run.finished else "paused" if run.steps else "opened")
        self._shelf.clear()
        self._shelf = shelf
        return draft

    def discard(self) -> None:
        """The user has quit on purpose."""
        self.status, self._edited, self.pinned = "ready", False, {}
        self._shelf.clear()

    def close(self) -> None:
        """Unless the user has quit on purpose, the work is kept for the next launch."""
        try:
            self.keep_and_stop()
        finally:
            self._shelf.release()

    def _pace(self) -> None:
        self._pacer = Pacer(self.run, SPEEDS[self._speed])

    def _pin(self, run: Run) -> None:
        if len(self.pinned) >= MAX_PINNED:
            raise InputError(f"At most {MAX_PINNED} runs can be pinned. Unpin one first.")
        self.pinned[run] = Portrait.of(run)

    def _is_present(self, run: Run) -> bool:
        return run.origin is self.run.origin and run.steps == self.run.steps

    def _unsaved(self) -> list[Run]:
        runs = [run for run in self.pinned if not self._is_present(run)]
        if self._study and self.status != "ready":
            runs.append(self.run)
        return [run for run in runs if self._saved_at.get(run) != run.steps]

    def _portrait_of(self, run: Run) -> Portrait:
        if self._portrait is None or self._portrait[0] != (run, run.steps):
            self._portrait = ((run, run.steps), Portrait.of(run))
        return self._portrait[1]
