"""Q-learning (6.5): learn the value of acting greedily, whatever the agent does next."""

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Learner, NoMemory, Step, Update, move_toward


@kernel
def learn(agent: Agent, memory: NoMemory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]"""
    # A step limit cuts the episode short but not the future, so only termination counts.
    next_value = 0.0 if step.terminated else agent.table.best[step.next_state]
    target = step.reward + agent.tuning.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(learn, next_value="the best value in the next state")
