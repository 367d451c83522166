from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_lake import Config, InputError, Run, load, train
from tui_lake.analysis.sampling import sample_score
from tui_lake.compiling import compiled
from tui_lake.config.algorithms import LEARNERS
from tui_lake.training import dynamics, learner_engine
from tui_lake.training.loop import plain_loop
from tui_lake.training.starting import continued, lengthened, new_run


def assert_same(one, other):
    assert one.q_table.tobytes() == other.q_table.tobytes()
    assert one.engine.position == other.engine.position
    assert all(map(np.array_equal, one.history, other.history))
    assert np.array_equal(one.curve, other.curve, equal_nan=True)


@pytest.mark.parametrize("algorithm", LEARNERS)
@settings(max_examples=5)
@given(slices=st.lists(st.integers(1, 900), min_size=1, max_size=4))
def test_slicing_saving_and_resuming_change_nothing(algorithm, slices):
    config = Config(algorithm=algorithm, episodes=400, seed=3)
    run = new_run(config)
    for steps in slices:
        run.advance(steps)
        Run.of(run).save("part.npz")
        run = load("part.npz")
    run.advance()
    assert_same(run, train(config))


@pytest.mark.parametrize(
    "world", [{"env": "Blackjack-v1"}, {"env": "Taxi-v4", "env_args": {"fickle_passenger": True}}]
)
def test_a_stepped_world_resumes_bit_for_bit_too(world):
    config = Config(**world, steps=3000, algorithm="sarsa-lambda")
    run = new_run(config)
    run.advance(1777)
    Run.of(run).save("part.npz")
    run = load("part.npz")
    run.advance()
    assert_same(run, train(config))


def test_training_on_equals_training_longer_from_the_start():
    longer = lengthened(train(Config(preset="classic", episodes=1000)))
    longer.advance()
    assert_same(longer, train(Config(preset="classic", episodes=2000)))


@pytest.mark.parametrize("env", ["FrozenLake-v1", "CliffWalking-v1", "Taxi-v4", "Blackjack-v1"])
@pytest.mark.parametrize("algorithm", ["q-learning", "actor-critic"])
def test_a_runs_own_settings_repeat_it(env, algorithm):
    run = train(Config(env=env, algorithm=algorithm, steps=2000))
    run.save("run.npz")
    for again in (run.config, run.config.request, load("run.npz").config):
        assert_same(train(again), run)


def test_seeds_differ():
    tables = {train(Config(episodes=500, seed=seed)).q_table.tobytes() for seed in range(5)}
    assert len(tables) == 5


@pytest.mark.parametrize(
    "world",
    [
        {"map": "SFS/FHF/FFG", "success_rate": 0.7, "step_reward": -0.1, "shaping": "distance"},
        {"env": "CliffWalkingSlippery-v1", "max_steps": 20},
        {"env": "Taxi-v4", "slippery": True, "max_steps": 10},
    ],
)
def test_the_loop_samples_what_gymnasium_does(world):
    run = train(Config(**world, epsilon=1, episodes=50_000))
    at_random = np.full(run.world.shape, 1 / run.world.shape[1])
    real = sample_score(run.world, at_random, seed=0, episodes=4000)
    low, high = real.return_interval
    assert run.history.reward.mean() == pytest.approx(real.mean_return, abs=high - low)
    assert run.engine.position.goals / run.episodes == pytest.approx(real.success, abs=0.02)
    assert run.history.length.max() <= run.world.max_steps
    assert run.history.length.sum() == run.steps == run.visits.sum()


def test_epsilon_follows_its_schedule(classic):
    episodes = np.arange(20_000)
    assert classic.history.epsilon == pytest.approx(np.maximum(0.5 * 0.9995**episodes, 0.01))

    primer = train(Config(preset="primer", episodes=30)).history
    steps_before = primer.length.cumsum() - primer.length
    assert primer.epsilon == pytest.approx(np.maximum(0.995**steps_before, 0.01))

    linear = train(Config(episodes=100, epsilon_schedule="linear", epsilon_min=0.2)).history
    assert linear.epsilon == pytest.approx(np.maximum(1 - np.arange(100) / 100, 0.2))


def test_alpha_cools_evenly_to_a_twentieth_unless_the_user_has_set_it():
    run = new_run(Config(steps=10_000))
    run.advance(5000)
    assert run.engine.agent.alpha[0] == pytest.approx(run.config.alpha * (1 - 0.95 / 2))
    run.advance()
    longer = lengthened(run)
    longer.advance()
    assert longer.engine.agent.alpha[0] == pytest.approx(run.config.alpha / 20)
    assert train(Config(steps=10_000, alpha_span=99)).engine.agent.alpha[0] == 0.05


def test_alpha_by_visits_with_a_span_of_one_is_the_running_mean():
    by_visits = {"alpha": 1, "alpha_schedule": "visits", "alpha_span": 1}
    run = train(Config(map="HSG", max_steps=1, gamma=0, epsilon=1, episodes=500, **by_visits))
    assert (run.q_table * run.visits).sum() == pytest.approx(run.history.reward.sum())


def test_changed_settings_take_effect_and_leave_the_original_alone(classic):
    before = classic.q_table.copy()
    branch = continued(classic, epsilon=0.9, episodes=20_100, slippery=False)
    branch.advance()
    assert branch.history.epsilon[20_000] == pytest.approx(0.9)
    assert not branch.world.title.endswith("· slippery")
    assert np.array_equal(classic.q_table, before)
    lower = continued(classic, epsilon_min=0.001, episodes=20_100)
    lower.advance()
    assert lower.history.epsilon[-1] == pytest.approx(0.01 * 0.9995**99)
    with pytest.raises(InputError, match="has 64"):
        continued(classic, map="8x8")


def test_a_branch_follows_its_new_seed(classic):
    def table(**changes):
        branch = continued(classic, episodes=20_050, **changes)
        branch.advance()
        return branch.q_table.tobytes()

    assert table(seed=7) == table(seed=7)
    assert len({table(), table(seed=7), table(seed=8)}) == 3


@pytest.mark.parametrize("unit", ["episodes", "steps"])
def test_the_curve_is_dense_where_the_run_is_young(unit):
    marks = [getattr(point, unit) for point in train(Config(**{unit: 30_000})).curve]
    assert marks[1] < 100
    assert all(later <= 1.25 * mark + 1 for mark, later in pairwise(marks[1:]))
    assert len(marks) < 60


def test_a_chosen_interval_between_scores_is_kept():
    curve = train(Config(episodes=1000, score_every=250)).curve
    assert [point.episodes for point in curve] == [0, 250, 500, 750, 1000]


def test_an_ignored_setting_is_warned_of():
    with pytest.warns(UserWarning, match="planning_steps has no effect"):
        train(Config(planning_steps=3, episodes=1))


def test_an_engine_at_its_last_episode_takes_no_step():
    engine = new_run(Config(preset="classic")).engine
    engine.go(until_episode=7)
    at = engine.position
    for episodes in (7, 3):
        engine.go(until_episode=episodes)
        assert engine.position == at
    assert at.episodes == 7


def test_a_steered_episode_records_the_epsilon_it_began_with():
    engine = new_run(Config(preset="classic", epsilon=0.37, slippery=False)).engine
    engine.begin_episode(1)
    for action in (1, 2):  # Down and right, into a hole.
        engine.force(action)
    assert engine.position.episodes == 1
    assert engine.history.epsilon[0] == pytest.approx(0.37)


def test_a_loop_with_code_for_several_types_picks_the_right_one(monkeypatch):
    """Unchecked, a float would be cut down to the integer that an earlier agent had there."""
    loop = compiled(plain_loop(LEARNERS["q-learning"], dynamics), "several_types")
    expected = train(Config(preset="classic", episodes=300, gamma=0.9))
    monkeypatch.setattr(learner_engine, "loop_for", lambda *_: loop)
    for gamma in (1, 0.9):
        engine = new_run(Config(preset="classic", episodes=300)).engine
        engine.agent = engine.agent._replace(gamma=gamma)
        engine.go(until_episode=300)
    assert expected.q_table.any()
    assert np.array_equal(engine.table.values, expected.q_table)
