"""Expected SARSA (6.6): SARSA without the noise of drawing the next action."""

from tui_lake.compiling import kernel
from tui_lake.rule.agent import Agent, Learner, NoMemory, Step, Update, move_toward
from tui_lake.rule.exploration import policy_value


@kernel
def learn(agent: Agent, memory: NoMemory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) − Q(S,A)]"""
    next_value = 0.0 if step.terminated else policy_value(agent, step.next_state)
    target = step.reward + agent.tuning.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(learn, next_value="the next state's mean value under the policy")
