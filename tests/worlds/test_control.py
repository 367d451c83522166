"""MountainCar and CartPole, held against plain Gymnasium loops."""

import csv
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from tui_lake import Config, InputError, Run, load, solve, train
from tui_lake.analysis.estimating import estimates
from tui_lake.training.starting import new_run
from tui_lake.training.timeline import Timeline
from tui_lake.worlds.catalogue import build_world

CAR, POLE = "MountainCar-v0", "CartPole-v1"


def plain_return(run, episodes):
    """As a tutorial would play the table, with nothing of ours but its bins and bounds."""
    bins, env, total = run.config.bins, gymnasium.make(run.config.env), 0
    table, (low, high) = run.q_table.reshape(*bins, -1), np.transpose(run.config.bounds)
    for seed in range(1000, 1000 + episodes):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            at = np.clip((observation - low) / (high - low) * bins, 0, np.subtract(bins, 1))
            observation, reward, *ends, _ = env.step(int(table[*at.astype(int)].argmax()))
            total, over = total + reward, any(ends)
    return total / episodes


@pytest.mark.parametrize(("env", "mark"), [(CAR, -110), (POLE, 450)])
def test_solving_passes_the_mark_and_says_that_its_model_is_an_estimate(env, mark, lake):
    figures = lake(f"solve --env {env} --out run.npz --json").json
    assert figures["mean_return"] is None
    assert figures["sampled_return"] > mark
    assert "estimated" in figures["notes"][0]
    run = load("run.npz")
    assert plain_return(run, 40) > mark
    assert (run.method, run.notes) == ("value iteration on an estimated model", figures["notes"])


def test_an_estimate_ends_the_episode_only_where_the_world_does():
    model = next(estimates(build_world(Config(env=CAR, bins="18,4")), seed=0))
    ends = model.expect(model.terminated).reshape(18, 4, 3)
    assert not ends[:16].any()  # The flag is at 0.5, and a step is 0.07 at most.
    assert (ends[17, 3] == 1).all()
    assert model.expect(model.reward) == pytest.approx(-1)


def test_a_world_that_cannot_be_put_in_a_state_is_not_solved():
    with pytest.raises(InputError, match="cannot be solved"):
        solve(Config(env="Acrobot-v1", bins=2))


@pytest.mark.parametrize(("env", "steps", "mark"), [(CAR, 600_000, -185), (POLE, 300_000, 250)])
def test_q_learning_is_well_under_way_in_a_third_of_its_time(env, steps, mark):
    assert plain_return(train(Config(env=env, steps=steps)), 30) > mark


@pytest.mark.parametrize("env", [CAR, POLE])
def test_a_binned_run_resumes_and_rewinds_bit_for_bit(env):
    request = Config(env=env, steps=4000, seed=3)
    whole, part = train(request), new_run(request)
    part.advance(1777)
    Run.of(part).save("run.npz")
    assert np.array_equal(Timeline(whole).at(1777).q_table, part.q_table)
    resumed = load("run.npz")
    resumed.advance()
    assert np.array_equal(resumed.q_table, whole.q_table)
    assert np.array_equal(resumed.curve, whole.curve, equal_nan=True)


def test_a_slice_is_a_phase_plot_through_the_start():
    car, pole = (build_world(Config(env=env)) for env in (CAR, POLE))
    assert [axis.name for axis in car.grid.axes] == ["velocity", "position"]
    assert car.name_state(car.grid.state_at(0, 0)) == "(0, 47)"
    assert car.grid.axes[0].labels[0] == "0.0685"
    assert [axis.name for axis in pole.grid.axes] == ["angular velocity", "angle"]
    assert pole.grid.describe_layer(pole.grid.usual_layer) == "position 0, velocity 0"


def test_a_binned_run_is_shown_replayed_and_drawn(lake):
    lake(f"train --env {POLE} --steps 2000 --bins 1,2,4,4 --out run.npz")
    assert "(0, 1, 3, 3)" in lake("show run.npz").out
    assert "CartPole 1x2x4x4" in lake("replay run.npz").out
    assert lake("export run.npz --out band.svg --figure success").status == 0
    assert "95% interval" in Path("band.svg").read_text()


def test_a_sweep_varies_bins_and_reports_what_training_prints(lake):
    common = f"--env {POLE} --steps 1500"
    outcome = lake(f"sweep {common} --vary bins=3,1x1x4x6 --seeds 1 --jobs 1 --out swept")
    assert outcome.status == 0, outcome.err
    rows = list(csv.DictReader(Path("swept/results.csv").read_text().splitlines()))
    assert [row["bins"] for row in rows] == ["3", "1,1,4,6"]
    alone = lake(f"train {common} --bins 1,1,4,6 --json").json
    assert float(rows[1]["sampled_return"]) == pytest.approx(alone["sampled_return"])
