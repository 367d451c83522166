from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tui_lake import Config, solve, train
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
    assert (len(panel.texts), len(panel.patches)) == (64, 12)  # Eleven states, one with a tie.


@pytest.mark.parametrize(
    "world", [{"map": "random:32"}, {"map": "S/G"}, {"env": "Taxi-v4"}, {"env": "Blackjack-v1"}]
)
def test_every_world_has_figures(world):
    run = train(Config(episodes=1, **world))
    for path in export(run, plan_export(run, Path("f.png"), "all")):
        assert np.asarray(Image.open(path)).std() > 10
