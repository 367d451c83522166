"""SARSA (6.4): learn the value of what the agent really does, exploration included."""

from tui_lake.learners.tempers import CAREFUL, CAREFUL_AND_CALM
from tui_lake.rule import Agent, Learner, Memory, Step, Update, move_toward


def learn(agent: Agent, memory: Memory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]"""
    next_value = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
    target = step.reward + agent.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(
    "SARSA",
    learn,
    about="Learns the values of what it really does, so it shuns risk.",
    needs_next_action=True,
    next_value="the value of the action chosen next",
    defaults=CAREFUL,
    by_regime=CAREFUL_AND_CALM,
    rank=2,
)
