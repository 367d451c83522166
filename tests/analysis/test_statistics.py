"""Intervals and verdicts, held to their stated rates by simulation."""

import numpy as np
import pytest
from scipy import stats

from tui_lake.analysis import statistics
from tui_lake.analysis.significance import count_leaders, is_clearly_ahead

LAKE = (0, 0.7442)
# Ways to draw scores, with their bounds.
SHAPES = {
    "normal": (lambda rng, size: rng.normal(0.4, 0.08, size), LAKE),
    "skewed": (lambda rng, size: -rng.exponential(1, size), statistics.UNBOUNDED),
    "rare failures": (lambda rng, size: rng.choice([0.74, 0.33], size, p=[0.9, 0.1]), LAKE),
    "many failures": (lambda rng, size: rng.choice([0.74, 0.33], size, p=[0.6, 0.4]), LAKE),
}


def draw(shape, size):
    return SHAPES[shape][0](np.random.default_rng(0), size)


def leaders_of(sweeps):
    return np.array([count_leaders(each[np.argsort(-each.mean(axis=1))]) for each in sweeps])


@pytest.mark.parametrize("seeds", [10, 400])
def test_the_interval_of_normal_scores_is_close_to_students(seeds):
    scores = np.random.default_rng(0).normal(5, 2, seeds)
    value, low, high = statistics.mean(scores)
    wanted = stats.ttest_1samp(scores, 0).confidence_interval()
    assert value == pytest.approx(scores.mean())
    for end, students in zip((low, high), wanted, strict=True):
        assert 0.999 < (end - value) / (students - value) < 1.2


@pytest.mark.parametrize("successes", [0, 10])
def test_seeds_that_all_agree_give_clopper_and_pearsons_interval(successes):
    _, *interval = statistics.mean(1.0 * (np.arange(10) < successes), (0, 1))
    assert interval == pytest.approx(stats.binomtest(successes, 10).proportion_ci(), abs=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_seeds_give_an_interval_that_holds_the_mean_and_is_not_much_too_wide(shape):
    scores = draw(shape, (10, 4000))
    centres, low, high = statistics.means(statistics.Tally.of(scores), SHAPES[shape][1])
    assert np.mean((low <= scores.mean()) & (scores.mean() <= high)) > 0.91
    assert np.mean(high - low) < 1.7 * 2 * 1.96 * centres.std()


def test_the_interquartile_mean_ignores_the_extremes():
    assert statistics.interquartile_mean(np.array([-99.0, 0, 1, 2, 3, 4, 5, 99])).value == 2.5


def test_the_interquartile_means_interval_holds_the_truth():
    estimates = map(statistics.interquartile_mean, draw("normal", (300, 10)))
    assert 0.93 <= np.mean([low <= 0.4 <= high for _, low, high in estimates]) <= 0.985


def test_one_seed_gives_no_interval():
    one = np.array([0.5])
    assert statistics.mean(one) == statistics.interquartile_mean(one) == (0.5, None, None)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seeds", [5, 10, 100])
def test_the_same_settings_seldom_have_a_winner(shape, seeds):
    assert np.mean(leaders_of(draw(shape, (2000, 2, seeds))) == 1) <= 0.05


@pytest.mark.parametrize("shape", ["normal", "many failures"])
@pytest.mark.parametrize("variants", [3, 12])
def test_among_many_that_are_the_same_seldom_is_any_said_to_be_behind(shape, variants):
    assert np.mean(leaders_of(draw(shape, (1000, variants, 10))) < variants) <= 0.05


@pytest.mark.parametrize(
    ("variants", "seeds", "lead", "power"), [(2, 5, 2, 0.65), (2, 10, 1.5, 0.75), (30, 10, 3, 0.9)]
)
def test_a_real_winner_is_found(variants, seeds, lead, power):
    sweeps = np.random.default_rng(0).normal(size=(300, variants, seeds))
    sweeps[:, 0] += lead
    assert np.mean(leaders_of(sweeps) == 1) > power


def test_equal_leaders_are_told_from_the_rest_despite_wild_runs():
    sweeps = np.random.default_rng(0).normal(size=(300, 10, 10))
    sweeps[:, :3] += 4
    sweeps[:, 5:, 0] = -1000
    assert np.mean(leaders_of(sweeps) == 3) > 0.9


def test_runs_are_compared_seed_by_seed_and_only_with_enough_seeds():
    luck = np.random.default_rng(1).normal(size=300)
    assert is_clearly_ahead(luck + 0.01, luck)
    assert is_clearly_ahead(luck + 0.01, np.where(np.arange(300) < 10, luck, np.nan))
    assert not is_clearly_ahead(luck[:4] + 100, luck[:4])
    assert count_leaders(np.array([luck + 1e-15, luck])) == 2
