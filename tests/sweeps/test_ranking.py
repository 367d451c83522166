"""Rankings of made-up journals, whose right answers are known."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from tui_lake import Config
from tui_lake.render.figures.sweeps import _bands
from tui_lake.render.terminal import spread, standings
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.ranking import rank
from tui_lake.sweeps.results import Result


def ranked(*variants):
    """A variant is a list of runs, and a run a list of (episodes, return, training return)."""
    alphas = [0.1 * (at + 1) for at in range(len(variants))]
    config = Config(env="CliffWalking-v1", episodes=100)
    folder = SweepFolder.create(Path("s"), Sweep.over(config, {"alpha": alphas}, len(variants[0])))
    folder.append(
        Result(
            index=index,
            figures={"mean_return": run[-1][1], "best_return": -13},
            curve=[(x, 10 * x, None, y, training) for x, y, training in run],
        ).model_dump_json()
        for index, run in enumerate(run for runs in variants for run in runs)
    )
    return rank(folder)


def ending_at(scores):
    return [[(0, -9000, None), (50, -50, -70), (100, score, score)] for score in scores]


def test_curves_are_averaged_at_the_same_x_and_a_finished_run_keeps_its_score():
    early = [(0, -100, None), (10, -80, -90), (20, -60, -70)]
    sparse = [(0, -100, None), (5, -95, None), (20, -80, -50), (40, -60, -30), (80, -20, -10)]
    curve = ranked([early, sparse]).standings[0].curve
    assert curve["episodes"].tolist() == [0, 10, 20, 40, 80]
    assert curve["mean_return"].tolist() == [-100, -85, -70, -60, -40]
    assert curve["training_return"] == pytest.approx([np.nan, np.nan, -60, -50, -40], nan_ok=True)


def test_a_band_is_as_wide_as_the_interval_of_the_mean_and_is_drawn_so():
    scores = np.random.default_rng(0).normal(-100, 10, 30)
    wanted = np.array(stats.ttest_1samp(scores, 0).confidence_interval())
    ranking = ranked(ending_at(scores))
    for axes in _bands(ranking).axes:
        corners = axes.collections[0].get_paths()[0].vertices
        drawn = np.unique(corners[corners[:, 0] == 100, 1])
        ratios = (drawn - scores.mean()) / (wanted - scores.mean())
        assert 0.999 < min(ratios) <= max(ratios) < 1.3
    low, high = ranking.standings[0].band["mean_return"]
    assert (low[-1], high[-1]) == pytest.approx(ranking.standings[0].mean[1:])


def test_every_variant_in_the_legend_is_drawn_in_range_even_where_they_coincide():
    ranking = ranked(*(ending_at([score] * 10) for score in (-13, -13, -1000)))
    rows = standings.band_chart(ranking, 0, (70, 10), Look())
    colours = {str(span.style) for row in rows[1:] for span in row[-20:].spans}
    assert colours >= {series_colour(place) for place in range(3)}
    axes = _bands(ranking).axes[0]
    assert axes.get_ylim()[0] < -9000 < -13 < axes.get_ylim()[1]
    assert [line.is_dashed() for line in axes.lines[:2]] == [False, True]


@pytest.mark.parametrize(
    ("scores", "seeds", "words"),
    [
        ((-13, -17, -19), 10, "ahead of each of the others"),
        ((-13, -13, -19), 10, "top 2 cannot be told apart with 10 seeds: the lead of #1 over #2"),
        ((-13, -17), 1, "with 1 seed: that takes at least 5"),
    ],
)
def test_the_verdict_says_what_was_tested(scores, seeds, words):
    ranking = ranked(*(ending_at([score] * seeds) for score in scores))
    assert words in standings.verdict(ranking)
    assert (" to " in standings.table(ranking, Look())[1].plain) == (seeds > 1)


def test_the_spread_of_seeds_is_told_by_outcome_or_by_range():
    ranking = ranked(ending_at([-17, -1000, -17, -17]), ending_at([-2000, -4000, -9000, -3000]))
    assert [spread.outcomes(ranking, each) for each in ranking.standings] == [
        "3 seeds at -17, 1 seed at -1000",
        "4 seeds from -9000 to -2000, median -3500",
    ]
    assert spread.details(ranking, 1, 2, 76, Look())[1].plain == " ▆ ▅▸▁ ▆  seed 2: -9000"


@pytest.mark.parametrize("width", [40, 60, 76, 116])
def test_the_table_keeps_to_its_width_and_keeps_the_mean(width):
    ranking = ranked(*(ending_at([-13.25 * at, -1000.5, -17]) for at in range(1, 11)))
    header, *rows = standings.table(ranking, Look(), width, 9)
    assert max(line.cell_len for line in [header, *rows]) <= width
    assert rows[9].plain.split()[:4] == ["▸", "10", "1", "-383.3"]


def test_seeds_that_lack_a_measure_count_only_in_the_others():
    folder = SweepFolder.create(Path("s"), Sweep.over(Config(episodes=9), {}, 3))
    results = [Result(index=0, figures={"success": 0.1}, curve=[(9, 90, 0.1, 0.1, 0)])]
    for seed, error in ((1, 2.0), (2, 4.0)):
        figures = {"success": 0.4, "table_error": error}
        results.append(Result(index=seed, figures=figures, curve=[(9, 90, 0.4, 0.4, 0, 5, error)]))
    folder.append(result.model_dump_json() for result in results)
    by_error = rank(folder, "error")
    (standing,) = by_error.standings
    assert (by_error.unrecorded, standing.mean.value, standing.curve["table_error"]) == (1, 3, [3])
    assert rank(folder).standings[0].curve["success"] == pytest.approx([0.3])
