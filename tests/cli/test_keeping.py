"""No command takes the place of other work unasked."""

import os
import signal
from pathlib import Path

import pytest

from tests.terminal import TUI_LAKE, Terminal, wait_until
from tui_lake import Config, InputError, load, train
from tui_lake.storage.destination import Destination, claimed
from tui_lake.training.starting import new_run

ENDLESS = [*TUI_LAKE, "train", "--algorithm", "dyna-q", "--planning-steps", "999", "--steps", "1e9"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_unfinished_run_goes_beside_the_one_it_was_to_replace(classic, lake, how):
    classic.save("good.npz")
    before = Path("good.npz").read_bytes()
    with Terminal([*ENDLESS, "--out", "good.npz", "--force"]) as terminal:
        terminal.wait_for("episodes")
        assert "Another command is writing" in lake("solve --out good.npz --force").err
        if how == signal.SIGKILL:
            wait_until(lambda: terminal.read(0.01) is None or list(Path().glob("good-*")))
        terminal.process.kill(how)
        if how == signal.SIGINT:
            terminal.wait_for("went beside it: good-")
        terminal.wait_for_exit()
    assert Path("good.npz").read_bytes() == before
    (beside,) = Path().glob("good-*.npz")
    assert load(beside).config.algorithm == "dyna-q"
    assert lake("solve --out good.npz --force").status == 0


def test_on_finishing_it_takes_that_place_and_leaves_nothing_beside(classic):
    classic.save("run.npz")
    run, destination = new_run(Config(episodes=10)), Destination(Path("run.npz"))
    destination.save(run)
    assert (load("run.npz").episodes, load(destination.path).episodes) == (20_000, 0)
    run.advance()
    destination.save(run)
    assert [load(path).episodes for path in Path().iterdir()] == [10]


def test_a_file_that_appears_meanwhile_is_left_alone(classic):
    destination = Destination(Path("run.npz"))
    classic.save("run.npz")
    destination.save(train(Config(episodes=10)))
    assert (load("run.npz").episodes, load(destination.path).episodes) == (20_000, 10)


def test_one_command_at_a_time_has_a_name(lake, tmp_path):
    with claimed(Path("run.npz")):
        assert lake("train --episodes 5 --out ./run.npz").status == 2
    assert lake("train --episodes 5 --out run.npz").status == 0
    assert not [path for path in (tmp_path / "state").rglob("*") if path.is_file()]


@pytest.mark.parametrize("change", ["--no-slippery", "--algorithm sarsa", "--hole-reward -1"])
def test_resuming_as_something_else_writes_a_fresh_file_unless_forced(lake, change):
    lake("train --episodes 100 --out a.npz")
    resume = f"train --resume a.npz --episodes 200 {change} --json"
    assert load(lake(resume).json["file"]).episodes == 200
    assert "--force" in lake(f"{resume} --out a.npz").err
    assert load("a.npz").episodes == 100
    assert lake(f"{resume} --force").json["file"] == "a.npz"
    assert load("a.npz").episodes == 200


def test_training_on_from_a_solution_keeps_the_solution(lake):
    lake("solve --out best.npz")
    assert lake("train --resume best.npz --episodes 5 --json").json["file"] != "best.npz"
    assert load("best.npz").steps == 0


@pytest.mark.parametrize("name", ["x.csv", "x.NPY", "x.png"])
def test_a_run_is_never_saved_under_another_formats_name(classic, name):
    with pytest.raises(InputError, match="export"):
        classic.save(name)
    assert not list(Path().iterdir())


def test_abandoned_drafts_are_cleared_and_live_ones_are_not(classic):
    old, live, other = map(Path, (".0123456789ab.part", ".ba9876543210.part", ".download.part"))
    for path in (old, live, other):
        path.touch()
    for path in (old, other):
        os.utime(path, (0, 0))
    classic.save("run.npz")
    assert set(Path().iterdir()) == {live, other, Path("run.npz")}
