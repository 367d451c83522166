import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.terminal import TUI_LAKE, Terminal, wait_until
from tui_lake import Config, __version__, load, train
from tui_lake.config import SETTINGS
from tui_lake.training.starting import new_run

SCORES = {"success", "best_success", "mean_return", "best_return", "value", "best_value"}
COMMON = SCORES | {"max_steps", "file", "diagnoses"}


def test_train_reports_and_saves_under_a_fresh_name(lake):
    first, second = (lake("train --preset classic --seed 1 --json").json for _ in range(2))
    assert COMMON | {"episodes", "steps", "seconds", "recent_return"} <= first.keys()
    assert first["success"] == pytest.approx(0.740165, abs=1e-6)
    assert first["file"] != second["file"]
    assert Path(first["file"]).parent == Path("saved_tables")
    assert load(first["file"]).episodes == 20_000


def test_solve_eval_and_show_agree(lake):
    solved = lake("solve --map 8x8 --method policy-iteration --out s.npz --json").json
    scored = lake("eval s.npz --test-episodes 300 --json").json
    assert COMMON | {"iterations", "seconds"} <= solved.keys()
    assert {key: scored[key] for key in COMMON} == {key: solved[key] for key in COMMON}
    assert scored["sampled_success"] == pytest.approx(0.863, abs=0.06)
    shown = lake("show s.npz").out
    assert all(text in shown for text in ("86.3%", "91.3%", "GOAL", "0.4146*"))


def test_flags_win_over_a_config_file_which_wins_over_the_preset(lake):
    Path("a.toml").write_text('preset = "classic"\nalpha = 0.3\nepisodes = 7\nmap = "8x8"')
    lake("train --config a.toml --episodes 9 --out a.npz")
    config = load("a.npz").config
    assert (config.alpha, config.episodes, config.epsilon, config.map) == (0.3, 9, 0.5, "8x8")
    assert lake("eval a.npz --max-steps 100 --json").json["best_success"] == pytest.approx(0.640719)


def test_resuming_gives_what_one_long_run_gives(lake):
    lake("train --preset classic --episodes 700 --out a.npz")
    assert lake("train --resume a.npz --episodes 1500 --json").json["episodes"] == 1500
    whole = train(Config(preset="classic", episodes=1500))
    assert np.array_equal(np.load("a.npz")["q_table"], whole.q_table)
    assert "is the total" in lake("train --resume a.npz --episodes 10").err
    assert "would train nothing" in lake("train --resume a.npz --algorithm sarsa").err
    assert load("a.npz").config.algorithm == "q-learning"


def test_a_table_that_names_no_ice_is_scored_on_both(lake):
    lake("solve --no-slippery --out firm.npz")
    lake("export firm.npz --out firm.npy")
    outcome = lake("eval firm.npy --json")
    assert outcome.json["other_ice"]["success"] == 1
    assert outcome.json["diagnoses"][0]["code"] == "other-ice"
    assert "assumed" in outcome.err
    assert lake("eval firm.npz --slippery --json").json["diagnoses"][0]["code"] == "other-ice"


def test_a_world_without_a_table_is_labelled_as_sampled(lake):
    figures = lake("train --env Taxi-v4 --env-arg fickle_passenger=true --steps 500 --json").json
    assert all(figures[key] is None for key in SCORES)
    low, high = figures["sampled_return_interval"]
    assert low < figures["sampled_return"] < high
    assert "Sampled over" in lake("show", figures["file"]).out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train --alpha 2", "alpha must be"),
        ("train --nope", "--nope"),
        ("train --env-arg map_name=8x8", "takes no env_args"),
        ("train --env Taxi-v4 --env-arg is_rainy=true --no-slippery", "contradict"),
        ("train --map nowhere.txt", "nowhere.txt"),
        ("train --out taken.npz", "--force"),
        ("train --out table.csv", "export"),
        ("--alpha 0.5 train", "after the command"),
        ("solve --env Taxi-v4 --env-arg fickle_passenger=true", "cannot be solved"),
        ("eval missing.npz", "missing.npz"),
        ("eval taken.npz", "no table"),
        ("", "needs a terminal"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_loses_nothing(lake, command, cause):
    Path("taken.npz").write_text("mine")
    outcome = lake(command)
    assert (outcome.status, outcome.out) == (2, "")
    assert cause in outcome.err
    assert Path("taken.npz").read_text() == "mine"


def test_a_setting_is_never_silently_ignored(lake):
    assert "alpha is for training" in lake("solve --alpha 0.3").err
    assert "using Taxi-v4" in lake("solve --env Taxi-v3").err


def test_a_file_name_stays_text(lake):
    outcome = lake("solve --out", "[bold]a\x1b[31m.npz")
    assert "[bold]a\\x1b[31m.npz" in outcome.out
    assert "\x1b" not in outcome.out


def test_a_run_that_cannot_be_written_is_kept_elsewhere(lake, tmp_path):
    Path("file").touch()
    outcome = lake("train --episodes 10 --out file/run.npz")
    (rescued,) = (tmp_path / "state").rglob("*.npz")
    assert outcome.status == 1
    assert str(rescued) in outcome.err
    assert load(rescued).episodes == 10


def test_ascii_output(lake):
    lake("solve --out s.npz")
    assert lake("--ascii show s.npz").out.isascii()


def test_replay_tells_the_episode_and_falls_back_from_a_missing_display(lake):
    lake("solve --no-slippery --out s.npz")
    outcome = lake("replay s.npz --window")
    assert "reached the goal after 6 steps" in outcome.out
    assert outcome.out.count("moved") == 5  # The last frame tells of the ending instead.
    assert "no display" in outcome.err
    assert outcome.err.count("\n") == 1


@pytest.mark.parametrize("env", ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4", "Blackjack-v1"])
def test_a_gif_shows_more_than_one_picture(lake, env):
    lake(f"train --env {env} --steps 3000 --max-steps 8 --out r.npz")
    assert lake("replay r.npz --gif r.gif --seed 2").status == 0
    with Image.open("r.gif") as gif:
        assert gif.width > 200
        assert len(gif.convert("RGB").getcolors(1000)) > 4


def test_export_writes_figures_and_does_not_replace_them_unasked(lake):
    lake("train --episodes 500 --out r.npz")
    assert lake("export r.npz --out figures").status == 0
    names = {f"{n}.{s}" for n in ("reward", "success", "heatmap", "policy") for s in ("png", "jpg")}
    assert {path.name for path in Path("figures").iterdir()} == names
    assert lake("export r.npz --out figures").status == 2
    lake("export r.npz --out e.svg --figure error")
    assert "<svg" in Path("e.svg").read_text()


def test_the_pipeline_lists_what_it_wrote(lake):
    outcome = lake("pipeline --episodes 3000 --out all")
    listed = outcome.out.partition("Wrote:")[2].split()
    assert sorted(listed) == sorted(map(str, Path("all").iterdir()))
    assert len(listed) == 18
    assert (
        outcome.out.count("1,000 real Gymnasium episodes") == outcome.out.count("The episode") == 2
    )
    assert load("all/not-slippery.npz").score.success == 1
    assert Image.open("all/slippery-heatmap.jpg").format == "JPEG"


@pytest.mark.parametrize(
    "arguments",
    [
        "--help",
        "train --help",
        "train --alpha 9",
        "solve --out a.csv",
        "show a --config none.toml",
        "sweep --resume s --seeds 2",
        "export a --out b.csv --course",
    ],
)
def test_help_and_refusals_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tui_lake", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True).stderr
    assert "click" in imports
    assert not [name for name in ("numba", "textual", "matplotlib", "numpy") if name in imports]


def headings(text):
    return re.findall(r"^(\w[\w ]*):$", text, re.MULTILINE)


def test_help_starts_with_what_people_come_for_and_groups_the_settings(lake):
    groups = [f"{group} settings" for group in ("Run", "World", "Learner", "Exploration")]
    assert headings(lake("--help").out) == ["Commands", "Examples", "Options", *groups]
    text = lake("train --help").out
    assert headings(text) == ["Options", *groups]
    assert text.index("--resume") < text.index("Learner settings") < text.index("--gamma")
    assert all(f"  {setting.flag}" in text for setting in SETTINGS.values())
    assert lake("--version").out == f"tui-lake {__version__}\n"


def test_the_examples_in_help_work(lake):
    examples = re.findall(r"^  tui-lake (\w.*)$", lake("--help").out, re.MULTILINE)
    assert len(examples) >= 3
    for example in examples:
        assert lake(example + " --steps 1000" * ("--vary" in example)).status == 0, example


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("train --algorithm sar", ["plain,sarsa", "plain,sarsa-lambda"]),
        ("s", ["plain,solve", "plain,show", "plain,sweep"]),
        ("solve --env fo", ["plain,forest", "plain,four-by-three"]),
        ("solve --env my", ["file,my"]),
    ],
)
def test_completion(monkeypatch, typed, expected):
    monkeypatch.setenv("_TUI_LAKE_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"tui-lake {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    offered = subprocess.run(TUI_LAKE, capture_output=True, text=True).stdout
    assert sorted(offered.split()) == sorted(expected)


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL", "hang-up"])
def test_an_interrupted_training_leaves_a_run_that_carries_on(how):
    slow = ["--algorithm", "dyna-q", "--planning-steps", "1000", "--steps", "1e9"]
    with Terminal([*TUI_LAKE, "train", *slow, "--out", "r.npz"]) as terminal:
        terminal.wait_for("episodes")
        if how == "SIGKILL":
            wait_until(lambda: terminal.read(0.01) is None or Path("r.npz").exists())
        if how == "hang-up":
            terminal.process.ptyproc.fileobj.close()
            wait_until(lambda: not terminal.process.isalive())
        else:
            terminal.process.kill(getattr(signal, how))
            assert terminal.wait_for_exit() == (None if how == "SIGKILL" else 130)
    kept = load("r.npz")
    whole = new_run(kept.config)
    whole.advance(kept.steps + 100)
    kept.advance(100)
    assert kept.steps > 100
    assert np.array_equal(kept.q_table, whole.q_table)
