"""Each rule against arithmetic done by hand, with alpha 0.5 and gamma 0.9."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from tui_lake import Config, train
from tui_lake.compiling import record
from tui_lake.config import resolve
from tui_lake.config.algorithms import LEARNERS
from tui_lake.rule import Sizes
from tui_lake.rule.agent import Step, count_visit
from tui_lake.training.agents import new_agent, new_memory

# The kernels run as plain Python here, where NumPy warns of the generator's wrap-around.
pytestmark = pytest.mark.filterwarnings("ignore:overflow")

START = [[1.0, 2.0], [4.0, 8.0], [0.0, 0.0]]


class Pupil:
    def __init__(self, algorithm, start=START, **settings):
        settings = {"alpha": 0.5, "gamma": 0.9, "epsilon": 0.2} | settings
        self.agent = new_agent(resolve(Config(algorithm=algorithm, **settings)), np.array(start))
        self.learner = LEARNERS[algorithm]
        self.memory = record(**new_memory(self.learner.memory(Sizes(3, 2, 10, 2, np.array(start)))))
        self.q = self.agent.table.values

    def see(self, state, action, reward, next_state, *, ends=False, cut=False, then=0):
        count_visit(self.agent, state, action)
        step = Step(state, action, reward, next_state, ends, cut, then)
        return self.learner.learn(self.agent, self.memory, step)


@pytest.mark.parametrize(
    ("algorithm", "settings", "target"),
    [
        ("q-learning", {}, 1 + 0.9 * 8),
        ("sarsa", {}, 1 + 0.9 * 4),
        ("expected-sarsa", {}, 1 + 0.9 * (0.1 * 4 + 0.9 * 8)),
        ("expected-sarsa", {"temperature": 4 / np.log(3)}, 1 + 0.9 * (0.25 * 4 + 0.75 * 8)),
    ],
)
def test_one_step_targets(algorithm, settings, target):
    pupil = Pupil(algorithm, **settings)
    update = pupil.see(0, 0, 1.0, 1)
    assert update.target == approx(target)
    assert pupil.q == approx(np.array([[(1 + target) / 2, 2], [4, 8], [0, 0]]))


@pytest.mark.parametrize("algorithm", [name for name in LEARNERS if LEARNERS[name].learns_values])
def test_truncation_is_bootstrapped_through_and_termination_is_not(algorithm):
    assert Pupil(algorithm).see(0, 0, 1.0, 1, ends=True, cut=True).target == 1
    assert Pupil(algorithm).see(0, 0, 1.0, 1, cut=True).target > 4


def test_double_q_values_one_tables_favourite_with_the_other():
    outcomes = set()
    for seed in range(8):
        pupil = Pupil("double-q", seed=seed)
        pupil.memory.pair[1, 1] = [6.0, 2.0]
        pupil.see(0, 0, 1.0, 1)
        outcomes.add(tuple(pupil.memory.pair[:, 0, 0].round(6)))
        assert pupil.q[0, 0] == approx(pupil.memory.pair[:, 0, 0].mean())
    # The first table favours action 1, worth 2 in the second; the second 0, worth 4 in the first.
    assert outcomes == {(1.9, 1.0), (1.0, 2.8)}


def test_sarsa_lambda_passes_the_error_back():
    pupil = Pupil("sarsa-lambda", trace_decay=0.5)
    pupil.see(0, 0, 0.0, 1, then=0)  # δ = 3.6 − 1
    pupil.see(1, 0, 10.0, 2, ends=True)  # δ = 10 − 4
    assert pupil.q[:2, 0] == approx([1 + 0.5 * 2.6 + 0.5 * 6 * 0.45, 7])
    assert pupil.memory.length[0] == 0


@pytest.mark.parametrize(("then", "passed_back"), [(1, 0.5 * 2 * 0.45), (0, 0)])
def test_q_lambda_cuts_its_traces_at_an_exploring_move(then, passed_back):
    pupil = Pupil("q-lambda", trace_decay=0.5)
    pupil.see(0, 0, 0.0, 1, then=then)  # δ = 7.2 − 1
    pupil.see(1, then, 10.0, 2, ends=True)
    assert pupil.q[0, 0] == approx(1 + 0.5 * 6.2 + passed_back)


def test_n_step_sarsa_waits_for_n_rewards_and_catches_up_at_the_end():
    pupil = Pupil("n-step-sarsa", n_steps=2)
    pupil.see(0, 0, 1.0, 1, then=1)
    assert pupil.q.tolist() == START
    pupil.see(1, 1, 2.0, 1, then=0)  # G = 1 + 0.9 x 2 + 0.81 x Q(1,0)
    assert pupil.q[:2] == approx(np.array([[(1 + 6.04) / 2, 2], [4, 8]]))
    pupil.see(1, 0, 10.0, 2, ends=True)  # G = 2 + 0.9 x 10, and then 10
    assert pupil.q[1] == approx([(4 + 10) / 2, (8 + 11) / 2])


@pytest.mark.parametrize("world", [{}, {"env": "windy", "max_steps": 30}])
def test_one_step_of_n_step_sarsa_is_sarsa(world):
    plain = train(Config(algorithm="sarsa", steps=20_000, **world))
    stepwise = train(Config(algorithm="n-step-sarsa", n_steps=1, steps=20_000, **world))
    assert np.array_equal(plain.q_table, stepwise.q_table)


def test_dyna_q_repeats_what_it_has_seen():
    pupil = Pupil("dyna-q", planning_steps=2)
    pupil.see(0, 0, 9.0, 2, ends=True)
    assert pupil.q[0, 0] == approx(8)  # 1, 5, 7, 8


def test_dyna_q_imagines_outcomes_as_often_as_they_came():
    pupil = Pupil("dyna-q", planning_steps=400, alpha=0.01)
    for next_state in (1, 1, 1, 2) * 3:
        pupil.see(0, 0, float(next_state == 1), next_state, ends=True)
    assert pupil.memory.counts[0, 0].tolist() == [9, 3]
    assert pupil.q[0, 0] == approx(0.75, abs=0.1)


def test_monte_carlo_waits_and_then_uses_first_visits():
    pupil = Pupil("monte-carlo")
    pupil.see(0, 0, 1.0, 1)
    pupil.see(1, 1, 0.0, 0)
    assert pupil.q.tolist() == START
    pupil.see(0, 0, 10.0, 2, ends=True)
    assert (pupil.q[0, 0], pupil.q[1, 1]) == approx(((1 + 9.1) / 2, (8 + 9) / 2))


def test_reinforce_follows_the_discounted_gradient():
    pupil = Pupil("reinforce", np.zeros((3, 2)), critic_alpha=0.1, open_mind=0)
    pupil.see(0, 0, 0.0, 1)
    pupil.see(1, 1, 10.0, 2, ends=True)
    # α γᵗ G (1 − ½) is 0.5 x 1 x 9 x 0.5 for the first move, and 0.5 x 0.9 x 10 x 0.5 for the next.
    assert pupil.q[:2] == approx(np.array([[2.25, -2.25], [-2.25, 2.25]]))
    assert pupil.memory.state_values == approx([0.9, 1, 0])


def test_actor_critic_moves_by_the_td_error_and_towards_even_odds():
    pupil = Pupil("actor-critic", [[np.log(3), 0], [0, 0], [0, 0]], critic_alpha=0.1, open_mind=0.2)
    pupil.memory.state_values[:] = [2, 10, 0]
    pupil.see(0, 1, 1.0, 1)  # δ = 1 + 9 − 2, and π = (¾, ¼)
    change = 0.5 * (8 * 0.75 + 0.2 * 2 * 0.25)
    assert pupil.q[0] == approx([np.log(3) - change, change])
    assert pupil.memory.state_values[0] == approx(2.8)


def test_actor_critic_discounts_later_moves_and_starts_each_episode_afresh():
    pupil = Pupil("actor-critic", np.zeros((3, 2)), critic_alpha=0, open_mind=0)
    pupil.see(0, 0, 0.0, 0)
    pupil.see(0, 0, 0.0, 1)
    pupil.see(1, 0, 10.0, 2, ends=True)
    pupil.see(0, 0, 10.0, 2, ends=True)
    assert pupil.q[:2, 0] == approx([0.5 * 10 * 0.5, 0.5 * 0.81 * 10 * 0.5])


@pytest.mark.parametrize(("algorithm", "rest"), [("monte-carlo", 8), ("reinforce", 5)])
def test_an_episode_cut_short_is_finished_by_the_learners_own_estimate(algorithm, rest):
    pupil = Pupil(algorithm)
    if algorithm == "reinforce":
        pupil.memory.state_values[1] = 5
    assert pupil.see(0, 0, 1.0, 1, cut=True).target == approx(1 + 0.9 * rest)


def test_a_trace_is_replaced_and_not_added_to():
    pupil = Pupil("sarsa-lambda", np.zeros((3, 2)), trace_decay=1)
    pupil.see(0, 0, 0.0, 0)
    pupil.see(0, 0, 0.0, 1)
    pupil.see(1, 0, 10.0, 2, ends=True)
    assert pupil.q[0, 0] == approx(0.5 * 10 * 0.9)
