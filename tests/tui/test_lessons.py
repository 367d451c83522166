"""Lessons in the app."""

import re
from pathlib import Path
from threading import Event

import pytest

from tests.tui.driving import running
from tests.tui.test_unsaved_work import kept_runs
from tui_lake.lessons.lesson import built_in_lessons, lesson_named
from tui_lake.render.terminal.look import Look
from tui_lake.sweeps.asking import parse_vary
from tui_lake.sweeps.variants import variants_of
from tui_lake.tui.keys.commands import Keys
from tui_lake.tui.preferences import Preferences
from tui_lake.tui.teaching import Teaching


@pytest.mark.parametrize("lesson", built_in_lessons(), ids=lambda lesson: lesson.name)
def test_every_page_fits_under_the_panes_of_the_smallest_window(lesson):
    for page in range(len(lesson.pages)):
        lines = Teaching(lesson, page).lines(Keys({}), Look(), 80)
        assert 1 <= len(lines) <= 2
        assert not any("{" in line.plain for line in lines)
    as_typed = parse_vary(lesson.as_sweep.split()[:-1])
    assert variants_of(lesson.config, as_typed, 1, {}) == variants_of(
        lesson.config, lesson.vary, 1, {}
    )


async def test_the_cliff_goes_as_its_pages_say_and_what_was_there_is_kept():
    async with running(size=(80, 24)) as app:
        await app.train()
        await app.type("p L")
        await app.enter("cliff")
        assert (app.view.status, app.view.pinned) == ("ready", ())
        assert all(pane.region.area for pane in app.main.panes)
        assert "1/4" in app.text
        await app.train()
        await app.type("L p")
        await app.train("t")
        assert (app.view.run.method, app.view.pinned[0].method) == ("SARSA", "Q-learning")
        assert "while training" in app.main.training.border_subtitle
        await app.type("H")
        assert app.draft["algorithm"] == "q-learning"
        await app.type("escape")
        assert "1/4" not in app.text
        await app.type("H R")
        assert app.screen.query_one("Input").value == "algorithm=q-learning,sarsa seeds=50"
    assert ("Q-learning", 1, 20_000) in kept_runs()


async def test_a_teachers_words_stay_text_and_name_the_keys_in_use():
    Path("mine.toml").write_text(
        'title = "T"\n[[pages]]\ntext = "[bold]Press {run.train} \\u001b{x}"'
    )
    async with running(preferences=Preferences(keys={"run.train": "f5"})) as app:
        await app.type("L")
        await app.enter("mine.toml")
        assert "[bold]Press f5 \\x1b{x}" in app.text


async def test_the_form_is_the_lessons_before_its_world_is_ready():
    async with running() as app:
        free = Event()
        app.do(lambda _: free.wait(10))
        app.main._begin(lesson_named("cliff"))
        env = app.draft["env"]
        free.set()
        await app.until(lambda: app.teaching and app.is_settled)
        assert env == "CliffWalking-v1"


async def test_a_page_stands_in_for_the_diagnosis_until_the_settings_are_the_users():
    async with running(size=(80, 24)) as app:
        await app.type("L")
        await app.enter("n-step")
        await app.train()
        await app.until(lambda: app.view.diagnoses)
        offer = f"f {app.view.diagnoses[0].remedy.label}"
        assert offer not in app.text
        assert "distance from" in app.main.training.border_subtitle
        app.propose(app.draft.merge(alpha=0.3))
        await app.until(lambda: offer in app.text)


async def test_a_lessons_sweep_opens_on_its_own_figure_and_many_variants_on_a_trend():
    async with running() as app:
        await app.type("L")
        await app.enter("n-step")
        await app.type("R")
        await app.enter("n_steps=1,4,16 alpha=0.1,0.2,0.4 seeds=2")
        await app.until(lambda: "finished: 18" in app.text)
        assert "exact values, averaged over episodes" in app.text
        assert "against n_steps" in app.text


async def test_the_smallest_window_shows_the_random_policys_values_and_so_does_a_large_one():
    for size in ((80, 24), (200, 55)):
        async with running(size=size) as app:
            await app.type("L")
            await app.enter("random-policy")
            await app.train()
            assert re.search("-14 +.*-18 +.*-20 +.*-20", app.main.table.canvas.text)


async def test_the_smallest_window_shows_both_blackjack_charts_and_scrolls_them():
    async with running(size=(80, 24)) as app:
        await app.type("L")
        await app.enter("blackjack")
        await app.train()
        assert re.search("no usable ace +usable ace", app.text)
        assert re.search(r"18 +(S +){10}H +(S +){7}H +H", app.text)
        assert "terminal" not in app.text
        assert app.view.run.world.grid.shows(app.main.table.cursor)
        await app.type("3 pagedown")
        assert re.search(r"(?m)^ *4( +H){10}", app.text)


async def test_the_gambler_is_offered_only_stakes_it_has_and_a_new_page_clears_the_way():
    async with running(size=(80, 24)) as app:
        await app.type("L")
        await app.enter("gambler")
        await app.train()
        await app.type("L 3 right right y")
        assert set(re.findall(r"stake (\d+)", app.text)) == {"1", "2", "3"}
        assert "10 11 12 12 11 10" in app.text
        await app.type("L")
        assert all(pane.region.area for pane in app.main.panes)
