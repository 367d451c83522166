"""REINFORCE with a baseline (13.4): prefer the actions whose return beat expectations."""

from tui_lake.learners.policy_gradient import CRITIC, STEADY_GRADIENT, judge_and_adjust
from tui_lake.learners.trajectory import WAITING, record, trajectory
from tui_lake.rule import NO_UPDATE, Agent, Layout, Learner, Memory, Sizes, Step, Update, numbers


def episode_and_baseline(size: Sizes) -> Layout:
    return {**trajectory(size), "state_values": numbers(size.states)}


def learn(agent: Agent, episode: Memory, step: Step) -> Update:
    """For each step t of the episode, δ = G − V(S), and the policy moves by α γᵗ δ ∇ln π."""
    length, gamma = record(episode, step), agent.gamma
    # If the step limit cut the episode short, the baseline stands in for the rest of it.
    return_ = 0.0 if step.terminated else episode.state_values[step.next_state]
    for time in range(length - 1, -1, -1):
        return_ = episode.rewards[time] + gamma * return_
        episode.rewards[time] = return_

    first_update, discount = NO_UPDATE, 1.0
    for time in range(length):
        state, action = episode.states[time], episode.actions[time]
        update = judge_and_adjust(
            agent, episode.state_values, state, action, episode.rewards[time], 0.0, discount
        )
        first_update = first_update if time else update
        discount *= gamma
    return first_update


LEARNER = Learner(
    "REINFORCE",
    learn,
    about="Shifts a policy's odds towards episodes that went well.",
    settings=CRITIC,
    memory=episode_and_baseline,
    learns_values=False,
    next_value="",
    waiting=WAITING,
    estimate="the baseline V(s)",
    side_effect="for each move, preferences change by α γᵗ × error × (1 if taken, less the odds)",
    defaults=STEADY_GRADIENT,
    # Its errors are whole returns, many rewards high, and one of them can shut an action out.
    by_regime={"steady": {"critic_alpha": 0.1, "open_mind": 0.03}, "dense": {"alpha": 0.003}},
    effort=2,
    rank=11,
)
