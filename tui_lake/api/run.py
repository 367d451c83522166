"""The run that Python's callers get: one that also acts, plots, saves and shows itself."""

import pickle
from contextlib import suppress
from dataclasses import fields
from functools import cached_property
from io import BytesIO
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zipfile import ZipFile

import numpy as np

from tui_lake import render
from tui_lake.analysis.scores import truth_about
from tui_lake.api.acting import Actor
from tui_lake.api.interrupts import ctrl_c_at_the_end
from tui_lake.api.progress import PATIENCE, progress_bar
from tui_lake.api.requests import as_path
from tui_lake.config import WorldFile
from tui_lake.config.own_learners import OwnLearner
from tui_lake.errors import InputError
from tui_lake.storage.run_file import read_run, write_archive, write_run
from tui_lake.text import count
from tui_lake.training import run as training
from tui_lake.training.engine import NEVER
from tui_lake.training.history import Columns
from tui_lake.training.loop import Report
from tui_lake.training.pacing import Slicer
from tui_lake.training.planner_engine import Backup
from tui_lake.worlds.model import Floats
from tui_lake.worlds.stand_ins import taken_back

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run(training.Run):
    """One agent in one world. Get one from `train`, `solve`, `evaluate` or `load`."""

    @classmethod
    def of(cls, run: training.Run) -> Self:
        return cls(**{each.name: getattr(run, each.name) for each in fields(run)})

    @property
    def history(self) -> Columns:  # type: ignore[override]
        """`reward`, `length` and `epsilon` by episode. Empty for a planner."""
        return Columns(super().history._asdict())

    @property
    def values(self) -> Floats:
        """V by state, as the table has it. If that holds no values, the policy's exact ones."""
        if self.has_values:
            return super().values
        if self.world.model is None:
            return np.full(self.world.n_states, np.nan)
        return truth_about(self.world, self.policy, self.config.gamma).values.copy()

    def act(self, observation: Any) -> int:
        """The policy's action for what `env.reset` or `env.step` observed, as `env.step` wants."""
        return self._actor.act(observation)

    def advance(self, steps: int = NEVER, episodes: int = NEVER) -> Report | Backup | None:
        """Train for so many more steps or episodes, or until the run is finished."""
        for name, amount in (("steps", steps), ("episodes", episodes)):
            if not (isinstance(amount, Real) and 0 <= amount <= NEVER and amount == int(amount)):
                raise InputError(f"{name} must be a whole number, 0 or more, not {amount!r}.")
        taken_back()  # Its owner may have stepped an instance meanwhile.
        report, slicer = super().advance(0), Slicer()
        last_step, last_episode = self.steps + int(steps), self.episodes + int(episodes)
        with progress_bar("Planning" if self.config.plans else "Training", PATIENCE) as show:
            while self.steps < last_step and self.episodes < last_episode and not self.finished:
                with slicer.slice(self.engine) as most, ctrl_c_at_the_end():
                    most = min(most, last_step - self.steps)
                    report = super().advance(most, last_episode - self.episodes)
                show(self.progress, count(*self.length))
        return report

    def plot(self, name: str | None = None) -> "Figure":
        """A figure, by the name that `export --figure` takes. Without one, the policy's."""
        from tui_lake.api.notebook import displayable
        from tui_lake.render.figures import FIGURES
        from tui_lake.render.run_view import RunView

        self._check_figure(name)
        view = RunView.of(self)
        return displayable(FIGURES[render.export.figure_named(view, name)](view))

    def export(
        self, path: str | PathLike[str], figure: str | None = None, *, course: bool = False
    ) -> list[Path]:
        """Write the table or figures, as the `export` command does. Returns the files.

        With `course`, a `.pkl` is the Hugging Face course's dict.
        """
        from tui_lake.storage.course import export_for_course

        self._check_figure(figure)
        plan = render.export.plan_export(self, out := as_path(path), figure)
        if not course:
            return render.export.export(self, plan)
        if out.suffix.lower() != ".pkl":
            raise InputError("course=True writes a pickle: give a path ending in .pkl.")
        export_for_course(self, out)
        return [out]

    def save(self, path: str | PathLike[str]) -> None:
        """Write a run file, replacing any file of that name in one step."""
        write_run(self, as_path(path))

    def _check_figure(self, name: str | None) -> None:
        if name == "policy" and self.world.grid is None:
            raise InputError(
                f"There is no policy figure, as {self.world.title} has no grid to draw on. An "
                "instance gets a built-in world's only if its actions and observations are that "
                'world\'s own. The "heatmap" figure shows the table.'
            )

    @cached_property
    def _actor(self) -> Actor:
        return Actor(self.engine)

    def _repr_html_(self) -> str:
        from tui_lake.api.notebook import run_as_html

        return run_as_html(self)

    def __reduce__(self) -> Any:
        """A run file, with the code that a run file leaves out."""
        import cloudpickle

        code = b""
        if isinstance(learner := self.config.learner, OwnLearner) and not learner.is_absent:
            with suppress(Exception):  # It is the user's own, and may hold anything.
                code = cloudpickle.dumps(vars(learner))
        return _unpickled, (self._as_file(), self.config.env, self.notes, code)

    def __deepcopy__(self, memo: object) -> "Run":
        own = self.config.learner if isinstance(self.config.learner, OwnLearner) else None
        return _reopened(self._as_file(), self.config.env, self.notes, own)

    def _as_file(self) -> bytes:
        content = BytesIO()
        write_archive(self, content)
        return content.getvalue()


def _unpickled(file: bytes, env: str | WorldFile, notes: list[str], code: bytes) -> Run:
    learner = None
    with suppress(Exception):  # Without the learner's module, it opens as a run file would.
        learner = OwnLearner(**pickle.loads(code))
    return _reopened(file, env, notes, learner)


def _reopened(file: bytes, env: str | WorldFile, notes: list[str], own: OwnLearner | None) -> Run:
    with ZipFile(BytesIO(file)) as archive:
        run = Run.of(read_run(archive, env, own))
    run.notes = list(notes)
    return run
