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

from tui_lake.worlds.actions import DOWN, LEFT, RIGHT, UP, Action
from tui_lake.worlds.environment import NumberedEnv
from tui_lake.worlds.grid import Grid, Tile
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
        goals = self.world.goals
        return last.terminated and goals is not None and bool(goals[last.next_state])

    def state_after(self, steps: int) -> int:
        return self.moves[steps - 1].next_state if steps else self.start

    def ending(self) -> str:
        if not self.moves[-1].terminated:
            return "ran out of steps"
        if self.world.name_ending:
            return self.world.name_ending(self.moves[-1].next_state, self.moves[-1].reward)
        if self.succeeded:
            return self.world.won
        tile = tile_reached(self.world, self.moves[-1])
        return tile.arrival if tile and tile.arrival else "ended"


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


def tile_reached(world: World, move: Move) -> Tile | None:
    """It is not the next state's own if it sends the agent elsewhere, as the cliff does."""
    grid, model = world.grid, world.model
    if grid is None or model is None or world.arrivals is None:
        return grid.tile(move.next_state) if grid else None
    at = (move.state, move.action)
    fits = (model.next_state[at] == move.next_state) & (model.reward[at] == move.reward)
    return grid.palette[int(world.arrivals[at][(fits * model.probability[at]).argmax()])]


def actual_move(world: World, state: int, next_state: int, wind: int = 0) -> Action | None:
    """The one-tile move that leads from one state to the other, if there is one."""
    if world.grid is None or not world.grid.is_a_place:
        return None
    (row, column, _), (to_row, to_column, _) = map(world.grid.locate, (state, next_state))
    offset = (to_row - row + wind, to_column - column)
    return next((action for action in (LEFT, DOWN, RIGHT, UP) if action.offset == offset), None)


class Result(NamedTuple):
    """What came of a move."""

    words: str
    """As in "slipped → right"."""
    is_mishap: bool = False


def result_of(world: World, move: Move) -> Result:
    chosen, grid, tile = world.actions[move.action], world.grid, tile_reached(world, move)
    if grid is None or not grid.is_a_place:
        return Result(f"reached {world.describe_state(move.next_state)}")
    if tile and tile.to:
        return Result(tile.arrival, tile.look == "danger")
    wind = grid.wind[grid.locate(move.state)[1]] if grid.wind else 0
    actual = actual_move(world, move.state, move.next_state, wind)
    if actual:  # By the world's own name for it, such as west.
        actual = next((own for own in world.actions if own.offset == actual.offset), actual)
    if chosen.offset is None:
        done = "done" if move.next_state != move.state else "not possible here"
        return Result(f"moved {actual.label}" if actual else done)
    blown = f"blown {'↑' if wind > 0 else '↓'}{abs(wind)}"
    if actual is None and wind and move.state != move.next_state:
        return Result(f"{blown}, to the edge")
    if actual is None:
        ways = [way for way in world.actions if _is_blocked(grid, move.state, way, wind)]
        return _bump(chosen, ways)
    words = f"{'moved' if actual == chosen else 'slipped'} {actual.label}"
    return Result(f"{words}, {blown}" if wind else words, actual != chosen)


def _is_blocked(grid: Grid, state: int, way: Action, wind: int) -> bool:
    if way.offset is None:
        return False
    row, column, layer = grid.locate(state)
    to_row = min(max(row + way.offset[0] - wind, 0), grid.height - 1)
    to_column = min(max(column + way.offset[1], 0), grid.width - 1)
    return (
        (to_row, to_column) == (row, column)
        or grid.tile(grid.state_at(to_row, to_column, layer)).look == "wall"
        or (to_column != column and (row, min(column, to_column)) in grid.fences)
    )


def _bump(chosen: Action, blocked: Sequence[Action]) -> Result:
    """Why a move led nowhere. If the way chosen was open, it slipped to one side."""
    if chosen in blocked:
        return Result("hit a wall")
    sides = [way for way in blocked if not np.dot(way.offset or (), chosen.offset or ())]
    if not sides:
        return Result("did not move")
    return Result(f"slipped {f'{sides[0].label} ' * (len(sides) == 1)}into a wall", True)
