"""Each lesson's finding, computed by its command and held to what the books report."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pytest import approx  # noqa: PT013

from tui_lake import Config, train
from tui_lake.lessons.experiment import Experiment
from tui_lake.lessons.lesson import BUILT_IN, lesson_named
from tui_lake.render.figures.policy import _route
from tui_lake.render.run_view import RunView


@pytest.fixture
def lesson(lake):
    """Runs one. Returns its finding, and its variants by their values of the varied settings."""

    def run(name):
        outcome = lake(f"lesson {name} --out figures --json")
        assert (outcome.status, outcome.err) == (0, "")
        done = json.loads(outcome.out)
        assert np.asarray(Image.open(done["file"])).std() > 10
        assert "{" not in done["finding"]
        return done["finding"], {",".join(it["settings"].values()): it for it in done["variants"]}

    return run


def test_the_list_has_the_eleven(lake):
    names = [each["name"] for each in json.loads(lake("lesson --json").out)["lessons"]]
    assert names == [
        *("slippery-ice", "random-policy", "value-iteration", "four-by-three", "gambler"),
        *("blackjack", "random-walk", "windy", "cliff", "n-step", "dyna-maze"),
    ]


def test_slippery_ice(lesson):
    finding, ice = lesson("slippery-ice")
    assert (ice["no"]["success"], ice["yes"]["success"]) == approx((1, 0.740165), abs=1e-6)
    assert "pass 74.4%. There its first move is left" in finding


def test_random_policy(lesson):
    finding, only = lesson("random-policy")
    assert only[""]["values"][:8] == approx([0, -14, -20, -22, -14, -18, -20, -20], abs=1e-4)
    assert "0, -14, -20 and -22" in finding


def test_value_iteration(lesson):
    _, after = lesson("value-iteration")
    assert [np.count_nonzero(after[sweeps]["values"]) for sweeps in "123"] == [1, 3, 5]
    assert after["auto"]["values"][0] == approx(0.542026, abs=1e-6)
    assert after["20"]["values"][0] < 0.2
    assert after["20"]["success"] > 0.98 * after["auto"]["success"]


def test_four_by_three(lesson):
    finding, at = lesson("four-by-three")
    assert at["-0.04"]["values"][8:] == approx([0.7453, 0.6953, 0.6514, 0.4279], abs=1e-4)
    assert len({tuple(each["policy"]) for each in at.values()}) == 4
    assert re.search("goes right at −2.* up at −0.04.* left at −0.01", finding)


def test_gambler(lesson):
    finding, only = lesson("gambler")
    assert only[""]["values"][25:100:25] == approx([0.16, 0.4, 0.64])
    assert "stake 50" in finding


def test_blackjack(lesson):
    _, only = lesson("blackjack")
    assert only[""]["mean_return"] == approx(-0.043113, abs=1e-6)
    hits = np.reshape(only[""]["policy"], (32, 11, 2))[12:22, 1:]
    # Figure 5.2: the least sum to stick on, against an ace, a 2 and so on up to a 10.
    assert (12 + hits[:, :, 0].sum(axis=0)).tolist() == [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]
    assert (12 + hits[:, :, 1].sum(axis=0)).tolist() == [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]


def test_random_walk(lesson):
    finding, of = lesson("random-walk")
    error = {name: each["mean_error"] for name, each in of.items()}
    assert error["sarsa,0.1"] < error["sarsa,0.05"] < min(error[n] for n in error if "monte" in n)
    assert "least error is with SARSA" in finding


def test_windy(lesson):
    finding, only = lesson("windy")
    assert (only[""]["mean_return"], only[""]["best_return"]) == (-15, -15)
    assert "in 15 steps" in finding


def test_cliff(lesson):
    finding, of = lesson("cliff")
    assert of["sarsa"]["recent_return"] > of["q-learning"]["recent_return"] + 15
    assert of["q-learning"]["episode_length"] == 13 < of["sarsa"]["episode_length"] < 20
    assert "SARSA earns more" in finding


def test_the_policy_figure_draws_a_route_where_no_luck_comes_into_it():
    cliff = train(Config(env="CliffWalking-v1", algorithm="value-iteration"))
    (line,) = cliff.plot("policy").axes[0].lines
    assert line.get_xydata().tolist() == [[0, 3], *([x, 2] for x in range(12)), [11, 3]]
    assert not _route(RunView.of(train(Config(algorithm="value-iteration"))))


def test_n_step(lesson):
    _, of = lesson("n-step")
    best = {}
    for name, each in of.items():
        n = int(name.partition(",")[0])
        best[n] = min(best.get(n, 1), each["mean_error"])
    assert min(best, key=best.get) in (2, 4)
    assert best[4] < 0.85 * min(best[1], best[64])


def test_dyna_maze(lesson):
    _, planning = lesson("dyna-maze")
    needed = [planning[steps]["episodes_to_optimal"] for steps in ("0", "5", "50")]
    assert needed[0] > 2 * needed[1] > 2 * needed[2]


def test_the_curve_that_a_sweep_is_ranked_by_gets_most_of_its_figure():
    (figure,) = Experiment.of(lesson_named("dyna-maze")._replace(seeds=2)).figures()
    areas = {axes.get_ylabel(): np.prod(axes.get_position().size) for axes in figure.axes}
    assert areas.pop("episode length while training") > sum(areas.values())


def test_a_finding_follows_its_settings(lesson):
    text = (BUILT_IN / "gambler.toml").read_text()
    Path("fair.toml").write_text(
        text.replace("gamma = 1", "gamma = 1\nenv_args = { heads = 0.25 }")
    )
    assert "0.0625 from 25, 0.25 from 50" in lesson("fair.toml")[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "title"),
        ('title = "T"\nfindings = ""', "findings: a lesson has no such entry"),
        ('title = "T"\n[settings]\ngama = 1', "Did you mean gamma"),
        ('title = "T"\n[[pages]]\ntext = ""\nsettings = {algorithm = "x.py"}', "would run code"),
        ('title = "T"\nfinding = "{success.__class__}"', "is not among success"),
        ('title = "T"\nfinding = "{V 99}"', "names no state"),
        ('title = "T"\nfinding = "{success}"\n[vary]\ngamma = [0.5, 0.9]', "after @: 0.5; 0.9"),
        ('title = "T"\nrank_by = "luck"', "rank_by must be one of"),
        ('title = "T"\nfigures = ["pie"]', "no pie figure"),
    ],
)
def test_a_fault_in_a_lesson_is_named(lake, text, words):
    Path("mine.toml").write_text(text)
    outcome = lake("lesson mine.toml")
    assert outcome.status == 2
    assert words in outcome.err
