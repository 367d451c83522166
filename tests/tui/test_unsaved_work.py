"""Nothing made in the app is lost, and nothing that is kept piles up."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from tests.conftest import ROOT
from tests.tui.driving import QUICK, DrivenApp, running
from tui_lake import Config, load
from tui_lake.storage import recent
from tui_lake.storage.places import state_folder
from tui_lake.storage.recent import LAKES, RUNS, read_lake
from tui_lake.storage.recovery import MAX_ABANDONED, Desk, Recovery, rescue
from tui_lake.tui import error_log
from tui_lake.tui.screens.dialogs import Choice, Offer
from tui_lake.tui.screens.map_editor import MapEditor

NEXT_SEED = "1 k enter j enter 2 enter k enter j"
# What version 0.1 left on a hang-up: a pinned run of 30 episodes, and a drawn lake, solved.
OLD_WORK = ROOT / "tests" / "tui" / "unsaved-0.1"


def kept_runs():
    runs = [load(kept.path) for kept in RUNS.files()]
    return sorted((run.method, run.config.seed, run.episodes) for run in runs)


def kept_lakes():
    return [read_lake(kept.path)[0] for kept in LAKES.files()]


def question(app):
    return str(app.screen.query("Static").first().content)


def left_by_version_0_1():
    return shutil.copytree(OLD_WORK, state_folder() / "unsaved" / "a1b2c3")


@pytest.mark.parametrize("leaving", ["q", "ctrl+c", ""], ids=["q", "ctrl+c", "cut off"])
async def test_every_run_that_was_tried_is_kept_once_without_a_question(leaving, classic):
    async with running() as app:
        await app.train()
        await app.train(f"{NEXT_SEED} t")
        await app.train("t")
        await app.type(f"v V v {leaving}")
        assert app.is_quitting == bool(leaving)
    assert kept_runs() == [
        ("Q-learning", 1, 20_000),
        ("Q-learning", 2, 20_000),
        ("policy iteration", 0, 6),
        ("value iteration", 0, 527),
    ]
    async with running(Config()) as app:
        assert isinstance(app.screen, Offer) == (not leaving)
        await app.type("escape o end")
        date = recent.date_of(RUNS.files()[-1].time)
        for part in ("FrozenLake 4x4 · slippery · Q-learning", "74.0%", date, "seed 1"):
            assert part in app.text
        await app.type("enter")
        assert np.array_equal(app.view.run.table, classic.q_table)
    assert len(kept_runs()) == 4


async def test_a_run_that_moves_on_leaves_one_file_and_a_pin_leaves_its_own():
    async with running(Config(preset="primer")) as app:
        await app.type("3 } o escape p } o escape } q")
    assert [episodes for *_, episodes in kept_runs()] == [1, 3]


async def test_teaching_leaves_one_run_and_keeps_the_table_it_began_from():
    async with running(Config(preset="primer", episodes=50)) as app:
        await app.train()
        await app.type("P t down down n right n down escape q")
    assert len(kept_runs()) == 2
    assert min(episodes for *_, episodes in kept_runs()) == 50


async def test_looking_through_files_pushes_no_run_out(classic):
    classic.save("mine.npz")
    async with running() as app:
        await app.type("o enter")
        assert app.view.status == "opened"
    assert kept_runs() == []
    async with running() as app:
        await app.type("y")
        assert np.array_equal(app.view.run.table, classic.q_table)


@pytest.mark.parametrize("bound", [{"max_files": 3}, {"max_bytes": 1}], ids=["count", "bytes"])
async def test_past_the_bound_the_oldest_is_dropped_aloud_but_never_one_in_use(bound, monkeypatch):
    monkeypatch.setattr(recent, "RUNS", RUNS._replace(**bound))
    async with running(QUICK.merge(episodes=50)) as app:
        await app.train()
        await app.type("p V v")
        await app.train(f"{NEXT_SEED} t")
        await app.until(lambda: "Dropped" in app.told[-1])
        assert "4x4 · slippery · policy iteration" in app.told[-1]
    assert kept_runs() == [
        ("Q-learning", 1, 50),
        ("Q-learning", 2, 50),
        ("value iteration", 0, 527),
    ]


async def test_pinned_runs_and_settings_come_back_with_a_run_that_was_cut_off(classic):
    async with running() as app:
        await app.train()
        await app.type(f"p v {NEXT_SEED}")
    async with running(Config()) as app:
        assert "FrozenLake 4x4 · slippery · value iteration, from 20" in question(app)
        await app.type("y")
        assert app.draft == QUICK.merge(seed=2)
        assert app.view.run.method == "value iteration"
        assert np.array_equal(app.view.pinned[0].table, classic.q_table)
    assert len(list((state_folder() / "unsaved").iterdir())) == 1


@pytest.mark.parametrize("keys", ["ctrl+c", "enter q", "q d q", "enter", ""])
async def test_a_drawn_lake_is_kept_once_however_the_app_ends(keys):
    async with running() as app:
        await app.type(f"m l space l H {keys}" if keys else "m l space h F")  # Even one with no S.
    first_row = "SHHF" if keys else "FHFF"
    assert kept_lakes() == [first_row]
    async with running() as app:
        await app.type("y" if isinstance(app.screen, Offer) else "o enter")
        if keys == "enter":
            assert app.draft["map"][0] == first_row
        else:
            assert isinstance(app.screen, MapEditor)
            assert app.screen.drawing.rows[0] == first_row
        await app.type("ctrl+c")
    assert kept_lakes() == [first_row]


async def test_what_version_0_1_left_is_offered_and_outlives_quitting():
    folder = left_by_version_0_1()
    run, pinned = (np.load(OLD_WORK / name) for name in ("run.npz", "pinned-0.npz"))
    async with running(Config()) as app:
        assert "FrozenLake 4x4 · slippery · value iteration" in question(app)
        await app.type("y")
        assert np.array_equal(app.view.run.table, run["q_table"])
        assert np.array_equal(app.view.pinned[0].visits, pinned["visits"])
        assert app.draft == QUICK.merge(episodes=30, map=["SHFF", "FHFH", "FFFH", "HFFG"])
        await app.type("q")
    assert not folder.exists()
    assert kept_runs() == [("Q-learning", 1, 30), ("value iteration", 1, 0)]
    assert kept_lakes() == ["SHFF"]


async def test_deleting_is_confirmed_and_spares_the_runs():
    folder = left_by_version_0_1()
    async with running() as app:
        await app.type("d escape")
        assert isinstance(app.screen, Offer)
        await app.type("d d")
        assert folder.exists()
        await app.type("y")
    assert not folder.exists()
    assert len(kept_runs()) == 2


async def test_abandoned_work_is_bounded_aloud():
    oldest = left_by_version_0_1()
    for path in oldest.iterdir():
        os.utime(path, (1e9, 1e9))
    (oldest.parent / "empty").mkdir()
    (oldest.parent / "empty" / "lock").touch()
    living, *dead = (Recovery() for _ in range(MAX_ABANDONED + 1))
    for recovery in (living, *dead):
        recovery.write(Desk({"map": "8x8"}))
    for recovery in dead:
        recovery.release()
    async with running() as app:
        assert "settings for FrozenLake 8x8" in question(app)
        assert "Dropped the settings of 1 older one" in app.told[0]
    assert set(oldest.parent.iterdir()) == {each.folder for each in (living, *dead)}
    assert (len(kept_runs()), kept_lakes()) == (2, ["SHFF"])


def test_rescued_runs_are_bounded_aloud(classic, monkeypatch):
    monkeypatch.setattr(recent, "RESCUED", recent.RESCUED._replace(max_files=2))
    assert ["Dropped" in rescue(classic) for _ in range(3)] == [False, False, True]
    assert len(recent.RESCUED.files()) == 2


async def test_where_nothing_can_be_kept_quitting_asks(classic, tmp_path):
    (tmp_path / "state").write_text("a file in the way")
    async with running() as app:
        await app.train()
        await app.type("v V")
        await app.until(lambda: any("will not be kept" in told for told in app.told))
        await app.type("q")
        assert isinstance(app.screen, Choice)
        await app.type("s")
    saved = [load(path) for path in Path("saved_tables").iterdir()]
    assert len(saved) == 3
    assert any(np.array_equal(run.q_table, classic.q_table) for run in saved)


async def test_a_save_that_was_asked_for_is_finished_before_quitting():
    async with running() as app:
        await app.type("v")
        app.do(lambda _: time.sleep(0.3))
        app.save(Path("late.npz"), lambda bench: bench.save(Path("late.npz")))
        app.quit()
    assert load("late.npz").method == "value iteration"


async def test_an_unexpected_error_is_logged_within_bounds(monkeypatch):
    monkeypatch.setattr(error_log, "MAX_LOG_BYTES", 3000)
    app = DrivenApp(QUICK)
    async with app.run_test() as app.pilot:
        for _ in range(30):
            app.do(lambda _: 1 / 0)
        await app.until(lambda: app.view)
    log = state_folder() / "errors.log"
    assert str(log) in app.told[-1]
    assert "1 / 0" in log.read_text()
    assert sum(path.stat().st_size for path in log.parent.glob("errors.log*")) < 6000
