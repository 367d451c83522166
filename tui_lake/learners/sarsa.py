"""SARSA (6.4): learn the value of what the agent really does, exploration included."""

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Learner, NoMemory, Step, Update, move_toward


@kernel
def learn(agent: Agent, memory: NoMemory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]"""
    next_value = 0.0 if step.terminated else agent.table.values[step.next_state, step.next_action]
    target = step.reward + agent.tuning.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(learn, next_value="the value of the action chosen next", needs_next_action=True)
