"""What a run offers to Python's callers."""

import copy
import pickle
import re
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pandas
import pexpect
import pytest
from matplotlib.figure import Figure

from tests.conftest import ROOT
from tests.test_compiling import run_python
from tui_lake import (
    Config,
    InputError,
    QLearningAgent,
    Run,
    evaluate,
    load,
    make_env,
    solve,
    sweep,
    train,
)
from tui_lake.api import progress
from tui_lake.config import SETTINGS
from tui_lake.config.keywords import Keywords
from tui_lake.learners import q_learning
from tui_lake.render.figure_list import FIGURE_LIST
from tui_lake.rule import Learner
from tui_lake.training.starting import lengthened

ARRAYS = (np.full((2, 3, 3), 1 / 3), np.ones((3, 2)))


def mean_return(run, env, episodes):
    total = 0.0
    for seed in range(episodes):
        observation, is_over = env.reset(seed=seed)[0], False
        while not is_over:
            observation, reward, *endings, _ = env.step(run.act(observation))
            total, is_over = total + reward, any(endings)
    return total / episodes


@pytest.mark.parametrize(("name", "within"), [("FrozenLake-v1", 0.04), ("Blackjack-v1", 0.08)])
def test_acting_in_gymnasium_earns_the_score(name, within):
    run = solve(Config(env=name))
    earned = mean_return(run, gymnasium.make(name), 1000)
    assert earned == pytest.approx(run.score.mean_return, abs=within)


def test_acting_on_a_box_goes_by_its_bins():
    pump = np.zeros((3, 2, 3))
    pump[:, 0, 0] = pump[:, 1, 2] = 0.5
    run = evaluate(pump, Config(env="MountainCar-v0"))
    assert [run.act([-0.5, speed]) for speed in (-0.01, 0.01)] == [0, 2]
    assert mean_return(run, gymnasium.make("MountainCar-v0"), 5) > -130
    for outside in ([5.0, 0.0], [0.0], [np.nan, 0.0], "ab", None):
        with pytest.raises(InputError, match="observation must be in Box"):
            run.act(outside)


def test_acting_breaks_ties_as_the_score_does():
    tied = np.zeros((16, 4))
    run, first = evaluate(tied), evaluate(tied, Config(ties="first"))
    assert {run.act(0) for _ in range(50)} == {0, 1, 2, 3}
    assert {first.act(0) for _ in range(50)} == {0}


def test_a_policy_has_its_exact_values():
    best = solve(Config(map="8x8"))
    run = evaluate(best.q_table.argmax(axis=1), Config(map="8x8"))
    assert isinstance(run, Run)
    assert run.values == pytest.approx(best.q_table.max(axis=1), abs=1e-6)


def test_columns_in_another_order_are_scored_from_an_array_a_frame_or_a_file():
    best = solve()
    table = best.q_table[:, ::-1]
    np.save("table.npy", table)
    for form in (table, table.tolist(), pandas.DataFrame(table), Path("table.npy")):
        assert evaluate(form, actions="up,right,down,left").score == best.score


def test_history_and_curve_go_into_data_frames(classic):
    frame = pandas.DataFrame(classic.history)
    assert list(frame) == ["reward", "length", "epsilon"]
    assert (len(frame), frame.length.sum()) == (classic.episodes, classic.steps)
    reward, _, epsilon = classic.history
    assert np.array_equal(reward, classic.history.reward)
    assert np.array_equal(epsilon, classic.history[2])
    assert pandas.DataFrame(classic.curve).success.iloc[-1] == classic.score.success


def test_every_figure_is_drawn_and_displays_itself(classic):
    for name in FIGURE_LIST:
        figure = (solve() if name == "residuals" else classic).plot(name)
        assert isinstance(figure, Figure)
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert classic.export("q.csv") + classic.export("q.svg") == [Path("q.csv"), Path("q.svg")]
    assert np.array_equal(load("q.csv").q_table, classic.q_table)


def test_a_notebook_shows_the_score_and_users_text_as_text():
    np.savez("<img src=x>.npz", P=ARRAYS[0], R=ARRAYS[1])
    html = solve(Config(env="<img src=x>.npz", gamma=0.5))._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert re.search(r"value +2 +2 +at gamma 0.5", html)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda run: pickle.loads(pickle.dumps(run))])
@pytest.mark.parametrize(
    "settings",
    [
        {"steps": 3000, "algorithm": "dyna-q"},
        {"iterations": 3, "algorithm": "value-iteration"},
        {"steps": 3000, "algorithm": Learner("Mine", q_learning.learn)},
        {"steps": 3000, "env": "CartPole-v1"},
    ],
)
def test_a_copy_goes_on_as_the_original_does(copied, settings):
    run = train(Config(**settings))
    twin = copied(run)
    assert (type(twin), twin.score, twin.curve[0][:2]) == (Run, run.score, run.curve[0][:2])
    assert not np.shares_memory(twin.q_table, run.q_table)
    one, other = lengthened(run), lengthened(twin)
    one.advance(), other.advance()
    assert one.steps > run.steps
    assert np.array_equal(one.q_table, other.q_table)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda run: train({"alpha": 0.1}), r"config must be a Config.*Config\(\*\*settings\)"),
        (lambda run: solve(gymnasium.make("Taxi-v4")), "config must be.*env="),
        (lambda run: solve(Config(), ARRAYS), "method must be"),
        (lambda run: train(gamma=0.9), r"not gamma.*Config\(gamma="),
        (lambda run: solve(map="8x8"), r"Config\(map="),
        (lambda run: sweep(learning_rate=0.1), r"Config\(alpha="),
        (lambda run: evaluate(run, zzz=1), r"takes table, config, env, actions; not zzz\.$"),
        (lambda run: Config(env=gymnasium.make("Taxi-v4")), r"train\(Config\(\), env="),
        (lambda run: Config(env=ARRAYS), r"train\(Config\(\), env="),
        (lambda run: evaluate(np.ones((9, 4))), r"with Config\(map=\.\.\.\) or env="),
        (lambda run: run.export("q.csv", course=True), r"ending in \.pkl"),
        (lambda run: make_env({}), "config must be"),
        (lambda run: train(env=list(ARRAYS)), "env must be"),
        (lambda run: train(env=gymnasium.make_vec("Taxi-v4", 2)), "env must be one"),
        (lambda run: solve(env=(ARRAYS[0], np.ones(7))), r"env: R has shape \(7,\)"),
        (lambda run: solve(env=([[[1], [1, 0]]], [0])), "env: the rows of P differ"),
        (lambda run: solve(Config(map="8x8"), env=ARRAYS), "leave out map"),
        (lambda run: solve(Config(max_steps=201), env=gymnasium.make("Taxi-v4")), "TimeLimit"),
        (lambda run: evaluate(np.ones((16, 4)), Config(map="8x8")), "table: .*16.*64"),
        (lambda run: evaluate(None), "table: "),
        (lambda run: evaluate(len), "table: "),
        (lambda run: evaluate(run.q_table, actions=5), "actions"),
        (lambda run: load(None), "path must be"),
        (lambda run: run.save(3), "path must be"),
        (lambda run: run.plot("polcy"), "no polcy figure. It has: .*policy"),
        (lambda run: run.plot(["policy"]), "figure"),
        (lambda run: run.advance("all"), "steps must be"),
        (lambda run: run.act(16), r"observation must be in Discrete\(16\), not 16"),
        (lambda run: run.act(-1), "observation"),
        (lambda run: run.act(1.5), "observation"),
        (lambda run: run.act((0, {"prob": 1})), "env.reset"),
    ],
)
def test_a_wrong_argument_is_named(call, message, classic):
    with pytest.raises(InputError, match=message):
        call(classic)


def test_an_agent_is_scored_by_its_table_with_no_word_of_a_file():
    agent = QLearningAgent(16, 4)
    agent.q_table = solve().q_table
    run = evaluate(agent)
    assert run.score.success == pytest.approx(0.740165, abs=1e-6)
    assert run.notes[0].startswith("The table does not name its world")


def test_the_keywords_are_the_settings():
    assert Keywords.__annotations__.keys() == SETTINGS.keys()


def test_mypy_catches_a_misspelt_setting(tmp_path):
    lines = (
        "from tui_lake.config import Config",
        "Config(gamma=1, episodes='1e4', steps=1e4, map=['SF', 'FG'], bins=(3, 4), policy=None)",
        "Config(gama=0.9)",
        "Config().merge(alhpa=0.1)",
    )
    (script := tmp_path / "script.py").write_text("\n".join(lines))
    command = ["-m", "mypy", "--follow-imports=silent", script]
    found = subprocess.run([sys.executable, *command], cwd=ROOT, capture_output=True, text=True)
    assert re.findall(r":(\d+): error: Unexpected keyword", found.stdout) == ["3", "4"]
    assert "Found 2 errors" in found.stdout


def test_training_loads_no_pictures():
    script = (
        "import sys, tui_lake; tui_lake.train(tui_lake.Config(steps=10));"
        "print({'matplotlib', 'pandas', 'textual', 'tui_lake.render.run_view'} & {*sys.modules})"
    )
    assert run_python(script).strip() == "set()"


def test_a_long_call_shows_progress_and_keeps_its_work_on_ctrl_c():
    settings = "Config(preset='classic', episodes=50_000_000)"
    script = f"from tui_lake import *; train({settings})"
    with pexpect.spawn(sys.executable, ["-c", script], encoding="utf-8", timeout=60) as child:
        child.expect(r"Training.*episodes")
        child.sendintr()
        child.expect(r"KeyboardInterrupt\s+The run is kept in (\S+\.npz)")
        kept = load(child.match[1])
    assert 0 < kept.steps == kept.visits.sum()
    assert not kept.finished


def test_progress_is_for_long_calls_in_a_notebook_and_never_for_a_file(monkeypatch, capsys):
    written = []
    methods = {"write": written.append, "flush": lambda self: None}
    notebook = type("OutStream", (), {"__module__": "ipykernel.iostream", **methods})()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", notebook)
        with progress.progress_bar("Training", 60) as show:
            show(0.5, "early")
        assert not written
        patch.setattr("tui_lake.api.run.PATIENCE", 1e-9)
        train(Config(steps=5000))
    assert re.match(r"\rTraining \d+% · \d+ episodes", written[0])
    monkeypatch.setattr("tui_lake.api.run.PATIENCE", 1e-9)
    train(Config(steps=5000))
    assert capsys.readouterr().err == ""
