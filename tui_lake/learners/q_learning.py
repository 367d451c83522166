"""Q-learning (6.5): learn the value of acting greedily, whatever the agent does next."""

from tui_lake.rule import Agent, Learner, Memory, Step, Update, best_value, move_toward


def learn(agent: Agent, memory: Memory, step: Step) -> Update:
    """Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) − Q(S,A)]"""
    # A step limit cuts the episode short but not the future, so only termination counts.
    next_value = 0.0 if step.terminated else best_value(agent, step.next_state)
    target = step.reward + agent.gamma * next_value
    return move_toward(agent, step.state, step.action, target, next_value)


LEARNER = Learner(
    "Q-learning",
    learn,
    about="Learns the best policy's values, whatever it does to explore.",
    off_policy=True,
    next_value="the best value in the next state",
    rank=1,
)
