import copy
import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_lake import Config, InputError, QLearningAgent
from tui_lake.config import resolve
from tui_lake.rule.agent import count_visit
from tui_lake.rule.exploration import choose
from tui_lake.rule.table import store
from tui_lake.training.agents import new_agent, new_table

pytestmark = pytest.mark.filterwarnings("ignore:overflow")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-2, 2)), max_size=30))
def test_the_table_always_knows_its_best_actions(changes):
    table = new_table(np.zeros((1, 4)))
    for action, value in changes:
        before, count = table.values[0] == table.values.max(), table.changes[0]
        store(table, 0, action, float(value))
        best = table.values[0] == table.values.max()
        assert (table.best[0], table.leader[0]) == (table.values.max(), best.argmax())
        assert table.n_leaders[0] == best.sum()
        assert (table.changes[0] > count) == (before != best).any()


@pytest.mark.parametrize(
    ("settings", "row", "shares"),
    [
        ({"epsilon": 0.4}, [0, 1, 0, 0], [0.1, 0.7, 0.1, 0.1]),
        ({"epsilon": 0}, [1, 0, 1, 1], [1 / 3, 0, 1 / 3, 1 / 3]),
        ({"epsilon": 0, "ties": "first"}, [0, 1, 1, 1], [0, 1, 0, 0]),
        ({"epsilon": 0, "close_call": 0.05}, [1, 0.97, 0.5, 0], [7 / 8, 1 / 8, 0, 0]),
        ({"temperature": 2, "epsilon": 0}, 2 * np.log([1, 2, 3, 4]), [0.1, 0.2, 0.3, 0.4]),
    ],
)
def test_how_often_each_action_is_chosen(settings, row, shares):
    agent = new_agent(resolve(Config(alpha=0.1, **settings)), np.array([row], float))
    chosen = [choose(agent, 0)[0] for _ in range(4000)]
    assert np.bincount(chosen, minlength=4) / 4000 == pytest.approx(shares, abs=0.03)


@pytest.mark.parametrize(("weight", "expected"), [(0.1, 0), (1, 1)])
def test_ucb_weighs_value_against_doubt(weight, expected):
    agent = new_agent(resolve(Config(ucb_c=weight, alpha=0.1, epsilon=0)), np.array([[1.0, 0.5]]))
    for action in [0] * 9 + [1]:  # Bonuses of c x 0.506 and c x 1.517.
        count_visit(agent, 0, action)
    assert choose(agent, 0)[0] == expected


def test_the_standalone_agent_does_the_hand_worked_update():
    agent = QLearningAgent(n_states=2, n_actions=2, alpha=0.5, gamma=0.9)
    agent.q_table[1] = [4, 8]
    assert agent.update(0, 1, 1, 1, False) == pytest.approx(8.2)
    assert agent.q_table[0].tolist() == pytest.approx([0, 4.1])
    assert agent.act(1, explore=False) == 1
    assert agent.get_policy().tolist() == [1, 1]
    agent.decay_epsilon()
    assert agent.epsilon == 0.5 * 0.9995
    with pytest.raises(InputError, match="state 2 is outside"):
        agent.act(2)


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        ((-1, 0, 0, 0), InputError, "state -1 is outside 0 to 2"),
        ((0, 2, 0, 0), InputError, "action 2 is outside 0 to 1"),
        ((0, 0, 0, 3), InputError, "state 3 is outside 0 to 2"),
        ((0, 0, np.nan, 0), InputError, "reward is nan"),
        ((1.5, 0, 1, 0), TypeError, "integer"),
        ((0, 1.0, 1, 0), TypeError, "integer"),
        ((0, 0, 1, np.float64(1)), TypeError, "integer"),
        ((0, 0, "1", 0), TypeError, "str"),
    ],
)
def test_the_standalone_agent_learns_nothing_from_a_bad_step(step, error, words):
    agent = QLearningAgent(3, 2)
    with pytest.raises(error, match=words):
        agent.update(*step, False)
    assert not agent.q_table.any()


def test_the_standalone_agent_takes_numpy_numbers():
    agent = QLearningAgent(2, 2, alpha=1, gamma=0.5)
    agent.q_table[1] = [4, 8]
    for terminated, value in ((np.False_, 5), (np.True_, 1), (0, 5), (1, 1)):
        agent.update(np.uint8(0), np.int32(1), np.float32(1), np.array(1), terminated)
        assert agent.q_table[0, 1] == value
    assert agent.act(np.int64(0), explore=np.False_) == 1
    with pytest.raises(TypeError, match="integer"):
        agent.act(0.5)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_of_the_standalone_agent_goes_on_alike_and_apart(duplicate):
    agent = QLearningAgent(1, 4, seed=3)
    other = duplicate(agent)
    errors = [other.update(0, other.act(0), reward, 0, False) for reward in range(20)]
    assert not agent.q_table.any()
    assert errors == [agent.update(0, agent.act(0), reward, 0, False) for reward in range(20)]
    assert np.array_equal(agent.q_table, other.q_table)


def test_the_standalone_agent_learns_in_a_gymnasium_loop():
    env, agent = gymnasium.make("FrozenLake-v1", is_slippery=False), QLearningAgent(16, 4)
    for episode in range(601):
        state, over = env.reset(seed=episode)[0], False
        while not over:
            action = agent.act(state, explore=episode < 600)
            next_state, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, reward, next_state, terminated)
            state, over = next_state, terminated or truncated
    assert reward == 1
