"""On-policy first-visit Monte Carlo control (5.4): wait for the end, and learn from returns."""

from tui_lake.learners.tempers import CAREFUL_BY_REGIME
from tui_lake.learners.trajectory import WAITING, record, trajectory
from tui_lake.rule import (
    NO_UPDATE,
    Agent,
    Layout,
    Learner,
    Memory,
    Sizes,
    Step,
    Update,
    counts,
    move_toward,
    state_value,
)


def first_visits(size: Sizes) -> Layout:
    """Beside the episode, when in it each state and action first came."""
    return {**trajectory(size), "first_seen": counts(size.states, size.actions)}


def learn(agent: Agent, episode: Memory, step: Step) -> Update:
    """G ← R + γG backwards, and at each first visit Q(S,A) ← Q(S,A) + α [G − Q(S,A)]."""
    length = record(episode, step)
    if length == 0:
        return NO_UPDATE
    for time in range(length - 1, -1, -1):
        episode.first_seen[episode.states[time], episode.actions[time]] = time

    update = NO_UPDATE
    # If the step limit cut the episode short, the table stands in for the rest of it.
    return_ = 0.0 if step.terminated else state_value(agent, step.next_state)
    for time in range(length - 1, -1, -1):
        state, action = episode.states[time], episode.actions[time]
        return_ = episode.rewards[time] + agent.gamma * return_
        if episode.first_seen[state, action] == time:
            update = move_toward(agent, state, action, return_)
    return update


LEARNER = Learner(
    "Monte Carlo control",
    learn,
    about="Waits for the episode's end, and averages whole returns.",
    memory=first_visits,
    next_value="",
    side_effect="each move of the episode learned from its own return",
    waiting=WAITING,
    # Whole returns are noisy, so they are averaged over longer.
    defaults={"alpha": 0.01, "alpha_span": 30_000, "epsilon_min": 0.02, "epsilon_span": 3000},
    by_regime={
        # Returns from a wild start would blame every move for the blunders that followed it.
        "steady": {"alpha": 0.1, "alpha_span": 3000, "epsilon": 0.2, "epsilon_span": 100_000},
        "wager": CAREFUL_BY_REGIME["wager"],
        # A long episode has many visits and only one update.
        "dense": {"alpha": 0.01, "alpha_span": 10_000_000, "epsilon_span": 30_000},
        "brisk": {"alpha": 0.2, "alpha_span": 100, "epsilon": 0.3, "optimism": 0},
    },
    effort=8,
    rank=10,
)
