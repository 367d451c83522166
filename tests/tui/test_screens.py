from pathlib import Path

import numpy as np
import pytest

from tests.tui.driving import QUICK, DrivenApp, running, text_of
from tui_lake import Config, InputError
from tui_lake.tui.keys.commands import COMMANDS
from tui_lake.tui.preferences import preferences_path, read_preferences


async def test_a_saved_run_is_listed_with_its_score_and_opens(classic):
    async with running() as app:
        await app.train()
        await app.type("s")
        await app.enter("saved_tables/[b]mine")
        await app.type("v o tab")
        assert all(
            part in app.text for part in ("[b]mine.npz", "74.0%", "4x4 · slippery", "seed 1")
        )
        await app.type("enter")
        assert np.array_equal(app.view.run.table, classic.q_table)
        await app.type("q")
        assert app.return_code == 0


async def test_another_programs_table_opens_and_a_bad_file_changes_nothing():
    np.save("table.npy", np.ones((64, 4)))
    Path("bad.pkl").write_text("nonsense")
    async with running(Config(), load=Path("table.npy")) as app:
        assert "assumed FrozenLake 8x8" in app.told[0]
        await app.type("o /")
        await app.enter("bad.pkl")
        assert "Cannot open bad.pkl" in app.told[-1]
        assert app.view.run.table.shape == (64, 4)


async def test_a_replaced_run_can_be_brought_back(classic):
    async with running() as app:
        await app.train()
        await app.type("v B")
        assert np.array_equal(app.view.run.table, classic.q_table)


async def test_a_drawn_lake_outlives_a_look_at_another_world():
    async with running() as app:
        await app.type("m l space enter")
        await app.choose("env")
        await app.type("right left")
        assert app.resolved.map[0] == "SHFF"


async def test_the_remedy_for_a_stopped_run_is_to_go_on():
    async with running(Config()) as app:
        await app.type("- - - - - t")
        await app.type("3 } x")
        await app.train("f + + + + + + +")
        assert app.view.run.steps == 3_200_000


async def test_saving_asks_before_replacing_and_export_writes_figures():
    Path("old.npz").write_text("mine")
    async with running() as app:
        await app.type("v s")
        await app.enter("old.npz")
        await app.type("escape e")
        await app.enter("figures")
    assert Path("old.npz").read_text() == "mine"
    assert Path("figures/policy.png").exists()


async def test_the_map_editor_shows_the_ceiling_as_the_lake_changes():
    async with running(Config(slippery=False)) as app:
        await app.type("m l space")
        assert "ceiling 100.0%" in app.text
        await app.type("j h space")
        assert "ceiling 0.0%" in app.text
        await app.type("u > s enter enter")
        assert app.resolved.map == ("SHFFF", "FHFHF", "FFFHF", "HFFFG")
    assert Path("lake.txt").read_text().split() == list(app.resolved.map)


async def test_playing_keeps_a_tally_and_teaches_only_when_asked():
    walk = "down down right down right right"
    async with running(Config(preset="primer")) as app:
        await app.type(f"P {walk}")
        assert "1 of 1 episode won" in app.text
        assert not app.view.run.table.any()
        await app.type(f"t {walk} escape")
        assert app.view.run.table[14, 2] == 0.1


async def test_a_sweep_is_watched_reopened_and_one_row_opened():
    async with running() as app:
        await app.type("R")
        await app.enter("alpha=0.1,0.5 seeds=6")
        await app.until(
            lambda: "finished: 12 of 12" in app.text and not app.screen.progress.running
        )
        assert "95% band" in app.text
        await app.type("escape o enter down right")
        standing = app.screen.progress.ranking.standings[1]
        await app.train("enter")
        assert app.view.run.curve[-1].success == standing.scores[1]
        assert app.view.run.config.alpha == standing.variant.config["alpha"]


async def test_repeating_over_seeds_can_be_cancelled():
    async with running(Config(map="random:20")) as app:
        await app.type("r x")
        await app.until(lambda: "stopped:" in app.text)
        assert "of 20 runs" in app.text


async def test_every_command_has_a_key_a_help_line_and_a_palette_entry():
    async with running(size=(100, 200)) as app:
        palette = " ".join(command.title for command in app.get_system_commands(app.screen))
        await app.type("?")
        assert all(c.keys and c.help in palette and c.help in app.text for c in COMMANDS)
        assert "Markov decision process" in app.text


async def test_the_palette_runs_a_command():
    async with running() as app:
        await app.type(":")
        await app.pilot.press(*"policy iteration")
        await app.workers.wait_for_complete()
        await app.pilot.press("enter")
        await app.until(lambda: app.view.run.plan)
        assert app.view.run.method == "policy iteration"


async def test_keys_can_be_remapped_and_the_theme_is_remembered():
    preferences_path().parent.mkdir(parents=True)
    preferences_path().write_text('[keys]\nrun.value_iteration = "t"')
    async with running(preferences=read_preferences()) as app:
        await app.type("t T")
        assert app.view.run.method == "value iteration"
    async with running(preferences=read_preferences()) as app:
        assert not app.look.dark
    preferences_path().write_text('[keys]\nrun.fly = "f"')
    with pytest.raises(InputError, match=r"no command 'run\.fly'"):
        read_preferences()


async def test_a_toast_of_any_length_is_shown_whole():
    app = DrivenApp(QUICK)
    async with app.run_test(size=(80, 24), notifications=True) as app.pilot:
        await app.until(lambda: app.view is not None)
        for length in range(46, 54):
            message = f"{length} {'a ' * 30}"[:length] + " end"
            app.tell(message)
            await app.until(lambda length=length: f"{length} a a" in app.text)
            await app.pilot.pause()
            toast = app.screen.query_one("Toast")
            assert "end" in text_of(toast)
            assert toast.region.bottom <= 23  # What reaches the footer is cut off.
    app.worker.wait(60)
