"""Q-learning for a Gymnasium loop of your own, on the same kernels as tui-lake's loop."""

from math import isfinite
from operator import index

import numpy as np
from numpy.typing import ArrayLike

from tui_lake.compiling import compiled, for_types_of
from tui_lake.config import Config, resolve
from tui_lake.errors import InputError
from tui_lake.learners import q_learning
from tui_lake.rule.agent import Agent, Step, count_visit
from tui_lake.rule.exploration import choose, greedy
from tui_lake.rule.schedules import lowered
from tui_lake.rule.table import rank
from tui_lake.training.agents import new_agent
from tui_lake.worlds.model import Counts, Floats


class QLearningAgent:
    """An epsilon-greedy Q-learner. Its defaults are the `classic` preset's.

    It takes `alpha`, `gamma`, `epsilon`, `epsilon_min`, `epsilon_decay`, `initial_value`,
    `ties` and `seed`, as `Config` does. `q_table`, `alpha` and `epsilon` can be changed later.
    """

    # So that setting anything else is an error, not ignored.
    __slots__ = ("_agent", "_config", "_kernels", "_n_actions", "_n_states")

    def __init__(self, n_states: int, n_actions: int, **settings: float | str) -> None:
        if min(n_states, n_actions) < 1:
            raise InputError("An agent needs at least one state and one action.")
        if unknown := settings.keys() - _SETTINGS:
            raise InputError(f"QLearningAgent takes {', '.join(_SETTINGS)}; not {min(unknown)}.")
        self._config = resolve(Config(preset="classic", **settings))
        start = np.full((n_states, n_actions), self._config.initial_value)
        self._agent = new_agent(self._config, start)
        self._n_states, self._n_actions = start.shape
        self._kernels = _Kernels(self._agent)

    @property
    def q_table(self) -> Floats:
        return self._agent.table.values

    @q_table.setter
    def q_table(self, values: ArrayLike) -> None:
        if np.shape(values) != self.q_table.shape:
            raise InputError(f"Expected shape {self.q_table.shape}, not {np.shape(values)}.")
        self.q_table[...] = values

    @property
    def epsilon(self) -> float:
        return float(self._agent.epsilon[0])

    @epsilon.setter
    def epsilon(self, value: float) -> None:
        self._agent.epsilon[0] = Config(epsilon=value)["epsilon"]

    @property
    def alpha(self) -> float:
        return float(self._agent.alpha[0])

    @alpha.setter
    def alpha(self, value: float) -> None:
        self._agent.alpha[0] = Config(alpha=value)["alpha"]

    @property
    def gamma(self) -> float:
        return self._config.gamma

    def act(self, state: int, explore: bool = True) -> int:
        if not 0 <= state < self._n_states:
            raise _outside("state", state, self._n_states)
        return self._kernels.act(self._agent, index(state), explore)

    def update(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> float:
        """Learn from one step, and return its TD error. Pass `terminated`, never `truncated`."""
        # Written out, since a call to a checking function would cost as much as the update.
        if not 0 <= state < self._n_states:
            raise _outside("state", state, self._n_states)
        if not 0 <= next_state < self._n_states:
            raise _outside("state", next_state, self._n_states)
        if not 0 <= action < self._n_actions:
            raise _outside("action", action, self._n_actions)
        if not isfinite(reward):
            raise InputError(f"The reward is {reward}.")
        return self._kernels.update(
            self._agent, index(state), index(action), float(reward), index(next_state), terminated
        )

    def decay_epsilon(self) -> None:
        self._agent.epsilon[0] = lowered(self._agent.tuning.epsilon, self.epsilon)

    def get_policy(self) -> Counts:
        """The best action in each state; the first, where several are equal."""
        best: Counts = self.q_table.argmax(axis=1)
        return best


class _Kernels:
    """Every agent has the same types, so they need not be looked at in each call."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.act = for_types_of(_act, agent, 0, True)
        self.update = for_types_of(_update, agent, 0, 0, 0.0, 0, True)

    def __reduce__(self) -> tuple[type, tuple[Agent]]:
        """Compiled code cannot be pickled or copied."""
        return _Kernels, (self.agent,)


def _outside(name: str, value: int, size: int) -> InputError:
    return InputError(f"{name} {value} is outside 0 to {size - 1}.")


_SETTINGS = "alpha gamma epsilon epsilon_min epsilon_decay initial_value ties seed".split()  # noqa: SIM905


@compiled
def _act(agent: Agent, state: int, explore: bool) -> int:
    rank(agent.table, state)  # The user may have edited the table.
    return choose(agent, state)[0] if explore else greedy(agent, state)


@compiled
def _update(
    agent: Agent, state: int, action: int, reward: float, next_state: int, terminated: bool
) -> float:
    rank(agent.table, next_state)
    count_visit(agent, state, action)
    step = Step(state, action, reward, next_state, terminated, False, 0)
    update = q_learning.learn(agent, None, step)
    return update.target - update.old
