"""Working out the settings left on "auto", from the world's size and its range of rewards.

Nothing here looks at where moves lead or at the solution: learning stays model-free.
"""

from math import ceil, sqrt
from typing import Any

from tui_lake.analysis.diagnoses import PATIENT_GAMMA
from tui_lake.config import Config
from tui_lake.config.model import MAX_EPISODES
from tui_lake.errors import InputError
from tui_lake.worlds.lake_maps import is_named
from tui_lake.worlds.world import World

MAX_AUTO_STEPS = 200_000_000
MAX_AUTO_EPISODES = 5_000_000
MAX_CHECKPOINTS = 100_000
_MIN_STEPS = 3_200_000
_CURVE_WORK = 200_000_000
_LIVE_STEPS = 300_000
_ALPHA_HALF_LIFE = 5000
_GENTLE_START = 0.1


def resolve(config: Config, world: World, *, from_table: bool = False) -> Config:
    """Fill in every automatic setting. `from_table` is for a run that starts with knowledge."""
    values: dict[str, Any] = {"env": config.env_id, "max_steps": world.max_steps}
    if config.family == "lake" and not is_named(config.map):
        values["map"] = world.recipe.rows  # The file may change or go; the run keeps the lake.

    steps, episodes = config.steps, config.episodes
    most_episodes = MAX_EPISODES if steps else MAX_AUTO_EPISODES
    if steps is None and episodes is None:
        steps = _step_budget(config, world)
    values |= {"steps": steps, "episodes": episodes or most_episodes}
    if config.score_every is None and steps is None:
        values["score_every"] = ceil(values["episodes"] / curve_points(world))
    elif config.score_every and (episodes or 0) / config.score_every > MAX_CHECKPOINTS:
        raise InputError(f"score_every is too low: a curve has at most {MAX_CHECKPOINTS:,} points.")

    if config.initial_value is None:
        values["initial_value"] = _largest_return(config, world)
    for name, half_life in (
        ("alpha", _ALPHA_HALF_LIFE),
        ("epsilon", _epsilon_half_life(config, world)),
    ):
        values |= _schedule(config, name, half_life, steps, values["episodes"])
    if config.alpha_cooling is None:
        values["alpha_cooling"] = 0 if _sets_alpha(config) else steps or 0
    config = config.filled(**values)
    config = config.filled(**_alpha_for_rewards(config, world))
    if not from_table:
        return config
    # A table that knows something should not be met with a beginner's boldness.
    gentle = {
        name: max(getattr(config, f"{name}_min"), min(getattr(config, name), _GENTLE_START))
        for name in ("alpha", "epsilon")
        if name not in config.given
    }
    return config.filled(**gentle)


def curve_points(world: World) -> int:
    """Fewer where each one is costly."""
    if world.model is None:
        return 20
    return min(max(_CURVE_WORK // (world.n_states * world.max_steps), 5), 50)


def _step_budget(config: Config, world: World) -> int:
    if world.model is None:
        return _LIVE_STEPS
    states, actions = world.shape
    # A lake's one reward has to travel farther on a larger lake. Other worlds pay at every step.
    per_cell = 12_500 * sqrt(max(states, 16)) if config.family == "lake" else 10_000
    steps = max(per_cell * states * actions, _MIN_STEPS) * config.learner.effort
    return min(int(float(f"{steps:.2g}")), MAX_AUTO_STEPS)


def _epsilon_half_life(config: Config, world: World) -> int:
    """On a small lake a random move is cheap. On a large one it can cost a long trip."""
    if config.family != "lake" or not config.learner.off_policy:
        return 100
    return min(max(100_000 // world.n_states, 100), 1500)


def _largest_return(config: Config, world: World) -> float:
    """Untried moves that look this good get tried, so exploration needs no luck."""
    if world.model is None or not config.learner.learns_values:
        return 0.0
    if config.family == "lake" and config.gamma > PATIENT_GAMMA:
        return 0.0  # Only the discount wears optimism away on a safe loop.
    if config.family == "lake":
        last, each = max(config.goal_reward, config.hole_reward), config.step_reward
    else:
        last = float(world.model.reward.max(initial=0, where=world.model.terminated))
        each = float(world.model.reward.max(initial=0, where=~world.model.terminated))
    horizon = world.max_steps if config.gamma == 1 else 1 / (1 - config.gamma)
    return min(max(last, 0.0) + max(each, 0.0) * horizon, 1e9)


def _schedule(
    config: Config, name: str, half_life: int, steps: int | None, episodes: int
) -> dict[str, Any]:
    """A linear schedule reaches its floor four fifths of the way through."""
    linear = getattr(config, f"{name}_schedule") == "linear"
    span, per = getattr(config, f"{name}_span"), getattr(config, f"{name}_per")
    per = per or ("step" if linear and steps and not span else "episode")
    if span is None and linear:
        # Where the run's length is in the other unit, guess 20 steps an episode.
        length = (steps or episodes * 20) if per == "step" else (steps / 20 if steps else episodes)
        span = ceil(0.8 * length)
    return {f"{name}_span": span or half_life, f"{name}_per": per}


def _sets_alpha(config: Config) -> bool:
    return any(name.startswith("alpha") and name != "alpha_cooling" for name in config.given)


def _alpha_for_rewards(config: Config, world: World) -> dict[str, Any]:
    """The defaults are made for a lake's one small, chancy reward. Suit them to other worlds."""
    if _sets_alpha(config):
        return {}
    if not config.learner.learns_values:
        # A preference moves by alpha times an error, which is as large as the rewards are.
        largest = float(abs(world.model.reward).max()) if world.model else 1.0
        return {"alpha": config.alpha / max(1.0, largest)}
    if config.family in ("cliff", "taxi") and config.alpha_schedule == "visits":
        # Every step pays, so a bold start is safe. In the long run it comes to the same rate.
        return {"alpha": 10 * config.alpha, "alpha_span": (config.alpha_span or 10) // 10}
    return {}
