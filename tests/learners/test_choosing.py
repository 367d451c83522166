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
