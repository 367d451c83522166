"""SARSA(λ) (12.7): SARSA's error also corrects the steps that led here."""

from tui_lake.learners.tempers import CAREFUL, CAREFUL_AND_CALM
from tui_lake.learners.traces import LAMBDA, learn_along, trace_list, traced_states
from tui_lake.rule import Agent, Learner, Memory, Step, Update


def learn(agent: Agent, traces: Memory, step: Step) -> Update:
    """δ = R + γ Q(S′,A′) − Q(S,A), passed back along the traces."""
    next_value = 0.0 if step.terminated else agent.q[step.next_state, step.next_action]
    return learn_along(agent, traces, step, next_value)


LEARNER = Learner(
    "SARSA(λ)",
    learn,
    about="SARSA that passes each error back along its path.",
    settings=LAMBDA,
    memory=trace_list,
    needs_next_action=True,
    next_value="the value of the action chosen next",
    side_effect="the error went back along the traces",
    highlight=traced_states,
    defaults=CAREFUL | {"trace_decay": 0.3},
    by_regime=CAREFUL_AND_CALM,
    rank=6,
)
