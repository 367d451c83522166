"""What scripts, libraries and books call our settings."""

import re
from collections.abc import Collection
from difflib import get_close_matches

_USUAL = {
    "preset": "recipe",
    "episodes": "n_episodes n_training_episodes max_episodes episode_count epochs n_epochs",
    "steps": "n_timesteps timesteps",
    "seed": "random_seed random_state rng_seed",
    "score_every": "eval_every eval_freq eval_interval log_every log_interval show_every",
    "env": "env_id env_name environment world game",
    "env_args": "env_kwargs",
    "map": "map_name desc lake grid size map_size grid_size",
    "hole_density": "hole_probability",
    "slippery": "is_slippery slip stochastic is_rainy",
    "step_reward": "living_reward step_penalty step_cost",
    "hole_reward": "hole_penalty",
    "bins": "n_bins buckets n_buckets",
    "max_steps": "max_episode_steps max_steps_per_episode steps_per_episode step_limit time_limit "
    "horizon max_t",
    "algorithm": "algo agent learner method",
    "gamma": "discount discount_factor discount_rate discounting_rate",
    "alpha": "learning_rate lr step_size eta",
    "alpha_decay": "learning_rate_decay lr_decay",
    "alpha_min": "min_alpha min_learning_rate min_lr",
    "initial_value": "initial_q q_init init_q optimism",
    "trace_decay": "lambda lam lmbda lamda",
    "planning_steps": "n_planning n_planning_steps",
    "tolerance": "theta tol threshold",
    "iterations": "n_iterations max_iterations max_iter",
    "epsilon": "eps max_epsilon epsilon_max start_epsilon epsilon_start initial_epsilon eps_start "
    "exploration_rate max_exploration_rate",
    "epsilon_min": "min_epsilon final_epsilon epsilon_final end_epsilon epsilon_end eps_min "
    "eps_end min_exploration_rate",
    "epsilon_decay": "eps_decay decay exploration_decay",
    "epsilon_rate": "decay_rate epsilon_decay_rate exploration_decay_rate",
    "temperature": "tau temp",
    "ties": "tie_break tie_breaking",
}


def meant_by(name: str, settings: Collection[str]) -> str | None:
    """The one of these settings that goes by this name elsewhere, or by one much like it."""
    known = {
        _bare(each): ours for ours in settings for each in (*_USUAL.get(ours, "").split(), ours)
    }
    # There are so many names that a faint likeness to one of them means nothing.
    usual = get_close_matches(_bare(name), known, n=1, cutoff=0.8)
    return known[usual[0]] if usual else next(iter(get_close_matches(name, settings, n=1)), None)


def _bare(name: str) -> str:
    """`NUM_EPISODES`, `totalEpisodes` and `--n-episodes` are all one name."""
    return re.sub(r"^(num(berof)?|total|nb)", "n", re.sub(r"[\W_]", "", name.lower()))
