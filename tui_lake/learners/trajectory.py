"""The steps of the present episode, for learners that wait for its end."""

from tui_lake.rule import Layout, Memory, Sizes, Step, actions, counts, numbers, states

WAITING = "learns nothing until the episode ends"


def trajectory(size: Sizes) -> Layout:
    room = size.max_steps
    return {
        "states": states(room),
        "actions": actions(room),
        "rewards": numbers(room),
        "length": counts(1, up_to=room, per_episode=True),
    }


def record(episode: Memory, step: Step) -> int:
    """Note a step. Returns how many there are to learn from: none until the episode ends."""
    time: int = min(episode.length[0], len(episode.states) - 1)
    episode.states[time], episode.actions[time] = step.state, step.action
    episode.rewards[time] = step.reward
    ended = step.terminated or step.truncated
    episode.length[0] = 0 if ended else time + 1
    return time + 1 if ended else 0
