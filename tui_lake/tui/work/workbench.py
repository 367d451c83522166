"""What the app's keys can do with the present run, or in its place."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from secrets import randbelow

from tui_lake import render
from tui_lake.analysis.diagnoses import Remedy
from tui_lake.cancelling import Cancelled, cancellation_point
from tui_lake.config import Config, Settings
from tui_lake.config.own_learners import OwnLearner
from tui_lake.errors import InputError
from tui_lake.render import layers
from tui_lake.storage.catalogue import Entry, list_recent
from tui_lake.storage.importing import reordered
from tui_lake.storage.opening import load
from tui_lake.storage.recovery import Recovery
from tui_lake.storage.run_file import is_run_path
from tui_lake.training import starting
from tui_lake.training.pacing import DEFAULT_SPEED, SPEEDS, Pacer
from tui_lake.training.run import Run
from tui_lake.tui.recovery.unsaved_work import MAX_PINNED
from tui_lake.tui.work.activity import aside
from tui_lake.tui.work.bench import Bench
from tui_lake.tui.work.game import Game, Tally
from tui_lake.tui.work.preparing import new_run, prepared, recovered_run
from tui_lake.tui.work.time_cursor import TimeCursor
from tui_lake.tui.work.view import Opened, Showing
from tui_lake.worlds.catalogue import build_world, for_planner
from tui_lake.worlds.episodes import Episode

_REHEARSAL_SECONDS = 1
_QUICK_EPISODE_STEPS = 1000


class Workbench(Bench):
    _game: Game | None = None

    # Getting a run

    def propose(self, draft: Config) -> Settings:
        """Check settings against their world, and return them worked out."""
        if self.status != "ready":
            self._to_compile = aside(lambda: new_run(draft))
            if self._brings_its_learner(self._to_compile):
                named = partial(starting.continued, self.run, algorithm=draft["algorithm"])
                self._adopt(prepared(named), "opened", carries_on=True)
            return self._to_compile.config
        # With nothing trained yet, the panes follow the form.
        self._adopt(prepared(lambda: new_run(draft)), "ready")
        return self.run.config

    def _brings_its_learner(self, proposed: Run) -> bool:
        """Whether the form now names the learner that the opened run lacks."""
        ours, theirs = self.run.config.learner, proposed.config.learner
        is_named = isinstance(theirs, OwnLearner) and proposed.engine.can_go
        return is_named and not self.run.engine.can_go and ours.title == theirs.title

    def clear(self, draft: Config) -> None:
        """Start afresh, with nothing pinned. What was there is among the recent runs."""
        run = prepared(lambda: new_run(draft))
        self._adopt(run, "ready")
        self._layer, self._speed = "", DEFAULT_SPEED
        while self._work.pinned:
            self._work.unpin()

    def train(self, draft: Config, *, unthrottled: bool = False) -> tuple[str, ...]:
        starting.require_its_learner(draft)
        self._adopt(prepared(lambda: new_run(draft)), "training")
        if unthrottled:
            self._pacer = Pacer(self.run, SPEEDS[-1])
        return tuple(self.run.notes)

    def plan(self, draft: Config, method: str) -> None:
        """With the draft's world and gamma, whichever learner it names."""
        if aside(lambda: build_world(draft)).plans_on_estimates:
            self._adopt(prepared(lambda: starting.solved(draft, method)), "solved")
        else:
            self.train(for_planner(draft, method))

    def open(self, path: Path, settings: Mapping[str, object]) -> Opened:
        run = prepared(lambda: load(path, **settings))
        if is_run_path(path) and not settings:
            self._work.copies.note(run, path)
        self._adopt(run, "opened")
        self._to_rehearse = run.seconds < _REHEARSAL_SECONDS
        return Opened(run.config.request, tuple(run.notes))

    def rescore(self, remedy: Remedy) -> None:
        def anew() -> Run:
            run = reordered(self.run, remedy.column_names or None)
            return starting.continued(run, remedy.resets, **remedy.changes)

        self._adopt(prepared(anew), "opened")

    def branch(self, draft: Config) -> None:
        """Go on from the moment shown under other settings. The original is pinned."""
        was = self.run.config.request
        if self.run.config.plans:  # The form may still name a learner.
            draft = for_planner(draft, self.run.config.algorithm)
        changes = {name: value for name, value in draft.items() if was.get(name, ()) != value}
        resets = was.keys() - draft.keys()
        if not changes and not resets:
            raise InputError("Change a setting in Config first, or the branch would be the same.")
        branch = prepared(lambda: starting.continued(self.cursor.moment, resets, **changes))
        if self.run.steps:
            self._work.pin(self.run)
        self._adopt(starting.lengthened(branch) if branch.finished else branch, "training")

    def bring_back(self) -> Config:
        if self._work.replaced is None:
            raise InputError("No run has been replaced.")
        self._adopt(self._work.replaced)
        return self.run.config.request

    def recover(self, recovery: Recovery, named_env: str | None) -> tuple[Config, Path | None]:
        """Take over what an app that died left. Returns its settings and its editor's lake."""
        draft, lake = recovery.draft(named_env), recovery.read().lake
        if run := recovered_run(
            recovery, self._work, named_env if named_env == draft.env else None
        ):
            self._adopt(run)
        self._work.take_over(recovery, draft)
        return draft, lake

    def recent(self) -> list[Entry]:
        """Without a run in training, whose file would be gone by the time it was chosen."""
        self._work.keep()
        moving = self._work.copies.path_of(self.run) if self.is_training else None
        return [entry for entry in list_recent() if entry.path != moving]

    # Looking into it

    @contextmanager
    def _moving(self) -> Iterator[TimeCursor]:
        try:
            yield self.hold()
        except Cancelled:  # Half way to another moment is no moment to show.
            self.cursor.go_to(self.run.steps)
            raise

    def step(self, how: Callable[[TimeCursor], object]) -> None:
        before = self.run.steps
        with self._work.lock, self._moving() as cursor:
            try:
                how(cursor)
            finally:
                if self.run.steps > before:
                    self.status = "finished" if self.run.finished else "paused"
                    self._work.take_run(self.run)

    def travel(self, how: Callable[[TimeCursor], object]) -> None:
        with self._moving() as cursor:
            how(cursor)
        self._screening.showing = None
        if self.run.world.max_steps <= _QUICK_EPISODE_STEPS:
            self.new_episode()

    def pin(self) -> int:
        if self.status == "ready":
            raise InputError("There is nothing to pin yet.")
        self._work.pin(self.run)
        return len(self._work.pinned)

    def unpin(self) -> None:
        self._work.unpin()

    def next_layer(self) -> None:
        names = layers.available(self._present())
        at = names.index(self._layer) if self._layer in names else 0
        self._layer = names[(at + 1) % len(names)]

    def new_episode(self, *, plays: bool = False) -> Episode:
        return self._screening.greedy(self.cursor.moment, plays=plays)

    def episode_or_new(self) -> Episode:
        return self._screening.showing.episode if self._screening.showing else self.new_episode()

    def replay_training_episode(self) -> None:
        with self._moving() as cursor:
            number, episode = cursor.episode()
        self._screening.showing = Showing(episode, f"episode {number + 1:,}", "once")

    # Playing by hand

    def new_game(self) -> Tally:
        self.hold().go_to(self.run.steps)
        self._game = Game(self.run, randbelow(2**32))
        return self._game.tally

    def play(self, turn: Callable[[Game], Tally]) -> Tally:
        assert self._game
        with self._work.lock:
            tally = turn(self._game)
            self._take_pupil(self._game.pupil)
        return tally

    def _take_pupil(self, run: Run) -> None:
        """Make the run that a player has taught the present one. It cannot be rewound past that."""
        if run.origin is self.cursor.timeline.origin:
            return
        has_a_past = self.run.steps > self.cursor.timeline.first_step and run is not self.run
        if has_a_past and len(self._work.pinned) < MAX_PINNED:
            self._work.pin(self.run)
        self._adopt(run, carries_on=self.run.steps > 0 and not has_a_past)

    # Files

    def save(self, path: Path) -> None:
        self._work.save(self.run, path)

    def save_all(self) -> list[Path]:
        return self._work.save_all()

    def plan_export(self, out: Path) -> dict[str, list[Path]]:
        return render.export.plan_export(self.run, out)

    def export(self, files: Mapping[str, list[Path]]) -> list[Path]:
        run = self.run

        def write(name: str) -> list[Path]:
            cancellation_point()
            return render.export.export(run, {name: files[name]})

        return aside(lambda: [path for name in files for path in write(name)])
