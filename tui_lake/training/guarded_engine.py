"""The engine for a user's own learner, which may go wrong in ways that a built-in one cannot."""

import re
from keyword import iskeyword
from types import ModuleType
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numpy.typing import NDArray

from tui_lake.compiling import interpreted
from tui_lake.config.own_learners import OwnLearner, blame
from tui_lake.errors import InputError, LakeError
from tui_lake.reading_code import parts_of
from tui_lake.rule.memory import Array, Layout, Sizes
from tui_lake.training.agents import new_memory
from tui_lake.training.compiler_errors import explain
from tui_lake.training.engine import NEVER, Snapshot
from tui_lake.training.learner_engine import LearnerEngine
from tui_lake.training.loop import NO_REPORT, Report, plain_loop

# Far beyond any return, and small enough for squares and colour scales to stay finite.
_LARGEST_VALUE = 1e100


class _Fault(Exception):
    """The learner has left something in a state that it must not be in."""


class GuardedEngine(LearnerEngine):
    """Its loop checks bounds. On any fault it goes back to the last sound step, and says why."""

    learner: OwnLearner
    _is_compiled = False

    def _set_aside(self, sizes: Sizes) -> tuple[Layout, dict[str, NDArray[Any]]]:
        try:
            layout = dict(self.learner.memory(sizes))
            for name, array in layout.items():
                is_named = re.fullmatch(r"[A-Za-z]\w{0,39}", name, re.ASCII) and not iskeyword(name)
                if not (is_named and isinstance(array, Array) and array.shape):
                    raise InputError(
                        f"{name!r} must be a plain name for an array such as numbers(size.states)."
                    )
            return layout, new_memory(layout)
        except Exception as error:  # It is the user's own code, which can raise anything.
            reason = error if isinstance(error, LakeError) else blame(error)
            raise InputError(f"The memory of {self.learner} cannot be made. {reason}") from error

    @property
    def can_go(self) -> bool:
        return not self.learner.is_absent

    def go(self, until_step: int = NEVER, until_episode: int = NEVER) -> Report:
        if not self.can_go:
            if self.position.steps >= until_step or self.position.episodes >= until_episode:
                return NO_REPORT
            raise self.learner.absence()
        self._compile()
        sound = self.snapshot()
        try:
            return self._go_and_check(until_step, until_episode)
        except LakeError:  # The environment's, not the learner's.
            raise
        except Exception as error:
            reason = self._go_to_the_fault(sound, error)
        raise InputError(f"{self.learner} failed at step {self.position.steps + 1:,}. {reason}")

    def _compile(self) -> None:
        if self._is_compiled:
            return
        code = self.learner.learn, self.learner.choose
        for part in parts_of(code):
            if objection := _objection_to(part, self.learner):
                raise InputError(f"{self.learner} {objection}")
        try:
            super().go(0, 0)
        except Exception as error:
            raise InputError(f"{self.learner} does not compile. {explain(error, code)}") from error
        self._is_compiled = True

    def _go_and_check(self, until_step: int, until_episode: int) -> Report:
        report = super().go(until_step, until_episode)
        values, arrays = self.table.values, self.arrays()
        for state, action in np.argwhere(~(abs(values) < _LARGEST_VALUE))[:1]:
            raise _Fault(f"It made Q({state}, {action}) {values[state, action]:.3g}.")
        if not np.array_equal(values.max(axis=1), self.table.best):
            raise _Fault("It wrote to the table directly. Use set_value or move_toward.")
        if not np.array_equal(self.visits.sum(axis=1), self.agent.state_visits):
            raise _Fault("It changed agent.visits. Keep counts of your own in its memory.")
        outside = self.damage_in(Snapshot(self.position, arrays))
        if name := outside or next((n for n in arrays if not np.isfinite(arrays[n]).all()), ""):
            fault = "outside its declared range" if outside else "that is not finite"
            raise _Fault(f"It put a value {fault} in {name.replace('memory_', 'memory.')}.")
        return report

    def _go_to_the_fault(self, sound: Snapshot, error: Exception) -> str:
        """By halving, stop just before the step that fails. Returns why it does."""
        stride = max(int(self.visits.sum() - sound.arrays["visits"].sum()), 1)
        while stride:
            self.restore(sound)
            try:
                self._go_and_check(sound.position.steps + stride, NEVER)
            except Exception as nearer:
                error, stride = nearer, stride // 2
            else:
                sound, stride = self.snapshot(), (stride + 1) // 2
                if self.progress == 1:  # It has randomness of its own, and has not failed again.
                    break
        if not isinstance(error, _Fault):
            self.restore(sound)
            try:  # Compiled code keeps no traceback.
                loop = interpreted(plain_loop(self.learner, self._dynamics))
                self._drive(loop, sound.position.steps + 1, NEVER)
            except Exception as traced:
                error = traced
        self.restore(sound)
        return str(error) if isinstance(error, _Fault) else f"{blame(error).rstrip('.')}."


def _objection_to(part: object, learner: OwnLearner) -> str:
    if "next_action" in getattr(part, "co_names", ()) and not learner.needs_next_action:
        return "reads step.next_action. Give its Learner needs_next_action=True."
    if isinstance(part, Dispatcher):
        return f"compiles {part.py_func.__name__} itself, with no checks. Take its decorator away."
    home = (
        part.__name__
        if isinstance(part, ModuleType)
        else type(getattr(part, "__self__", part)).__module__
    )
    if home == "random" or home.startswith("numpy.random"):
        return (
            "draws random numbers that no seed repeats. Use uniform(agent.rng) or "
            "below(agent.rng, n)."
        )
    return ""
