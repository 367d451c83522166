import pickle
from pathlib import Path

import numpy as np
import pytest

from tui_lake import Config, InputError, load, train

CAR = "MountainCar-v0"


def pumping(positions, velocities):
    """Push the way that the car is moving, which is known to take about 119 steps."""
    table = np.zeros((positions, velocities, 3))
    table[:, : velocities // 2, 0] = table[:, velocities // 2 :, 2] = 1
    return table


def save_dict(table, keep=lambda at: True):
    rows = {at: table[at] for at in np.ndindex(table.shape[:-1]) if keep(at)}
    Path("q.pkl").write_bytes(pickle.dumps(rows))


@pytest.mark.parametrize("settings", [{}, {"env": CAR}, {"env": CAR, "bins": "3,4"}])
def test_an_array_brings_its_own_bins(settings):
    np.save("q.npy", pumping(3, 4))
    run = load("q.npy", **settings)
    assert (run.config.env, run.config.bins) == (CAR, (3, 4))
    assert run.score.sample.mean_return == pytest.approx(-119.3, abs=2)


def test_other_bins_with_as_many_states_are_refused():
    np.save("q.npy", pumping(3, 4))
    with pytest.raises(InputError, match="3,4, not 4,3"):
        load("q.npy", env=CAR, bins="4,3")


def test_a_whole_dict_brings_its_own_bins():
    save_dict(table := pumping(3, 4))
    assert np.array_equal(load("q.pkl", env=CAR).q_table, table.reshape(12, 3))


def test_a_dict_with_gaps_needs_its_bins_named_unless_they_look_like_ours():
    save_dict(table := pumping(20, 20), lambda at: 2 < at[1] < 17 and at != (5, 5))
    with pytest.raises(InputError, match="--bins"):
        load("q.pkl", env=CAR)
    assert np.array_equal(load("q.pkl", env=CAR, bins=20).q_table[4 * 20 + 12], table[4, 12])
    save_dict(pumping(48, 48), lambda at: 2 < at[1] < 45)
    assert "assumed 48,48" in " ".join(load("q.pkl", env=CAR).notes)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("q.npy", {}), ("q.pkl", {}), ("q.json", {"seed": 4, "bounds": "-1:1"})],
)
def test_an_export_reopens_with_the_same_bins_and_score(name, settings, lake):
    run = train(Config(env="CartPole-v1", bins="1,2,4,5", steps=1000, **settings))
    run.save("run.npz")
    lake(f"export run.npz --out {name}")
    again = load(name)
    assert (again.config.bins, again.config.bounds) == (run.config.bins, run.config.bounds)
    assert again.score == run.score
