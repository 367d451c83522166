"""Lessons in the app."""

from pathlib import Path

import pytest

from tests.tui.driving import running
from tests.tui.test_unsaved_work import kept_runs
from tui_lake.lessons.lesson import built_in_lessons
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
