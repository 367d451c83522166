"""SARSA(λ) (12.7): SARSA's error also corrects the steps that led here."""

from tui_lake.compiling import kernel
from tui_lake.learners.traces import Traces, learn_along, new_traces
from tui_lake.rule.agent import Agent, Learner, Step, Update


@kernel
def learn(agent: Agent, traces: Traces, step: Step) -> Update:
    """δ = R + γ Q(S′,A′) − Q(S,A), passed back along the traces."""
    next_value = 0.0 if step.terminated else agent.table.values[step.next_state, step.next_action]
    return learn_along(agent, traces, step, next_value)


LEARNER = Learner(
    learn,
    next_value="the value of the action chosen next",
    new_memory=new_traces,
    needs_next_action=True,
    side_effect="the error went back along the traces",
)
