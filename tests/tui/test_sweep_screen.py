import shutil
from pathlib import Path

from tests.sweeps.test_measures import BOOK, RELEASED
from tests.sweeps.test_methods import RULE
from tests.tui.driving import running
from tui_lake import Config
from tui_lake.render.terminal.standings import colour_of
from tui_lake.tui.preferences import preferences_path, read_preferences


async def test_one_key_changes_the_ranking_and_the_chart_and_the_choice_follows():
    async with running(BOOK, (80, 24)) as app:
        await app.type("R enter")
        await app.until(lambda: "finished: 40" in app.text and not app.screen.progress.running)
        await app.type("down")
        assert "▸ 2  sarsa" in app.text
        assert "the greedy policy can loop for ever; they average -1000" in app.text
        colour = colour_of(app.screen.progress.ranking, 1)

        await app.type("a")
        assert "▸ 1  sarsa" in app.text
        assert "Return while training" in app.text
        assert colour_of(app.screen.progress.ranking, 0) == colour
        await app.type("a")
        assert "shortest first" in app.text
        await app.train("right enter")
        assert (app.view.run.config.algorithm, app.view.run.config.seed) == ("sarsa", 1)


async def test_a_released_sweep_says_what_it_lacks_under_a_remapped_key():
    shutil.copytree(RELEASED, "saved_tables/old")
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text('[keys]\ntraining.next_chart = "M"')
    async with running(preferences=read_preferences()) as app:
        await app.type("o enter a")
        assert "M measure" in app.text
        assert "Return of the greedy policy" in app.text
        await app.type("M M down enter")
        assert "did not record this measure" in app.text
        await app.type("M M")
        assert "against computing time" in app.text
        await app.type("M")
        assert "Return of the greedy policy" in app.text


async def test_planners_are_charted_against_the_varied_setting():
    async with running(Config(algorithm="value-iteration"), (120, 36)) as app:
        await app.type("R")
        await app.enter("gamma=0.9,0.99")
        await app.until(lambda: "finished: 2 of 2" in app.text and not app.screen.progress.running)
        assert "Iterations against gamma" in app.text
        await app.type("v")
        assert "against gamma" not in app.text


async def test_a_users_learner_is_swept_over_its_own_setting_and_a_row_opened():
    Path("wary.py").write_text(RULE)
    async with running(Config(algorithm="wary.py", preset="classic", episodes=300)) as app:
        await app.type("R")
        await app.enter("trust=0.5,0.75 seeds=2")
        await app.until(lambda: "finished: 4 of 4" in app.text and not app.screen.progress.running)
        await app.type("v")
        assert "against trust" in app.text
        chosen = app.screen.progress.ranking.standings[0]
        await app.train("enter")
        assert app.view.run.config.params == chosen.variant.config["params"]
        assert app.view.run.curve[-1].success == chosen.scores[0]
