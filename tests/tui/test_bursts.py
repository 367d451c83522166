"""Keys that come faster than the screen, in terminals of any size."""

from pathlib import Path
from random import Random

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from tests.tui.driving import running
from tui_lake import Config
from tui_lake.tui.keys.commands import COMMANDS

# All but those that quit, or start other processes.
KEYS = sorted({key for c in COMMANDS for key in c.keys.split(",")} - set("qrRw"))
KEYS += ["escape", "enter", "pagedown", "pageup", "backspace", "ctrl+p", "/", "F", "H", "#"] * 2
SIZES = [(1, 1), (9, 5), (12, 30), (44, 14), (80, 10), (78, 22)]
SCREENS = {
    "main": "",
    "list": "1 enter",
    "form": "1 up enter down enter",
    "lesson": "3 [ y",
    "rewound": "2 left z",
    "replay": "4 ] z",
    "play": "P down t right",
    "editor": "m",
    "reward": "m $",
    "compare": "d",
    "help": "?",
    "open": "o",
    "save": "s",
    "palette": ":",
}
WORLDS = [{}, {"env": "Taxi-v4", "algorithm": "reinforce"}, {"env": "Blackjack-v1"}]


def burst(app, keys):
    """As the terminal's reader does: all at once, with no wait for the app."""
    for key in keys:
        character = " " if key == "space" else key if len(key) == 1 else None
        app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))


def resize(app, size):
    app._driver._size = size
    app.post_message(events.Resize(Size(*size), Size(*size)))


async def return_to_main(app):
    await app.until(lambda: True)
    while app.screen is not app.main:
        await app.pop_screen()
    await app.type("escape")


@pytest.mark.parametrize("key", ["pagedown", "pageup", "enter"])
async def test_a_key_right_behind_the_one_that_opens_the_palette(key):
    async with running() as app:
        burst(app, [":", key])
        await app.until(lambda: True)
        assert app.is_running


async def test_a_burst_has_the_effect_of_the_same_keys_typed_slowly():
    async with running() as app:
        await app.type("v")
        burst(app, [":", "escape", "escape", "s", *"mine", "enter", "3"])
        burst(app, ["1", "k", "enter", "j", "enter", *"42", "enter", "s", "escape", "escape", "4"])
        await app.until(lambda: Path("mine.npz").exists())
        assert (app.screen, app.main.pane.NAME, app.draft["seed"]) == (app.main, "replay", 42)


@pytest.mark.parametrize("world", WORLDS, ids=["lake", "taxi", "blackjack"])
async def test_every_screen_at_every_size(world):
    async with running(Config(episodes=200, **world)) as app:
        await app.train("+ + t")
        await app.type("p 1 j j j l k k k")
        await app.train("t")
        for keys in SCREENS.values():
            await app.type(keys)
            for size in SIZES:
                resize(app, size)
                await app.pilot.pause(0.01)
            await return_to_main(app)
        assert app.is_running


async def test_the_sweep_screen_at_every_size():
    async with running() as app:
        await app.type("R")
        await app.enter("alpha=0.1,0.5 seeds=3")
        await app.until(lambda: "finished: 6 of 6" in app.text)
        for size in SIZES:
            resize(app, size)
            await app.type("down right")
        assert "finished" in app.text


@pytest.mark.parametrize("seed", range(len(WORLDS)))
async def test_random_bursts_and_resizes_never_break_the_app(seed):
    random = Random(seed)
    async with running(Config(episodes=200, **WORLDS[seed])) as app:
        await app.train("+ + t")
        await app.type("p v")
        for opening in SCREENS.values():
            burst(app, opening.split())
            for _ in range(3):
                burst(app, random.choices(KEYS, k=random.randint(1, 8)))
                resize(app, (random.randint(1, 130), random.randint(1, 40)))
                await app.pilot.pause(0.001)
            burst(app, ["escape", "escape", "x"])
            await return_to_main(app)
        assert app.is_running
