"""The rules of every world that is walked tile by tile, as arrays."""

from math import ceil

import numpy as np

from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.worlds.actions import DOWN, LEFT, RIGHT, UP
from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Counts, Model
from tui_lake.worlds.world import World

ACTIONS = (LEFT, DOWN, RIGHT, UP)


def grid_world(title: str, grid: Grid, success_rate: float, step_reward: float) -> World:
    model, arrivals = _model(grid, success_rate, step_reward)
    goals = grid.where(["goal"]).ravel()
    pays_only_for_goals = not np.any(model.reward, where=~model.success)
    return World.of_model(
        title,
        model,
        ACTIONS,
        max_steps=_step_limit(grid),
        task=_task(grid, success_rate, step_reward),
        goals=goals if goals.any() else None,
        headline="success" if goals.any() and pays_only_for_goals else "return",
        grid=grid,
        arrivals=arrivals,
    )


def _model(grid: Grid, success_rate: float, step_reward: float) -> tuple[Model, Counts]:
    """Outcomes come in Gymnasium's order, so that the same draws give the same episodes."""
    sideways = (1.0 - success_rate) / 2.0
    chances = {-1: sideways, 0: success_rate, 1: sideways}
    turns = [turn for turn, chance in chances.items() if chance]
    ways = (np.arange(len(ACTIONS))[:, None] + turns) % len(ACTIONS)
    down, right = np.moveaxis(np.array([action.offset for action in ACTIONS])[ways], -1, 0)

    kinds, palette = grid.kinds.ravel(), grid.palette
    here = np.arange(len(kinds))[:, None, None]
    row, column = np.divmod(here, grid.width)
    wind = np.array(grid.wind or [0] * grid.width)[column]
    there = np.clip(row + down - wind, 0, grid.height - 1) * grid.width
    there += np.clip(column + right, 0, grid.width - 1)
    there = np.where(grid.where(["wall"]).ravel()[there], here, there)

    arrivals = kinds[there]
    reward = np.array([step_reward if t.reward is None else t.reward for t in palette])[arrivals]
    terminated = np.array([tile.ends for tile in palette])[arrivals]
    jump = np.array([grid.state_at(*tile.to) if tile.to else -1 for tile in palette])[arrivals]
    next_state = np.where(jump >= 0, jump, there).astype(np.uint32)
    probability = np.broadcast_to([chances[turn] for turn in turns], there.shape).copy()

    # Where no one stands, each action has one outcome: an ending in that same place.
    playable, first = grid.stood_on(len(kinds)), np.arange(len(turns)) == 0
    probability[~playable], terminated[~playable], reward[~playable] = first, first, 0
    next_state[~playable] = here[~playable] * first
    starts = np.array([tile.start for tile in palette])[kinds]
    model = Model(
        probability, next_state, reward * 1.0, terminated, terminated, starts / starts.sum()
    )
    return model.with_goals(grid.where(["goal"]).ravel(), playable), arrivals


def _step_limit(grid: Grid) -> int:
    """Gymnasium's own on its two lakes. In a maze, the way can lead past every tile."""
    walls = grid.where(["wall"])
    winding = 2 * int((~walls).sum()) if walls.any() else 0
    return min(max(ceil(12.5 * (grid.height + grid.width)), winding), MAX_STEP_LIMIT)


def _task(grid: Grid, success_rate: float, step_reward: float) -> str:
    goal = next((tile.symbol for tile in grid.palette if tile.look == "goal"), None)
    danger = next((tile.noun for tile in grid.palette if tile.look == "danger"), None)
    aim = f"Reach {goal}" if goal else "Earn as much reward as you can"
    words = [f"{aim} without falling into {danger}." if danger else f"{aim}."]
    if step_reward:
        words.append(f"A step {'pays' if step_reward > 0 else 'costs'} {abs(step_reward):g}.")
    if grid.wind:
        words.append("The wind pushes up." if min(grid.wind) >= 0 else "The wind pushes.")
    if success_rate < 1:
        odds = (
            "2 times in 3"
            if success_rate == 1 / 3
            else f"{100 * (1 - success_rate):.3g}% of the time"
        )
        is_icy = any(tile.look == "floor" and not tile.material for tile in grid.palette)
        words.append(f"{'The ice is slippery: a' if is_icy else 'A'} move slips sideways {odds}.")
    return " ".join(words)
