"""Every kind of world through every command, and in every file that can hold one."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.conftest import ROOT
from tests.render.test_window import display  # noqa: F401
from tests.worlds.test_arrays import FOREST
from tests.worlds.test_built_in import OURS
from tui_lake import Config, cli, load
from tui_lake.analysis import sampling
from tui_lake.storage.settings_file import write_settings

INSTALLED = [sys.executable, "-P", "-c", "from tui_lake.cli import main; main()"]
"""As the `tui-lake` script runs: without the current folder on Python's path."""

ODD = """
title = "[bold]$x^$\\u001b[31m\\n=1"
rows = ["S水🔥[", "$#\\\\G"]
[tiles]
"水" = { reward = -1 }
"🔥" = { reward = -5, ends = true }
"[" = { to = [0, 0] }
"$" = { reward = 0.001 }
"\\\\" = {}
"""


def write_world(name, pays):
    """A world whose value at gamma 0.5 is twice what it `pays`."""
    if name.endswith(".toml"):
        Path(name).write_bytes(
            f'# caf\xe9\r\nrows = ["S."]\r\nstep_reward = {pays}'.encode("cp1252")
        )
    else:
        size = 300 if "large" in name else 2
        np.savez(name, P=np.eye(size)[None], R=np.full((size, 1), pays))


def test_the_list_of_worlds(lake):
    names = [line.split()[0] for line in lake("worlds").out.splitlines()]
    assert names[:4] == ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4", "Blackjack-v1"]
    assert {*OURS} <= {*names}


@pytest.mark.parametrize("env", [*OURS, "Blackjack-v1", "[b]$^$.toml", "[b]$^$.npz"])
def test_a_world_goes_through_every_command(lake, env):
    Path("[b]$^$.toml").write_text(ODD, encoding="utf-8")
    np.savez("[b]$^$.npz", **FOREST, terminal=[0, 0, 1])
    world = f"--env {env} --max-steps 30"
    best = lake(f"solve {world} --json").json
    trained = lake(f"train {world} --steps 3000 --out r.npz --json").json
    assert trained["mean_return"] - 1e-9 <= trained["best_return"] == best["best_return"]
    for command in ("eval r.npz --test-episodes 5", "show r.npz", "replay r.npz"):
        outcome = lake(command)
        assert outcome.status == 0, outcome.err
        assert outcome.out.startswith(load("r.npz").world.title)
        assert "\x1b" not in outcome.out
    assert lake("replay r.npz --gif r.gif").status == 0
    assert Image.open("r.gif").n_frames > 1
    assert lake("export r.npz --out policy.png").status == 0

    for name in ("t.npy", "t.csv", "t.pkl", "t.json"):
        assert lake(f"export r.npz --out {name}").status == 0
        opened = lake(f"eval {name} --test-episodes 0 --json {world * (name != 't.json')}").json
        assert (opened["value"], opened["mean_return"]) == (
            trained["value"],
            trained["mean_return"],
        )


def test_a_sweep_over_every_world(lake):
    envs = ",".join([*OURS, "Blackjack-v1"])
    swept = lake(f"sweep --vary env={envs} --steps 500 --seeds 2 --jobs 1 --json").json
    assert (swept["failed"], len(swept["ranking"])) == (0, 8)


def test_a_grids_title_stays_text(lake):
    Path("odd.toml").write_text(ODD, encoding="utf-8")
    assert lake("solve --env odd.toml").out.startswith("[bold]$x^$\\x1b[31m =1 · ")


@pytest.mark.parametrize("name", ["w.toml", "w.npz", "large.npz"])
@pytest.mark.parametrize("fate", ["gone", "edited"])
def test_what_is_saved_holds_its_whole_world(lake, name, fate):
    write_world(name, pays=1)
    lake(f"train --env {name} --gamma 0.5 --steps 100 --out r.npz")
    lake("export r.npz --out t.json")
    Path("kept").mkdir()
    write_settings(Config(env=name, gamma=0.5), Path("kept/asked.toml"))
    write_settings(load("r.npz").config.request, Path("kept/opened.toml"))
    Path(name).unlink() if fate == "gone" else write_world(name, pays=3)
    for command in (
        "eval r.npz --test-episodes 0",
        "eval t.json --test-episodes 0",
        "train --resume r.npz --steps 200",
        "solve --config kept/asked.toml",
        "solve --config kept/opened.toml",
    ):
        assert lake(f"{command} --json").json["best_value"] == pytest.approx(2), command
    if fate == "edited":
        moved = lake(f"train --resume r.npz --env {name} --steps 300 --json").json
        assert moved["best_value"] == pytest.approx(6)
        assert moved["file"] != "r.npz"


def test_a_sweep_holds_its_worlds(lake):
    for name, pays in {"a.toml": 1, "b.toml": 2, "c.npz": 3}.items():
        write_world(name, pays)
    command = "sweep --vary env=a.toml,b.toml,c.npz --gamma 0.5 --steps 50 --seeds 2 --out s"
    ranking = lake(f"{command} --jobs 1 --rank-by value --json").json["ranking"]
    values = {each["settings"]["env"]: each["mean"]["value"] for each in ranking}
    assert values == pytest.approx({"a.toml": 2, "b.toml": 4, "c.npz": 6})

    write_world("a.toml", pays=9)
    assert "a different sweep" in lake(command).err
    Path("b.toml").unlink()
    Path("c.npz").unlink()
    Path("s/journal.jsonl").unlink()
    assert lake("sweep --resume s --jobs 1 --rank-by value --json").json["ranking"] == ranking


def installed(command):
    done = subprocess.run([*INSTALLED, *command.split()], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_a_module_in_the_current_folder_is_found_by_a_sweeps_workers():
    shutil.copy(ROOT / "tests/toy_worlds.py", "mine.py")
    done = installed("sweep --env mine:Corridor-v0 --steps 200 --seeds 2 --jobs 2 --json")
    assert json.loads(done.stdout)["failed"] == 0


@pytest.mark.usefixtures("display")
def test_a_module_in_the_current_folder_is_found_by_the_window():
    Path("mine.py").write_text(
        "import gymnasium\ngymnasium.register('Mine-v0', 'gymnasium.envs.toy_text:FrozenLakeEnv')"
    )
    np.save("t.npy", np.ones((16, 4)))
    done = installed("replay t.npy --env mine:Mine-v0 --window --fps 100 --max-steps 2")
    assert "Playing in the terminal" not in done.stderr


def test_eval_draws_a_sampled_worlds_episodes_once(monkeypatch, capsys):
    cli.run(["train", "--env", "CartPole-v1", "--episodes", "5", "--out", "pole.npz"])
    capsys.readouterr()
    draws, play = [], sampling.play
    monkeypatch.setattr(sampling, "play", lambda *asked: draws.append(asked) or play(*asked))
    cli.run(["eval", "pole.npz", "--json"])
    assert json.loads(capsys.readouterr().out)["sampled_episodes"] >= 100
    assert len(draws) == 1
