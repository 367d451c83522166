"""Where the loop's steps come from when the world has no arrays: calling back into `env.step`."""

import ctypes
from collections.abc import Iterable
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from tui_lake.compiling import kernel
from tui_lake.rule.chance import Rng
from tui_lake.training.dynamics import observe as observe
from tui_lake.worlds.environment import NumberedEnv, Recipe
from tui_lake.worlds.model import Floats

RESET = -1
_FAILED = -1.0
_LOG_LENGTH = 1000
_CALLBACK = ctypes.CFUNCTYPE(None, ctypes.c_int64)
_write_answer = Struct("4d").pack_into


class Line(NamedTuple):
    """Compiled code calls `ask` with an action, and finds the outcome in `answer`."""

    ask: Any
    answer: Floats


@kernel
def reset(world: Line, rng: Rng) -> int:
    return step(world, rng, 0, RESET)[0]


@kernel
def step(world: Line, rng: Rng, state: int, action: int) -> tuple[int, float, bool, bool]:
    world.answer[0] = _FAILED
    world.ask(action)
    return int(world.answer[0]), world.answer[1], world.answer[2] != 0, world.answer[3] != 0


class LiveWorld:
    """A real environment that can be put back as it was.

    Gymnasium has no way to save one. So it is seeded afresh every thousand steps or so, and its
    state is the number of that `seeding` and the `log` of actions since.
    """

    def __init__(self, recipe: Recipe, seed: int, seeding: int = 0, log: Iterable[int] = ()):
        self.env, self.seed = NumberedEnv(recipe), seed
        self.seeding = seeding
        self.log: list[int] = []
        self._failure: BaseException | None = None
        self._answer = bytearray(4 * 8)
        self.line = Line(_CALLBACK(self._ask), np.frombuffer(self._answer))
        for action in log:
            if action != RESET and self.state is None:  # It has gone another way this time.
                self.log = []
                break
            self._ask(action)
        self.raise_failure()

    @property
    def state(self) -> int | None:
        """Where the environment stands; None between episodes."""
        state, _, terminated, truncated = self.line.answer.tolist()
        return None if terminated or truncated or not self.log else int(state)

    def raise_failure(self) -> None:
        """An exception cannot pass through compiled code, so it waits here."""
        failure, self._failure = self._failure, None
        if failure:
            with self.env.blamed():
                raise failure

    def _ask(self, action: int) -> None:
        try:
            outcome = (self._reset(), 0, 0, 0) if action == RESET else self.env.step(action)
            self.log.append(action)
            _write_answer(self._answer, 0, *outcome)
        except BaseException as failure:
            self._failure = failure

    def _reset(self) -> int:
        if len(self.log) >= _LOG_LENGTH:
            self.seeding, self.log = self.seeding + 1, []
        if self.log:
            return self.env.reset()
        seeds = np.random.SeedSequence([self.seed, self.seeding, 1])
        return self.env.reset(int(seeds.generate_state(1)[0]))
