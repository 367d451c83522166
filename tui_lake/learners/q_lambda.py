"""Watkins's Q(λ) (12.10): Q-learning's error also corrects the greedy steps that led here."""

from tui_lake.learners.traces import LAMBDA, learn_along, trace_list, traced_states
from tui_lake.rule import Agent, Learner, Memory, Step, Update, best_value


def learn(agent: Agent, traces: Memory, step: Step) -> Update:
    """δ = R + γ max Q(S′,·) − Q(S,A), passed back along the traces."""
    best = best_value(agent, step.next_state)
    strays = agent.q[step.next_state, step.next_action] < best
    update = learn_along(agent, traces, step, 0.0 if step.terminated else best)
    if strays:  # What follows a non-greedy action says nothing about the greedy policy.
        traces.length[0] = 0
    return update


LEARNER = Learner(
    "Watkins's Q(λ)",
    learn,
    about="Q-learning that passes errors back, up to a random move.",
    settings=LAMBDA,
    memory=trace_list,
    needs_next_action=True,
    off_policy=True,
    next_value="the best value in the next state",
    side_effect="the error went back along the traces",
    highlight=traced_states,
    rank=7,
)
