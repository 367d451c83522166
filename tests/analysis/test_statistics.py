import numpy as np
import pytest

from tui_lake.analysis import statistics


def test_the_interval_is_about_two_standard_errors_wide_each_way():
    scores = np.random.default_rng(0).normal(5, 2, 400)
    value, low, high = statistics.mean(scores)
    assert value == scores.mean()
    assert (high - low) / 2 == pytest.approx(1.96 * 2 / 20, rel=0.1)


def test_the_interquartile_mean_ignores_the_extremes():
    assert statistics.interquartile_mean(np.array([-99.0, 0, 1, 2, 3, 4, 5, 99])).value == 2.5


def test_a_lead_must_be_larger_than_the_noise_and_rest_on_enough_seeds():
    base, noise = np.random.default_rng(1).normal(size=(2, 30))
    assert statistics.is_clearly_ahead(base + 1 + noise / 10, base)
    assert not statistics.is_clearly_ahead(base + 0.01 + noise - noise.mean(), base)
    assert not statistics.is_clearly_ahead(base[:2] + 1, base[:2])
