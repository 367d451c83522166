"""The step that REINFORCE and actor-critic share, for a softmax over preferences h (13.1)."""

from tui_lake.rule import Agent, Parameter, Update, learning_rate
from tui_lake.rule.arrays import Floats
from tui_lake.rule.exploration import find_probabilities
from tui_lake.rule.table import rank

CRITIC = {
    "critic_alpha": Parameter(
        0.02, "The learning rate of the state values that judge the policy.", 0, 1
    ),
    "open_mind": Parameter(
        0.007,
        "How hard the policy is pulled towards even odds, as a share of the state's value. The "
        "textbook has 0.",
        0,
        1,
    ),
}
STEADY_GRADIENT = {"alpha": 0.3, "alpha_span": 100_000}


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
    state_values[state] = old + agent.own.critic_alpha * error

    rate = learning_rate(agent, state, action) * discount
    find_probabilities(agent, state)
    even = 1 / len(agent.probabilities)
    for other, probability in enumerate(agent.probabilities):
        gradient = error * ((other == action) - probability)
        evening_out = agent.own.open_mind * abs(old) * (even - probability)
        agent.table.values[state, other] += rate * (gradient + evening_out)
    rank(agent.table, state)
    alpha = agent.own.critic_alpha
    return Update(state, action, next_value, target, old, alpha, state_values[state])
