"""A learned model (8.1): how often each outcome of each move has come, and what it paid."""

from tui_lake.rule import Layout, Memory, Sizes, Step, counts, flags, numbers, states
from tui_lake.rule.learner import Counted


def outcome_counts(size: Sizes) -> Layout:
    """A move's outcomes fill its slots from the first, in the order in which they came."""
    by_outcome = (size.states, size.actions, size.max_outcomes)
    return {
        "counts": counts(*by_outcome),
        "next_states": states(*by_outcome),
        "mean_rewards": numbers(*by_outcome),
        "terminated": flags(*by_outcome),
    }


def counted(model: Memory) -> Counted:
    return Counted(model.counts, model.next_states, model.mean_rewards, model.terminated)


def count_outcome(model: Memory, step: Step) -> float:
    """Returns what this adds to the rewards' squared distances from their mean (Welford)."""
    state, action, counts = step.state, step.action, model.counts
    slot = 0  # This outcome's own, or else the rarest one's: an empty slot while there is any.
    for other in range(counts.shape[2]):
        if (
            counts[state, action, other] > 0
            and model.next_states[state, action, other] == step.next_state
            and model.terminated[state, action, other] == step.terminated
        ):
            slot = other
            break
        if counts[state, action, other] < counts[state, action, slot]:
            slot = other
    else:
        counts[state, action, slot] = 0

    at = (state, action, slot)
    counts[at] += 1
    model.next_states[at], model.terminated[at] = step.next_state, step.terminated
    surprise = step.reward - model.mean_rewards[at]
    model.mean_rewards[at] += surprise / counts[at]
    return float(surprise * (step.reward - model.mean_rewards[at]))
