"""The step that REINFORCE and actor-critic share, for a softmax over preferences h (13.1)."""

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Update, learning_rate
from tui_lake.rule.exploration import softmax
from tui_lake.rule.table import rank
from tui_lake.worlds.model import Floats


@kernel
def judge_and_adjust(
    agent: Agent,
    state_values: Floats,
    state: int,
    action: int,
    target: float,
    next_value: float,
    discount: float,
) -> Update:
    """With δ = target − V(S): V(S) ← V(S) + αᵥ δ, and h(S,b) ← h(S,b) + α γᵗ δ ∇ln π(A|S).

    For a table, ∇ln π(A|S) is 1 − π(b|S) for the action taken and −π(b|S) for the others.
    A slight pull towards even odds, the log barrier of Agarwal, Kakade, Lee and Mahajan (2021),
    keeps an early run of luck from shutting an action out for good.
    """
    old = state_values[state]
    error = target - old
    state_values[state] = old + agent.tuning.critic_alpha * error

    rate = learning_rate(agent, state, action) * discount
    softmax(agent, state, agent.odds)
    for other, probability in enumerate(agent.odds):
        gradient = error * ((other == action) - probability)
        evening_out = agent.tuning.open_mind * abs(old) * (1 / len(agent.odds) - probability)
        agent.table.values[state, other] += rate * (gradient + evening_out)
    rank(agent.table, state)
    alpha = agent.tuning.critic_alpha
    return Update(state, action, next_value, target, old, alpha, state_values[state])
