"""Planning in a binned world, on a model estimated by stepping its real environment."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from tui_lake.analysis.evaluation import greedy_policy
from tui_lake.analysis.planning import Plan
from tui_lake.analysis.sampling import sample_score
from tui_lake.cancelling import cancellation_point
from tui_lake.worlds.episodes import borrowed_env
from tui_lake.worlds.model import Model, Outcome, model_from
from tui_lake.worlds.observations import random_points
from tui_lake.worlds.world import World

_REAL_STEPS = 360_000
_ROUNDS = 6
_FEWEST_POINTS = 3
_TRIAL_EPISODES = 30


def plan_on_estimates(world: World, planner: Callable[[Model], Plan], seed: int) -> Plan:
    """Plan on each of a few estimates, and keep the plan that does best in real episodes.

    A bin hides where in it the world stands, so even a fine estimate can mislead the planner.
    """

    def real_return(plan: Plan) -> float:
        policy = greedy_policy(plan.q_table, "random")
        # Other episodes than those of the run's score, which the choice would otherwise flatter.
        return sample_score(world, policy, seed + 1, _TRIAL_EPISODES).mean_return

    return max(map(planner, estimates(world, seed)), key=real_return)


def estimates(world: World, seed: int) -> Iterator[Model]:
    """Ever better models, from trying each action at more random points of each bin."""
    assert world.put_in
    n_states, n_actions = world.shape
    points = max(_REAL_STEPS // (n_states * n_actions), _FEWEST_POINTS)
    rounds, rng = min(points, _ROUNDS), np.random.default_rng(seed)
    cells = product(range(n_states), range(n_actions))
    seen = {cell: Counter[tuple[int, float, bool]]() for cell in cells}

    def outcomes(state: int, action: int) -> list[Outcome]:
        tries = seen[state, action].total()
        return [(times / tries, *outcome) for outcome, times in seen[state, action].items()]

    with borrowed_env(world) as env:
        start = np.bincount([env.reset(seed)], minlength=n_states).astype(np.float64)
        inner, states = env.env.unwrapped, np.arange(n_states).repeat(round(points / rounds))
        for _ in range(rounds):
            observations = random_points(env.parts, states, rng).tolist()
            for state, observation in zip(states.tolist(), observations, strict=True):
                cancellation_point()
                for action in range(n_actions):
                    world.put_in(inner, observation.copy())
                    next_state, reward, terminated, _ = env.step(action)
                    seen[state, action][next_state, reward, terminated] += 1
            yield model_from(outcomes, start, range(n_states), range(n_actions))
