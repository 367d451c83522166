"""Whether a policy is within 2% of the optimal value, quickly enough to ask all through a run."""

from tui_lake.analysis.evaluation import start_value
from tui_lake.analysis.scores import is_near_optimal, near_optimal_from, optimum
from tui_lake.compiling import compiled
from tui_lake.worlds.model import Floats, Model
from tui_lake.worlds.world import World

_SWEEPS = 100


def is_near(world: World, policy: Floats, gamma: float) -> bool:
    model, best = world.exact_model, optimum(world, gamma)
    enough = near_optimal_from(best.value)
    if gamma < 1 and _sinks_below(model, policy, gamma, best.q_table.max(axis=1), enough):
        return False
    return is_near_optimal(start_value(model, policy, gamma, world.max_steps), best.value)


@compiled
def _sinks_below(model: Model, policy: Floats, gamma: float, values: Floats, enough: float) -> bool:
    """Evaluated from the optimal values down, a poor policy is found out in a few sweeps."""
    n_states, n_actions, n_outcomes = model.probability.shape
    for _ in range(_SWEEPS):
        at_start = 0.0
        for state in range(n_states):
            value = 0.0
            for action in range(n_actions):
                for outcome in range(n_outcomes if policy[state, action] > 0 else 0):
                    at = (state, action, outcome)
                    ahead = 0.0 if model.terminated[at] else values[model.next_state[at]]
                    chance = policy[state, action] * model.probability[at]
                    value += chance * (model.reward[at] + gamma * ahead)
            values[state] = value
            at_start += model.start[state] * value
        if at_start < enough:
            return True
    return False
