import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_lake import Config, load, train
from tui_lake.training import timeline
from tui_lake.training.starting import new_run
from tui_lake.training.timeline import Timeline, steps_until

CONFIG = Config(preset="classic", algorithm="q-lambda", episodes=1500)


def after(steps, config=CONFIG):
    run = new_run(config)
    run.advance(steps)
    return run


@settings(max_examples=10)
@given(st.lists(st.integers(0, 15_000), max_size=6))
def test_any_moment_of_a_reopened_run_is_as_it_was(steps):
    train(CONFIG).save("run.npz")
    past = Timeline(load("run.npz"))
    for step in steps:
        assert past.at(step).q_table.tobytes() == after(step).q_table.tobytes()


def test_keyframes_stay_within_their_memory(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_KEYFRAME_BYTES", 20_000)
    run = train(Config())
    past = Timeline(run)
    assert np.array_equal(past.at(run.steps).q_table, run.q_table)
    assert sum(a.nbytes for frame in past._keyframes for a in frame.arrays.values()) <= 20_000


def test_a_training_episode_replays_as_it_was_recorded(classic):
    past = Timeline(classic)
    for number in (19_999, 0, 7, 12_345):
        episode = past.episode(number)
        assert len(episode.moves) == classic.history.length[number]
        assert episode.total_reward == classic.history.reward[number]
        assert episode.ended


@pytest.mark.parametrize("name", ["episodes", "rewards_seen"])
def test_running_to_an_event_stops_on_its_very_step(name):
    steps = steps_until(new_run(CONFIG), lambda engine: getattr(engine.position, name))
    assert [getattr(after(n).engine.position, name) for n in (steps - 1, steps)] == [0, 1]


def test_an_event_that_never_comes_is_none():
    walled = new_run(Config(map="SHG", episodes=100))
    assert steps_until(walled, lambda engine: engine.position.rewards_seen) is None
