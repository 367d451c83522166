"""What comes out of the editor is the world that was drawn, and nothing else has changed."""

from pathlib import Path

import numpy as np
import pytest

from tui_lake import Config, InputError
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.drawing import Drawing
from tui_lake.worlds.grid_file import TileRules

OWN_GRID = """
title = "Mine"
rows = ["s ❄️ A w", ". F H g"]
success_rate = 0.7
step_reward = -0.5
wind = [0, 1, 0, 0]
[tiles]
A = { reward = 10, to = [1, 0] }
F = { reward = -2 }
H = { reward = -4 }
G = { reward = 2, ends = false }
"❄️" = { reward = 1 }
"""
WORLDS = [
    Config(env="windy"),
    Config(env="dyna-maze"),
    Config(env="four-by-three", step_reward=-2, max_steps=30),
    Config(env="small-grid"),
    Config(env="CliffWalking-v1"),
    Config(env="CliffWalking-v1", slippery=True),
    Config(env="mine.toml"),
    Config(env="plain.toml"),
    Config(),
    Config(preset="primer"),
    Config(map="8x8", success_rate=0.8, goal_reward=5, hole_reward=-3, step_reward=-0.1),
    Config(step_reward=-0.1),
]


def rules_of(request):
    """By state and the way aimed: the odds of each next state, the reward, the chance of an end."""
    world = build_world(request)
    model, moves = world.model, sorted(range(4), key=lambda at: world.actions[at].offset)
    odds = (model.probability[..., None] * np.eye(world.n_states)[model.next_state]).sum(axis=2)
    means = [(model.probability * each).sum(axis=2) for each in (model.reward, model.terminated)]
    by_move = [each[world.playable][:, moves].ravel() for each in (odds, *means)]
    return np.concatenate([*by_move, model.start, [world.max_steps]])


@pytest.mark.parametrize("asked", WORLDS, ids=repr)
def test_a_world_passes_through_the_editor_unchanged(asked):
    Path("mine.toml").write_text(OWN_GRID)
    Path("plain.toml").write_text('rows = ["S#.", ".HG"]\nstep_reward = -1\nsuccess_rate = 0.5')
    drawing = Drawing.of_world(asked)
    Path("saved.toml").write_text(drawing.text_for(Path("saved.toml")))
    for request in (drawing.request(), Config(env="saved.toml")):
        assert rules_of(request) == pytest.approx(rules_of(asked))


@pytest.mark.parametrize("env", ["Taxi-v4", "Blackjack-v1", "gambler", "random-walk", "forest"])
def test_other_worlds_are_not_grids_to_draw_on(env):
    assert Drawing.of_world(Config(env=env)) is None


def test_a_lake_becomes_a_grid_with_its_first_reward_tile_and_a_lake_again_without():
    lake = Drawing.of_world(Config(gamma=0.9)).painted(0, 1, "#")
    assert lake.request() == Config(gamma=0.9, map=["S#FF", "FHFH", "FFFH", "HFFG"])
    grid, symbol = lake.with_tile(TileRules(reward=3))
    grid = grid.painted(1, 0, symbol)
    world = build_world(grid.request())
    assert (world.headline, world.model.reward.max(), grid.request()["gamma"]) == ("return", 3, 0.9)
    with pytest.raises(InputError, match=r"end it in \.toml"):
        grid.text_for(Path("lake.txt"))
    assert grid.painted(1, 0, "F").request() == lake.request()


def test_each_kind_of_tile_has_a_symbol_of_its_own():
    drawing, symbols = Drawing.of_world(Config()), []
    for reward in [*range(-40, 40), 7]:
        drawing, symbol = drawing.with_tile(TileRules(reward=reward))
        symbols.append(symbol)
    assert len({*symbols} - {*"SFHGWsfhgw#."}) == 80
    assert symbols[-1] == symbols[47]


def test_resizing_takes_the_goal_and_the_wind_along():
    assert Drawing.of_lake(Config(), ("SF", "HG")).resized(3, 3).rows == ("SFF", "HFF", "FFG")
    windy = Drawing.of_world(Config(env="windy")).resized(7, 8).resized(7, 9)
    assert build_world(windy.request()).grid.wind == (0, 0, 0, 1, 1, 1, 2, 2, 0)
