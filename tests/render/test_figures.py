from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tui_lake import Config, load, solve, train
from tui_lake.render.export import export, plan_export
from tui_lake.render.figures import FIGURES
from tui_lake.render.run_view import RunView


def test_the_reward_figure_draws_the_100_episode_mean(classic):
    x, y = FIGURES["reward"](RunView.of(classic)).axes[0].lines[1].get_data()
    assert y[-1] == pytest.approx(classic.recent_return)
    assert y[500] == pytest.approx(classic.history.reward[x[500] - 100 : x[500]].mean())


def test_the_success_figure_draws_the_ceiling(classic):
    curve, ceiling = FIGURES["success"](RunView.of(classic)).axes[0].lines
    assert curve.get_ydata()[-1] == classic.score.success
    assert ceiling.get_ydata()[0] == pytest.approx(0.744190, abs=1e-6)


def test_the_heatmap_annotates_every_cell_and_marks_the_greedy_ones():
    panel = FIGURES["heatmap"](RunView.of(solve(Config()))).axes[0].child_axes[0]
    assert [text.get_text() for text in panel.texts][:2] == ["0.542", "0.528"]
    assert len(panel.texts) == 64
    assert len(panel.collections[1].get_paths()) == 12  # Eleven states, one with a tie.


@pytest.mark.parametrize(
    "world", [{"map": "random:32"}, {"map": "S/G"}, {"env": "Taxi-v4"}, {"env": "Blackjack-v1"}]
)
def test_every_world_has_figures(world):
    run = train(Config(episodes=1, **world))
    for path in export(run, plan_export(run, Path("f.png"), "all")):
        assert np.asarray(Image.open(path)).std() > 10


def policy_of(run):
    figure = FIGURES["policy"](RunView.of(run))
    return figure, [text.get_text() for text in figure.legends[0].get_texts()]


def writing(axes):
    return {text.get_position()[::-1]: text.get_text() for text in axes.texts}


def test_a_grids_figure_shows_its_tiles_jumps_and_wind():
    Path("g.toml").write_text(
        'rows = ["S$A", "#-G"]\nwind = [0, 2, -1]\n[tiles]\n"$" = { reward = 0.5 }\n'
        'A = { to = [0, 0] }\n"-" = { reward = -3, ends = true }'
    )
    figure, key = policy_of(solve(Config(env="g.toml")))
    axes = figure.axes[0]
    assert sorted(key) == [
        "+0.5: paid on arrival",
        "-3: ends the episode",
        "A: leads to row 1, column 1",
        "G: the goal, pays 1",
        "a wall",
        "start",
    ]
    assert {(0, 2): "A", (1, 1): "-3", (1, 2): "G"}.items() <= writing(axes).items()
    assert [label.get_text() for label in axes.get_xticklabels()] == ["↑2", "↓1"]
    assert axes.get_xticks().tolist() == [1, 2]
    (jump,) = (patch for patch in axes.patches if hasattr(patch, "get_arrowstyle"))
    assert np.array_equal(jump._posA_posB, [(2, 0), (0, 0)])


def test_blackjacks_chart_marks_what_differs_from_the_optimum_and_nothing_impossible():
    table = solve(Config(env="Blackjack-v1")).q_table.reshape(32, 11, 2, 2).copy()
    table[20, 3, 1] = [0, 1]  # Hit on a soft 20 against a 3.
    np.save("t.npy", table.reshape(704, 2))
    figure, key = policy_of(load("t.npy"))
    hard, soft = figure.axes[0].child_axes
    assert key == ["S: stick", "H: hit", "not optimal: 1 state"]
    assert (hard.get_title(), soft.get_title()) == ("no usable ace", "usable ace")
    assert (len(hard.texts), len(soft.texts)) == (180, 100)
    assert [label.get_text() for label in soft.get_yticklabels()][::9] == ["21", "12"]
    assert [writing(soft)[1, column] for column in (1, 2, 3)] == ["S", "H", "S"]
    (mark,) = soft.collections[1].get_paths()
    assert mark.vertices[:4].mean(axis=0) == pytest.approx([2, 1])
    assert not hard.collections[1].get_paths()


def test_fifty_actions_stay_legible():
    run = solve(Config(env="gambler", gamma=1))
    (chart,) = policy_of(run)[0].axes[0].child_axes
    assert (writing(chart)[2, 5], writing(chart)[5, 0]) == ("25", "50")
    (panel,) = FIGURES["heatmap"](RunView.of(run)).axes[0].child_axes
    labels = panel.get_xticklabels()
    assert [label.get_text() for label in labels][:2] == ["1", "6"]
    assert not any(
        a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(labels)
    )
