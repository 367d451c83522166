"""The Config pane, its lists, and the keys."""

from pathlib import Path

import pytest

from tests.tui.driving import QUICK, running
from tests.tui.test_bursts import burst
from tui_lake import Config
from tui_lake.config import SETTINGS
from tui_lake.tui.form.wording import LINES
from tui_lake.tui.preferences import Preferences
from tui_lake.worlds.catalogue import built_in_kinds


def form(app):
    return [" ".join(line.split()) for line in app.main.config.canvas.text.splitlines()]


async def pick(app, setting, text):
    await app.choose(setting)
    await app.type("enter")
    await app.enter(text)


async def test_it_opens_on_what_people_come_for_with_the_task_beneath():
    async with running(Config(gamma=0.9)) as app:
        await app.type("z")
        *rows, more = form(app)[:10]
        assert rows == [
            "world Frozen Lake",
            "map 4x4",
            "ice slippery",
            "algorithm Q-learning",
            "preset default",
            "gamma 0.9",
            "alpha 0.05 → 0",
            "epsilon 1 → 0.01",
            "length 3.2M steps",
        ]
        assert "slips sideways" in form(app)[-1]
        await app.type("k enter")
        assert more == f"▸ {len(app.main.config.names()) - 10} more"
        assert "seed 0" in form(app)
        await app.type("enter k k k")
        assert "The learning rate" in form(app)[-2]


async def test_the_list_of_worlds_has_a_line_on_each_and_typing_there_is_only_typing():
    async with running(size=(120, 50)) as app:
        await app.type("enter")
        assert all(kind.about[:50] in app.text for kind in built_in_kinds().values())
        await app.type("t q v 3 ? backspace escape")
        assert (app.view.status, app.draft, app.screen) == ("ready", QUICK, app.main)
        await app.type("enter t a x enter")
        assert app.view.run.world.title.startswith("Taxi")


def test_every_choice_has_its_line():
    for name, setting in SETTINGS.items():
        assert set(setting.choices) <= set(LINES.get(name, ())), name


@pytest.mark.parametrize(
    ("setting", "text", "chosen"),
    [
        ("algorithm", "sarsa", {"algorithm": "sarsa"}),
        ("algorithm", "q-lambda", {"algorithm": "q-lambda"}),
        ("map", "random:3", {"map": "random:3"}),
        ("env", "mine.toml", {"env": "mine.toml"}),
        ("slippery", "not", {"slippery": False}),
        ("length", "100", {"episodes": 100}),
        ("length", "2.5k steps", {"steps": 2500}),
        ("length", "auto", {"steps": None}),
    ],
)
async def test_typing_in_a_list_finds_a_choice_or_gives_a_value(setting, text, chosen):
    Path("mine.toml").write_text('rows = ["S.G"]')
    async with running(Config(steps=77)) as app:
        await pick(app, setting, text)
        assert {name: app.draft.get(name) for name in chosen} == chosen
        assert app.screen is app.main


async def test_each_world_keeps_its_own_settings():
    lake = Config(map="8x8", slippery=True, step_reward=-0.5, max_steps=40, gamma=0.9)
    async with running(lake) as app:
        await pick(app, "env", "windy")
        assert app.draft == Config(env="windy", gamma=0.9)
        assert not any(row.startswith("map") for row in form(app))
        await pick(app, "step_reward", "-3")
        await pick(app, "env", "frozen")
        assert app.draft == lake.merge(env="FrozenLake-v1")
        await pick(app, "env", "windy")
        assert app.resolved.step_reward == -3


async def test_a_learners_own_setting_comes_back_with_it():
    async with running(Config(algorithm="dyna-q", planning_steps=9)) as app:
        await pick(app, "algorithm", "sarsa")
        assert "planning_steps" not in app.draft
        await pick(app, "algorithm", "dyna")
        assert app.draft["planning_steps"] == 9


@pytest.mark.parametrize(
    ("words", "typed", "chosen"),
    [
        ("learning rate", "0.25", {"alpha": 0.25}),
        ("seed", "34", {"seed": 34}),
        ("algo", "sarsa", {"algorithm": "sarsa"}),
    ],
)
async def test_the_palette_opens_a_setting(words, typed, chosen):
    async with running() as app:
        await app.type("3 :")
        await app.pilot.press(*words)
        await app.workers.wait_for_complete()
        burst(app, ["enter", *typed, "enter"])
        await app.until(lambda: app.draft != QUICK)
        assert app.draft == QUICK.merge(**chosen)
        assert (app.screen, app.main.config.row) == (app.main, *chosen)


async def test_a_key_that_is_taken_is_gone_from_its_old_command_in_every_pane():
    keys = {"run.value_iteration": "u,f5", "config.down": "]"}
    async with running(preferences=Preferences(keys=keys)) as app:
        await app.type("v j ] ] ] ]")
        assert (app.view.status, app.main.config.row) == ("ready", "preset")
        await app.type("u")
        assert (app.view.status, app.draft) == ("finished", QUICK)


async def test_compare_follows_the_remapped_key_for_the_measure():
    async with running(preferences=Preferences(keys={"training.next_chart": "M"})) as app:
        await app.type("v p V d")
        first = app.measure
        await app.type("a")
        assert app.measure == first
        assert "M measure" in app.text
        await app.type("M")
        assert app.measure != first
