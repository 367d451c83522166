"""Watkins's Q(λ) (12.10): Q-learning's error also corrects the greedy steps that led here."""

from tui_lake.compiling import kernel
from tui_lake.learners.traces import Traces, learn_along, new_traces
from tui_lake.rule.agent import Agent, Learner, Step, Update


@kernel
def learn(agent: Agent, traces: Traces, step: Step) -> Update:
    """δ = R + γ max Q(S′,·) − Q(S,A), passed back along the traces."""
    best = agent.table.best[step.next_state]
    strays = agent.table.values[step.next_state, step.next_action] < best
    update = learn_along(agent, traces, step, 0.0 if step.terminated else best)
    if strays:  # What follows a non-greedy action says nothing about the greedy policy.
        traces.length[0] = 0
    return update


LEARNER = Learner(
    learn,
    next_value="the best value in the next state",
    new_memory=new_traces,
    needs_next_action=True,
    side_effect="the error went back along the traces",
)
