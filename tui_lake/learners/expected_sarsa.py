"""Expected SARSA (6.6): SARSA without the noise of drawing the next action."""

from tui_lake.learners.tempers import CAREFUL, CAREFUL_BY_REGIME
from tui_lake.rule import Agent, Learner, Memory, Step, Update, move_toward, policy_value


def learn(agent: Agent, memory: Memory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]"""
    next_value = 0.0 if step.terminated else policy_value(agent, step.next_state)
    target = step.reward + agent.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(
    "Expected SARSA",
    learn,
    about="SARSA with less noise: it averages over its next move.",
    next_value="the next state's mean value under the policy",
    defaults=CAREFUL,
    by_regime=CAREFUL_BY_REGIME,
    rank=3,
)
