from pathlib import Path

import numpy as np
import pytest

from tests.toy_worlds import CORRIDOR
from tests.tui.driving import QUICK, running
from tui_lake import Config


async def test_a_bad_value_is_refused_in_place_and_never_reaches_a_run():
    async with running() as app:
        await app.choose("alpha")
        await app.type("enter")
        await app.enter("7")
        assert "alpha must be" in app.text
        await app.type("escape")
        await app.choose("map")
        await app.type("enter")
        await app.enter("nowhere.txt")
        assert "Cannot read" in app.text
        assert app.draft == QUICK


async def test_editing_leaves_the_run_whole_until_the_next_training():
    async with running() as app:
        await app.train()
        table = app.view.run.table
        await app.choose("map")
        await app.type("right")
        assert app.view.run.table is table
        await app.train("t")
        assert app.view.run.table.shape == (64, 4)


async def test_the_form_shows_only_the_settings_in_use_and_what_they_come_to():
    async with running(Config(algorithm="dyna-q", planning_steps=9)) as app:
        await app.choose("planning_steps")
        assert "planning steps" in app.text
        await app.choose("algorithm")
        await app.type("right right right z")
        names = app.main.config.names()
        assert "critic_alpha" in names
        assert not {"epsilon", "planning_steps"} & {*names, *app.draft}
        await app.choose("alpha")
        assert "α = 0.3 × 100000/(100000 +" in app.text


async def test_settings_are_saved_and_loaded_as_toml():
    async with running() as app:
        await app.type("S enter j j j j right")
        assert app.draft["preset"] == "primer"
        await app.type("O enter")
        assert app.draft == QUICK
    assert 'preset = "classic"' in Path("settings.toml").read_text()


async def test_pausing_pacing_and_stopping_give_the_same_table(classic):
    async with running() as app:
        await app.type("- - t")
        await app.until(lambda: app.view.run.steps > 0)
        await app.type("space")
        assert app.view.status == "paused"
        await app.type("space x")
        assert app.view.status == "stopped"
        assert app.view.run.episodes < 20_000
        await app.train("c + + + +")
        assert np.array_equal(app.view.run.table, classic.q_table)
        assert all(
            word in app.text for word in ("74.0% success", "74.4%", "epsilon", "first goal", "╌")
        )
        await app.train("c")
        assert app.view.run.episodes == 40_000


async def test_a_diagnosis_offers_its_change_on_one_key():
    async with running(Config(preset="classic", max_steps=15), size=(80, 24)) as app:
        await app.train()
        assert "step limit holds the score down" in " ".join(d.message for d in app.view.diagnoses)
        before = app.view.run.curve[-1].success
        while app.view.diagnoses:
            await app.train("f")
        assert app.view.run.curve[-1].success > before + 0.3


async def test_solving_shows_the_iterations_and_the_residual():
    async with running() as app:
        await app.type("V 2 a")
        assert "3 iterations" in app.text
        assert app.main.training.border_subtitle == "largest change"


async def test_the_cursor_shows_a_states_values_and_the_views_switch():
    async with running() as app:
        await app.type("v 3 j l l")
        assert "← .3583*" in app.text
        await app.type("a a a a")
        assert "chance of falling in" in app.text
        await app.type("i")
        assert "0.3583*" in app.text


async def test_the_colours_are_named_where_the_legend_has_no_room():
    async with running(Config(map="random:32"), size=(80, 24)) as app:
        await app.type("v 3 a a")
        assert "wrong arrows" in app.main.table.border_subtitle


async def test_the_taxis_slice_follows_its_keys():
    async with running(Config(env="Taxi-v4")) as app:
        await app.type("v 3 < >")
        assert "passenger at G, going to Y" in app.text


async def test_a_world_with_no_grid_gets_the_plain_table():
    async with running(Config(env=CORRIDOR, episodes=300)) as app:
        await app.train()
        run = app.view.run
        most_visited = run.world.name_state(run.visits.sum(axis=1).argmax())
        assert most_visited in app.main.table.canvas.text
        assert run.world.grid is None
        assert "state " in app.main.replay.canvas.text


async def test_replay_steps_plays_and_tells_how_it_ended():
    async with running(Config(slippery=False)) as app:
        await app.type("v 4 0 ] ] [")
        assert "1 / 6" in app.text
        assert "moved" in app.text
        await app.type("+ + + space")
        await app.until(lambda: "reached the goal" in app.text)
        assert app.main.replay.canvas.text.count("•") == 5
        await app.type("0")
        assert "0 / 6" in app.text


async def test_the_greedy_episode_plays_once_when_training_ends():
    async with running(Config(preset="primer")) as app:
        await app.train()
        await app.until(lambda: not app.main.replay.is_playing)
        assert "reached the goal" in app.text


async def test_at_a_walk_the_replay_follows_each_step_of_training():
    async with running(Config(preset="classic", map="8x8")) as app:
        await app.type("- - - - t")
        await app.until(lambda: app.view.run.steps >= 2)
        replay, run = app.main.replay, app.view.run
        assert replay.showing.how == "live"
        assert replay.step == run.steps - run.history.length.sum() or replay.showing.episode.ended
        assert "@" in replay.canvas.text


async def test_the_replay_can_show_gymnasiums_own_frames():
    async with running() as app:
        await app.type("v 4 0 i")
        await app.until(lambda: "FHFH" in app.text)
        await app.type("i")
        assert "FHFH" not in app.text


async def test_the_whole_8x8_lake_shows_in_the_smallest_window():
    async with running(Config(map="8x8"), size=(80, 24)) as app:
        await app.type("v 4 0")
        rows = app.main.replay.canvas.text.splitlines()
        assert sum(row.count("≈") for row in rows) == 10
        assert ("@" in rows[0], "G" in rows[7]) == (True, True)


async def test_a_diagnosis_leaves_the_chart_and_one_key_changes_its_measure():
    async with running(QUICK.merge(map="random:12"), size=(80, 24)) as app:
        await app.train()
        assert app.view.diagnoses
        assert "┤" in app.main.training.canvas.text
        await app.type("2 z a a")
        assert app.main.training.border_subtitle == "episode length while training"


async def test_rewinding_before_any_training_is_harmless():
    async with running() as app:
        await app.type("2 left right")
        assert app.view.moment.steps == 0


async def test_without_a_display_the_window_key_says_so():
    async with running() as app:
        await app.type("v w")
        assert "no display" in app.told[-1]


async def test_one_step_before_any_training_and_back_again():
    async with running(size=(80, 24)) as app:
        await app.type("3 ] ]")
        assert all(word in app.text for word in ("Step 2,", "TD error", "target"))
        await app.type("[")
        assert "Step 1," in app.text
        await app.type("$")
        assert app.view.worked.report.reward == 1
        await app.type("y")
        assert "Why this arrow here?" in app.text


async def test_rewinding_replaying_and_branching_keep_the_original(classic):
    async with running() as app:
        await app.train()
        await app.type("2 G")
        await app.enter("301")
        assert app.view.moment.episodes == 300
        await app.type("enter")
        assert len(app.main.replay.showing.episode.moves) == classic.history.length[300]
        await app.choose("alpha")
        await app.type("enter")
        await app.enter("0.4")
        await app.train("b")
        (original,) = app.view.pinned
        assert np.array_equal(original.table, classic.q_table)
        assert np.array_equal(app.view.run.history.length[:300], classic.history.length[:300])
        assert not np.array_equal(app.view.run.table, classic.q_table)
        await app.type("d")
        assert ["alpha", "0.4", "0.1"] in [line.split()[:3] for line in app.text.splitlines()]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_all_four_panes_show_and_resizing_in_mid_run_is_safe(size):
    async with running(size=size) as app:
        assert all(pane.region.area for pane in app.main.panes)
        await app.type("t")
        await app.pilot.resize_terminal(30, 8)
        await app.until(lambda: "Please make" in app.text)
        await app.pilot.resize_terminal(*size)
        await app.type("3 z")
        assert app.main.table.region.width == size[0]
        await app.train("+ +")


async def test_a_search_for_a_reward_that_never_comes_can_be_stopped():
    async with running(Config(preset="classic", steps=10**11, map=["SHG"])) as app:
        await app.type("3 ]")
        await app.pilot.press("$")
        while app.busy != "stepping":
            await app.pilot.pause(0.01)
        await app.type("x")
        assert app.told[-1] == "Stopped stepping."
        await app.type("]")
        assert app.view.run.steps == 2
