"""The app in a real pseudo-terminal."""

import re
import shlex
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.terminal import TUI_LAKE, Terminal, wait_until
from tui_lake import load
from tui_lake.storage.recent import LAKES, RUNS, read_lake
from tui_lake.storage.recovery import Desk, Recovery

APP = [*TUI_LAKE, "--preset", "classic", "--seed", "1"]


def test_train_replay_save_and_quit_with_keys_in_bursts(classic):
    with Terminal(APP) as terminal:
        terminal.wait_for("Config")
        terminal.send("++t")
        terminal.wait_for("finished")
        terminal.wait_for("74.0% success")
        terminal.send("40]]1jjjjj\r0.5\r")
        terminal.wait_for("changed")
        wait_until(lambda: terminal.read(0.01) is None or re.search(r"gamma +0.5", terminal.text))
        terminal.wait_for("2: ")
        while terminal.read(0.5):
            pass
        assert terminal.read(1.5) == b""  # An idle app is silent.
        terminal.send("s")
        terminal.wait_for("Save the run")
        terminal.send("\r")
        terminal.wait_for("Saved")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    (saved,) = Path("saved_tables").iterdir()
    assert np.array_equal(load(saved).q_table, classic.q_table)


@pytest.mark.parametrize("how", ["hang-up", "SIGTERM", "SIGKILL"])
def test_a_dropped_link_loses_nothing(how, classic, tmp_path):
    with Terminal(APP) as terminal:
        terminal.wait_for("Config")
        terminal.send("--t")
        terminal.wait_for("first goal")
        if how == "SIGKILL":
            wait_until(lambda: terminal.read(0.01) is None or any(tmp_path.rglob("desk.json")))
        if how == "hang-up":
            terminal.process.ptyproc.fileobj.close()
        else:
            terminal.process.kill(getattr(signal, how))
            terminal.wait_for_exit()
        wait_until(lambda: not terminal.process.isalive(), 20)
        assert not psutil.pid_exists(terminal.process.pid)

    with Terminal(TUI_LAKE) as terminal:
        terminal.wait_for("Carry on")
        terminal.send("y")
        terminal.wait_for("paused")
        with Terminal(TUI_LAKE) as second:  # Another copy must leave this one's work alone.
            second.wait_for("The best policy")
            assert "Carry on" not in second.text
        terminal.send("++ ")
        terminal.wait_for("finished")
        assert "classic" in terminal.text
        terminal.send("q")
        terminal.wait_for_exit()
    (kept,) = RUNS.files()
    assert np.array_equal(load(kept.path).q_table, classic.q_table)
    assert not any(tmp_path.rglob("desk.json"))


@pytest.mark.parametrize("how", ["ctrl+c", "hang-up"])
def test_the_last_strokes_in_the_editor_are_kept(how):
    with Terminal(TUI_LAKE) as terminal:
        terminal.wait_for("Config")
        terminal.send("m")
        terminal.wait_for("Map editor")
        if how == "ctrl+c":
            terminal.send("l >\x03")
            assert terminal.wait_for_exit() == 0
        else:
            terminal.send("l >")
            terminal.wait_for("4x5")
            terminal.process.ptyproc.fileobj.close()
            wait_until(lambda: not terminal.process.isalive(), 20)
    assert [read_lake(kept.path)[0] for kept in LAKES.files()] == ["SHFFF"]


def test_a_huge_world_is_named_truly_and_can_be_stopped_and_left():
    with Terminal([*TUI_LAKE, "--map", "random:256", "--max-steps", "100000"]) as terminal:
        terminal.wait_for("building the world")
        terminal.wait_for("working out the ceiling")
        terminal.send("x")
        terminal.wait_for("Stopped getting ready", 5)
        terminal.send("t")
        terminal.wait_for("working out the ceiling")
        terminal.send("\x03")
        wait_until(lambda: not terminal.process.isalive(), 5)
        assert terminal.process.exitstatus == 0


def test_a_killed_app_takes_its_sweep_with_it():
    # Under a shell that lives on, so that no hang-up does the job instead.
    command = shlex.join([*TUI_LAKE, "--map", "random:20", "--steps", "1e11"])
    with Terminal(["sh", "-c", f"{command}; sleep 100"]) as terminal:
        terminal.wait_for("The best policy")
        terminal.send("r")
        (app,) = psutil.Process(terminal.process.pid).children()
        wait_until(lambda: terminal.read(0.01) is None or len(app.children(recursive=True)) > 1)
        family = app.children(recursive=True)
        app.kill()
        try:
            wait_until(lambda: not any(map(is_at_work, family)), 20)
        finally:
            for process in filter(is_at_work, family):
                process.kill()


def is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_bad_map_on_the_command_line_ends_the_app_with_its_cause():
    Path("lake.txt").write_text("SFX\nFFG")
    with Terminal([*TUI_LAKE, "--map", "lake.txt"]) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"X at row 1, column 3" in terminal.process.before


def test_the_offer_to_carry_on_does_not_swallow_the_first_key():
    abandoned = Recovery()
    abandoned.write(Desk({"map": "8x8"}))
    abandoned.release()
    with Terminal(TUI_LAKE) as terminal:
        terminal.wait_for("Carry on")
        terminal.send("v")
        terminal.wait_for("solved")
    assert abandoned.read().settings == {"map": "8x8"}


@pytest.mark.parametrize(
    ("env", "absent"),
    [
        ({"TERM": "xterm", "COLORTERM": ""}, rb"[34]8;[25];"),
        ({"TERM": "xterm-256color", "COLORTERM": ""}, rb"[34]8;2;"),
        ({"NO_COLOR": "1"}, rb"[\[;](?:[34][0-8]|9[0-7]|10[0-7])[;m]"),
        ({"TUI_LAKE_ASCII": "1"}, rb"[\x80-\xff]"),
    ],
    ids=["16", "256", "no-colour", "ascii"],
)
def test_it_keeps_to_what_the_terminal_can_show(env, absent):
    with Terminal(APP, **env) as terminal:
        terminal.wait_for("Config")
        terminal.send("++t")
        terminal.wait_for("finished")
        terminal.wait_for("GOAL")
    assert not re.search(absent, terminal.raw)
