"""The app in a real pseudo-terminal."""

import re
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.terminal import TUI_LAKE, Terminal, wait_until
from tui_lake import load
from tui_lake.storage.recovery import Shelf

APP = [*TUI_LAKE, "--preset", "classic", "--seed", "1"]


def test_train_replay_save_and_quit_with_keys_in_bursts(classic):
    with Terminal(APP) as terminal:
        terminal.wait_for("Config")
        terminal.send("++t")
        terminal.wait_for("finished")
        assert "success 74.0%" in terminal.text
        terminal.send("4]]1jjj\r42\r")
        terminal.wait_for("changed")
        assert re.search(r"seed +42", terminal.text)
        assert re.search(r" 2/\d+", terminal.text)
        while terminal.read(0.5):
            pass
        assert terminal.read(1.5) == b""  # An idle app is silent.
        terminal.send("q")
        terminal.wait_for("not saved")
        terminal.send("s")
        assert terminal.wait_for_exit() == 0
    (saved,) = Path("saved_tables").iterdir()
    assert np.array_equal(load(saved).q_table, classic.q_table)


@pytest.mark.parametrize("how", ["hang-up", "SIGTERM", "SIGKILL"])
def test_a_dropped_link_loses_nothing(how, classic, tmp_path):
    with Terminal(APP) as terminal:
        terminal.wait_for("Config")
        terminal.send("--t")
        terminal.wait_for("ceiling")
        if how == "SIGKILL":
            wait_until(lambda: terminal.read(0.01) is None or any(tmp_path.rglob("settings.json")))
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
            second.wait_for("best possible")
            assert "Carry on" not in second.text
        terminal.send("++ ")
        terminal.wait_for("finished")
        assert "classic" in terminal.text
        terminal.send("q")
        terminal.wait_for("not saved")
        terminal.send("s")
        terminal.wait_for_exit()
    (saved,) = Path("saved_tables").iterdir()
    assert np.array_equal(load(saved).q_table, classic.q_table)
    assert not any(tmp_path.rglob("settings.json"))


def test_a_bad_map_on_the_command_line_ends_the_app_with_its_cause():
    Path("lake.txt").write_text("SFX\nFFG")
    with Terminal([*TUI_LAKE, "--map", "lake.txt"]) as terminal:
        assert terminal.wait_for_exit() == 2
        assert b"X at row 1, column 3" in terminal.process.before


def test_the_offer_to_carry_on_does_not_swallow_the_first_key(classic):
    abandoned = Shelf()
    abandoned.keep(classic.config, classic)
    abandoned.release()
    with Terminal(TUI_LAKE) as terminal:
        terminal.wait_for("Carry on")
        terminal.send("v")
        terminal.wait_for("solved")
    assert abandoned.run_path.exists()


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
