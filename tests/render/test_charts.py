"""Charts are read back from their characters, as a person would read them."""

from dataclasses import replace

import numpy as np
import pytest

from tui_lake import Config, solve, train
from tui_lake.render.figures import FIGURES
from tui_lake.render.measures import MEASURES, measured
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal import charts, comparison, progress
from tui_lake.render.terminal.look import TO_ASCII, Look, series_colour
from tui_lake.training.history import CurvePoint

LOOK, WIDTH = Look(), 66
BLUE = series_colour(0)
DOT_ROWS = (0x09, 0x12, 0x24, 0xC0)


def dots(rows, colour=BLUE):
    """The column of each dot of a colour, and its depth in rows from the top."""
    return sorted(
        (column, at + (quarter + 0.5) / 4)
        for at, row in enumerate(rows)
        for span in row.spans
        if span.style == colour
        for column in range(span.start, span.end)
        for quarter, bits in enumerate(DOT_ROWS)
        if (ord(row.plain[column]) - 0x2800) & bits
    )


def row_labelled(rows, label):
    return [row.plain[:5].strip() for row in rows].index(label)


def cliff_run(returns):
    run = RunView.of(train(Config(env="CliffWalking-v1", episodes=len(returns) - 1)))
    curve = [CurvePoint(at, 10 * at, np.nan, y, 1.0) for at, y in enumerate(returns)]
    return replace(run, curve=curve)


@pytest.mark.parametrize("height", range(3, 14))
@pytest.mark.parametrize("ceiling", [0.3, 0.744, 0.91, 1])
def test_a_curve_is_above_the_ceiling_only_if_it_is(height, ceiling):
    def depth_below_the_dashes(y):
        lines = [charts.line([0, 1], [y, y], BLUE)]
        rows = charts.chart(
            lines, (WIDTH, height), LOOK, x_end=2, including=(0, 1), ceiling=ceiling
        )
        return dots(rows)[0][1] - (next(at for at, row in enumerate(rows) if "╌" in row) + 0.5)

    assert 0 < depth_below_the_dashes(ceiling) < 0.25
    assert depth_below_the_dashes(ceiling - 0.004) > 0
    assert depth_below_the_dashes(ceiling + 0.01) < 0


def test_a_loss_of_thousands_is_drawn_as_such_and_the_rest_still_shows():
    run = cliff_run([-1000] + [-13] * 30 + [-20] * 30)
    rows = progress.learning_chart(run, "score", (WIDTH, 12), LOOK)
    drawn = dots(rows)
    assert int(max(depth for _, depth in drawn)) == row_labelled(rows, "-1k")
    assert int(dict(drawn)[36]) == row_labelled(rows, "-13")
    assert int(drawn[-1][1]) == row_labelled(rows, "-20")


def test_a_figure_has_every_score_in_range_and_true_labels():
    figure = FIGURES["success"](cliff_run([-9000, -13, -17, -13, -1000]))
    axes = figure.axes[0]
    assert axes.get_ylim()[0] < -9000 < -13 < axes.get_ylim()[1]
    labels = [text.get_text().replace("−", "-").replace(",", "") for text in axes.get_yticklabels()]
    assert list(map(float, labels)) == axes.get_yticks().tolist()
    assert len(labels) >= 5
    figure.draw_without_rendering()
    _, final = axes.transData.transform((4, -1000))
    assert not axes.get_legend().get_window_extent().containsy(final)


def test_thinning_keeps_a_spike_and_sparse_late_points():
    xs = np.append(np.arange(5000), [20_000, 50_000, 100_000])
    ys = np.where(xs == 1234, -9, np.sin(xs))
    kept = dict(charts.line(xs, ys, BLUE).points)
    assert len(kept) <= 202
    assert kept.keys() >= {0, 1234, 20_000, 50_000, 100_000}


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize(
    "settings",
    [
        {"preset": "classic", "seed": 1},
        {"preset": "classic", "episodes": 3},
        {"preset": "classic", "episodes": 60_000},
        {"steps": 5000},
        {"env": "CliffWalking-v1", "episodes": 300},
    ],
)
def test_any_pinned_run_is_drawn(classic, name, settings):
    pinned = RunView.of(train(Config(**settings)))
    rows = progress.learning_chart(RunView.of(classic), name, (WIDTH, 8), LOOK, (pinned,))
    assert dots(rows)
    assert dots(rows, series_colour(1))


def test_a_pinned_solution_is_a_level_and_an_easier_world_does_not_break_the_ceiling(classic):
    firm = RunView.of(solve(Config(slippery=False)))
    rows = progress.learning_chart(RunView.of(classic), "score", (WIDTH, 12), LOOK, (firm,))
    level = dots(rows, series_colour(1))
    assert (len(level), {int(depth) for _, depth in level}) == (WIDTH - 6, {0})
    assert not any("╌" in row for row in rows)


def test_the_width_is_spent_where_the_policy_changes():
    drawn = dots(progress.learning_chart(RunView.of(train(Config())), "score", (WIDTH, 8), LOOK))
    last_below_the_top = max(column for column, depth in drawn if depth > 1)
    assert last_below_the_top > WIDTH / 3


def test_each_time_on_the_ruler_stands_under_its_place():
    spike = charts.line([1, 999, 1000, 1001, 10**6], [0, 0, 1, 0, 0], BLUE)
    rows = charts.chart([spike], (WIDTH, 6), LOOK, unit="steps")
    assert rows[-1].plain.split() == ["steps", "1", "10", "100", "1k", "10k", "100k", "1M"]
    peak = min(dots(rows), key=lambda dot: dot[1])[0]
    assert rows[-1].plain.index(" 1k ") + 1 <= peak <= rows[-1].plain.index(" 1k ") + 2


def test_a_ripple_is_not_drawn_as_a_wave():
    run = cliff_run([-13, -13.0005] * 10)
    drawn = dots(progress.learning_chart(run, "score", (WIDTH, 12), LOOK))
    assert len({depth for _, depth in drawn}) == 1


def test_a_sparkline_is_as_high_as_its_values_and_ends_at_the_present():
    time = charts.TimeAxis(0, 8, logarithmic=False)
    steps = ((0, 0), (1.9, 0), (2, 0.4), (3.9, 0.4), (4, 1), (6, 1))
    assert charts.sparkline(steps, 4, time, 0, 1).rstrip(" ⠀") == "⣀⣤⣿"
    assert "⣀⣤⣿".translate(TO_ASCII) == "_.#"


def test_the_cliff_figure_of_the_book_can_be_seen():
    book = Config(
        env="CliffWalking-v1", preset="classic", episodes=3000, alpha=0.1, gamma=1, epsilon=0.1,
        epsilon_schedule="constant",
    )  # fmt: skip
    bold, wary = (RunView.of(train(book.merge(algorithm=name))) for name in ("q-learning", "sarsa"))
    assert measured(bold, "score")[-1] == -13 > measured(wary, "score")[-1]
    assert measured(bold, "reward")[-1] < measured(wary, "reward")[-1] - 10
    assert measured(bold, "length")[-1] == pytest.approx(17, abs=2)

    lines = [line.plain for line in comparison.policy_difference(bold, wary, LOOK, 36, 5)]
    assert lines[2].count("→") in (11, 12)  # Q-learning keeps to the edge,
    assert (lines[0] + lines[1]).count("→") >= 9  # and SARSA away from it.
