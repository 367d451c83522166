"""Drawing grids in the editor, and playing in every world."""

import re
import time
import tomllib
from pathlib import Path

import pytest

from tests.tui.driving import running
from tests.tui.test_bursts import burst
from tui_lake import Config
from tui_lake.storage.recent import LAKES
from tui_lake.tui.screens.dialogs import Offer
from tui_lake.worlds.catalogue import built_in_kinds


async def test_walls_and_rewards_are_painted_judged_saved_and_used():
    async with running(Config(map=["SFFG", "FFFF"], slippery=False)) as app:
        await app.type("m l # j space")
        assert "lake · ceiling 0.0% success" in app.text
        await app.type("$ - 3 down enter")
        assert "grid · ceiling 0 return" in app.text
        await app.type("l $ 7 enter")
        assert "ceiling 4 return" in app.text
        await app.type("s enter enter")
        assert app.view.run.target.ceiling == 4
    saved = tomllib.loads(Path("my-grid.toml").read_text())
    assert saved["rows"] == ["S#FG", "F-+F"]
    assert saved["tiles"] == {"-": {"reward": -3, "ends": False}, "+": {"reward": 7, "ends": True}}


@pytest.mark.parametrize("leaving", ["ctrl+c", ""], ids=["ctrl+c", "cut off"])
@pytest.mark.parametrize("env", ["windy", "dyna-maze"])
async def test_an_unfinished_grid_is_kept_whole(env, leaving):
    async with running(Config(env=env)) as app:
        await app.type("m # j j F j F")  # Over the start, too.
        drawn = app.screen.drawing.described
        assert "no start" in app.text or "no S" in app.text
        await app.type(leaving)
    assert len(LAKES.files()) == 1
    async with running(Config()) as app:
        await app.type("y" if isinstance(app.screen, Offer) else "o enter")
        assert app.screen.drawing.described == drawn
        await app.type("l S enter")
        assert (app.resolved.slippery, app.resolved.max_steps) == (False, 1000)


async def test_keys_right_behind_m_reach_the_editor():
    async with running() as app:
        app.do(lambda _: time.sleep(0.3))
        burst(app, ["m", "l", "space", "enter"])
        await app.until(lambda: app.draft.keys() & {"map", "env"})
        assert app.draft["map"][0] == "SHFF"


@pytest.mark.parametrize("env", [name for name, kind in built_in_kinds().items() if kind.about])
async def test_every_action_of_every_world_can_be_played(env):
    async with running(Config(env=env), size=(80, 24)) as app:
        await app.type("P t")
        actions = app.view.run.world.actions
        for at in {0, len(actions) // 2, len(actions) - 1}:
            keys = f"{at + 1}" if len(actions) < 10 else f"{' '.join(actions[at].arrow)} enter"
            await app.type(f"n {keys}")
            assert [move.action for move in app.screen.tally.episode.moves] == [at]
            assert actions[at].name in app.text


async def test_where_actions_are_not_moves_the_arrows_choose_one():
    async with running(Config(env="gambler")) as app:
        await app.type("P down right right left enter")
        assert "chose stake 12" in app.text


@pytest.mark.parametrize("world", [{"env": "Taxi-v4"}, {"map": "random:32x32"}])
async def test_play_shows_the_whole_task(world):
    async with running(Config(**world), size=(80, 24)) as app:
        await app.type("P")
        assert app.view.run.world.task in " ".join(app.text.split())


async def test_play_shows_a_hand_and_how_it_ended():
    async with running(Config(env="Blackjack-v1"), size=(80, 24)) as app:
        await app.type("P")
        assert all(words in app.text for words in ("your sum", "dealer shows", "another card"))
        while not app.screen.tally.episode.ended:
            await app.type("2")
        total = app.screen.tally.episode.moves[-1].next_state // 22
        assert "went bust" in app.text
        assert re.search(rf"│ +{total} +│", app.text)
