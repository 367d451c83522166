"""Playing a policy in the real Gymnasium environment, and putting its moves into words."""

from bisect import bisect
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from random import Random
from typing import NamedTuple

import numpy as np

from tui_lake.worlds.environment import NumberedEnv
from tui_lake.worlds.grid import Action
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World


class Move(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


@dataclass(frozen=True)
class Episode:
    world: World
    start: int
    moves: Sequence[Move]
    seed: int | None = None
    """What the environment was reset with, if that is all it takes to play this again."""

    @property
    def total_reward(self) -> float:
        return sum(move.reward for move in self.moves)

    @property
    def ended(self) -> bool:
        return bool(self.moves) and (self.moves[-1].terminated or self.moves[-1].truncated)

    @property
    def succeeded(self) -> bool:
        last = self.moves[-1]
        return last.terminated and bool(self.world.goals[last.next_state])

    def state_after(self, steps: int) -> int:
        return self.moves[steps - 1].next_state if steps else self.start

    def ending(self) -> str:
        if not self.moves[-1].terminated:
            return "ran out of steps"
        if not self.world.has_goal:
            return "ended"
        if self.world.recipe.family == "taxi":
            return "delivered the passenger"
        return "reached the goal" if self.succeeded else "fell into a hole"


@contextmanager
def borrowed_env(world: World) -> Iterator[NumberedEnv]:
    try:
        env = world.spare_envs.pop()
    except IndexError:
        env = NumberedEnv(world.recipe)
    try:
        with env.blamed():
            yield env
    finally:
        world.spare_envs.append(env)


def play(
    world: World, policy: Floats, seed: int, episodes: int | None = None
) -> Generator[Episode]:
    """Real episodes under a policy, given as each action's probability in each state."""
    draw = Random(seed).random
    thresholds: dict[int, list[float]] = {}
    with borrowed_env(world) as env:
        for index in count() if episodes is None else range(episodes):
            start = state = env.reset(None if index else seed)
            moves = []
            for step in range(1, world.max_steps + 1):
                if state not in thresholds:
                    thresholds[state] = policy[state].cumsum().tolist()
                action = bisect(thresholds[state], draw() * thresholds[state][-1])
                next_state, reward, terminated, truncated = env.step(action)
                truncated = bool(truncated or step == world.max_steps)
                moves.append(Move(state, action, reward, next_state, bool(terminated), truncated))
                if terminated or truncated:
                    break
                state = next_state
            yield Episode(world, start, moves, None if index else seed)


def play_one(world: World, policy: Floats, seed: int) -> Episode:
    (episode,) = play(world, policy, seed, 1)
    return episode


@lru_cache(maxsize=8)
def is_repeatable(world: World) -> bool:
    """Whether the same seed and actions always lead the same way, as rewinding needs."""
    if world.model:
        return True

    def walk() -> list[Move]:
        episodes = play(world, np.ones(world.shape), seed=0)
        with closing(episodes):
            return list(islice((move for each in episodes for move in each.moves), 1000))

    return walk() == walk()


def actual_move(world: World, state: int, next_state: int) -> Action | None:
    """The one-tile move that leads from one state to the other, if there is one."""
    if world.grid is None:
        return None
    (row, column, _), (to_row, to_column, _) = map(world.grid.locate, (state, next_state))
    offset = (to_row - row, to_column - column)
    return next((action for action in world.actions if action.offset == offset), None)


def describe_result(world: World, move: Move) -> str:
    """What came of a move, as in "slipped → right"."""
    chosen = world.actions[move.action]
    if world.grid is None:
        return f"reached {world.name_state(move.next_state)}"
    if chosen.offset is None:
        return "done" if move.next_state != move.state else "not possible here"
    if world.recipe.family == "cliff" and move.reward < -1:
        return "fell off the cliff"
    actual = actual_move(world, move.state, move.next_state)
    if actual is None:
        return "hit a wall"
    return f"{'moved' if actual == chosen else 'slipped'} {actual.label}"
