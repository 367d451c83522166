"""Deciding whether an environment's `P` tells the truth about its `step`.

A random walk seldom meets the rare reward that matters most. So further walks are steered, by `P`
itself, to whatever it promises that has not yet been seen.
"""

from collections import Counter
from math import sqrt

import numpy as np

from tui_lake.text import number, percent
from tui_lake.worlds.environment import NumberedEnv
from tui_lake.worlds.model import Flags, Floats, Model, Unfaithful, model_from

_RESETS = 500
_RANDOM_STEPS, _STEERED_STEPS, _STEERED_WALKS = 10_000, 2_000, 10
_LONG_EPISODE = 2_000
_PLANNING_WORK = 10_000_000


def faithful_model(env: NumberedEnv) -> Model:
    """The environment as arrays. Raises Unfaithful if only its steps can be trusted."""
    inner = env.env.unwrapped
    states, actions = env.ranges[0], range(env.first_action, env.first_action + env.n_actions)
    if len(env.parts) > 1:
        states = range(env.n_states)
    table = inner.P  # type: ignore[attr-defined]
    model = model_from(lambda s, a: table[s][a], _start_distribution(env), states, actions)
    if env.wrappers or not type(inner).__module__.startswith("gymnasium.envs.toy_text"):
        _Probe(model, env).run()
    return model


def _start_distribution(env: NumberedEnv) -> Floats:
    declared = getattr(env.env.unwrapped, "initial_state_distrib", None)
    if declared is None:  # Then only a fixed start is known exactly.
        starts = {env.reset(seed) for seed in range(_RESETS)}
        if len(starts) > 1:
            raise Unfaithful("the start varies, and no initial_state_distrib says how")
        return np.asarray(np.arange(env.n_states) == starts.pop(), np.float64)
    start = np.array(declared, dtype=np.float64).ravel()
    if len(start) != env.n_states or start.min() < 0 or not np.isclose(start.sum(), 1):
        raise Unfaithful("initial_state_distrib is not a probability for each state")
    return start


class _Probe:
    """Takes real steps, and compares how often each outcome comes with how often it should."""

    def __init__(self, model: Model, env: NumberedEnv) -> None:
        self.model, self.env = model, env
        self.rng = np.random.default_rng(0)
        self.tries: Counter[tuple[int, int]] = Counter()
        self.outcomes: Counter[tuple[int, int, int, float, bool]] = Counter()
        self.unseen = model.probability > 0

    def run(self) -> None:
        model, env = self.model, self.env
        for state, seen in Counter(env.reset(seed) for seed in range(_RESETS)).items():
            if not _likely(seen, _RESETS, model.start[state]):
                raise Unfaithful(
                    f"episodes start in state {env.name_state(state)} {percent(seen / _RESETS)} of "
                    f"the time, not {percent(model.start[state])}"
                )
        self._walk(np.zeros(model.reward.shape[:2]), _RANDOM_STEPS)
        # Putting off the end for as long as can be shows up a clock of the environment's own.
        self._walk(-self._chance_of(model.terminated, avoiding=True), _RANDOM_STEPS)
        for _ in range(_STEERED_WALKS):
            chances = (self._chance_of(wanted) for wanted in (self._new_kinds(), self.unseen))
            chance = next((each for each in chances if model.start @ each.max(axis=1) > 0), None)
            if chance is None:
                return
            self._walk(chance, _STEERED_STEPS, straying=0.1)
        if env.wrappers and (kinds := self._new_kinds()).any():
            state, action, _ = np.argwhere(kinds)[0]
            raise Unfaithful(
                f"{env.wrappers[0]} may change what {self._name(state, action)} pays, and no walk "
                "got that far"
            )

    def _new_kinds(self) -> Flags:
        """The outcomes whose reward and ending have not been seen together anywhere."""
        kind = self.model.reward + 1j * self.model.terminated
        seen = (self.model.probability > 0) & ~self.unseen
        return self.unseen & ~np.isin(kind, kind[seen]) & self._is_reached()[:, None, None]

    def _is_reached(self) -> Flags:
        model, reached = self.model, self.model.start > 0
        frontier = np.flatnonzero(reached)
        while len(frontier):
            onward = (model.probability[frontier] > 0) & ~model.terminated[frontier]
            frontier = np.unique(model.next_state[frontier][onward])
            frontier = frontier[~reached[frontier]]
            reached[frontier] = True
        return reached

    def _chance_of(self, wanted: Flags, *, avoiding: bool = False) -> Floats:
        """For each state and action, the discounted chance of meeting such an outcome."""
        model, values = self.model, np.zeros(len(self.model.start))
        choose = np.min if avoiding else np.max
        for _ in range(min(max(_PLANNING_WORK // wanted.size, 20), 200)):
            chance = model.expect(np.where(wanted, 1.0, 0.99 * model.ahead(values)))
            values, before = choose(chance, axis=1), values
            if np.allclose(values, before, rtol=1e-3, atol=0):
                break
        return chance

    def _walk(self, appeal: Floats, steps: int, straying: float = 0.0) -> None:
        """Take the most appealing actions, but for a share of the steps that stray at random."""
        env, noise = self.env, self.rng.random((steps, self.env.n_actions))
        state = length = 0
        for draws in noise:
            state = state if length else env.reset()
            row = appeal[state]
            action = int((draws * ((row == row.max()) | (draws[0] < straying))).argmax())
            next_state, reward, terminated, truncated = env.step(action)
            length += 1
            if truncated and length != env.own_limit:
                raise Unfaithful(
                    f"the environment cut an episode short itself, at step {length:,}, after "
                    f"{self._name(state, action)}"
                )
            self.tries[state, action] += 1
            self.outcomes[state, action, next_state, reward, bool(terminated)] += 1
            over = terminated or truncated or length == _LONG_EPISODE
            state, length = next_state, 0 if over else length
        self._compare()

    def _compare(self) -> None:
        model, seen = self.model, np.array(list(self.outcomes))
        at = tuple(seen[:, :2].T.astype(np.int64))
        next_state, reward, terminated = seen[:, 2:].T[:, :, None]
        same = (
            (model.next_state[at] == next_state)
            & (abs(model.reward[at] - reward) <= 1e-6 * abs(reward))
            & (model.terminated[at] == terminated)
        )
        np.logical_and.at(self.unseen, at, ~same)
        chances = (model.probability[at] * same).sum(axis=1).tolist()
        for (outcome, times), chance in zip(self.outcomes.items(), chances, strict=True):
            if not _likely(times, tries := self.tries[outcome[:2]], chance):
                state, action, reached, paid, ended = outcome
                raise Unfaithful(
                    f"{self._name(state, action)} led to state {self.env.name_state(reached)} with "
                    f"reward {number(paid)}{', ending the episode,' if ended else ''} in {times:,} "
                    f"of {tries:,} tries, where P gives that a chance of {percent(chance)}"
                )

    def _name(self, state: int, action: int) -> str:
        return f"state {self.env.name_state(state)}, action {action + self.env.first_action}"


def _likely(seen: int, tries: int, chance: float) -> bool:
    spread = sqrt(tries * chance * max(1 - chance, 0))
    return chance > 0 and abs(seen - tries * chance) <= 5 * spread + 4
