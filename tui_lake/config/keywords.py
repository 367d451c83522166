"""`Config`'s keywords, for type checkers and editors. A test keeps them equal to the settings.

Values are checked when the program runs: any may be given as it is typed, as in "1e4", and a
narrower type would also refuse `Config(**{"alpha": 0.1})`.
"""

from typing import Any, TypedDict


class Keywords(TypedDict, total=False):
    preset: Any
    episodes: Any
    steps: Any
    seed: Any
    score_every: Any
    env: Any
    env_args: Any
    map: Any
    hole_density: Any
    map_seed: Any
    slippery: Any
    success_rate: Any
    goal_reward: Any
    hole_reward: Any
    step_reward: Any
    shaping: Any
    bins: Any
    bounds: Any
    max_steps: Any
    algorithm: Any
    params: Any
    policy: Any
    order: Any
    iterations: Any
    tolerance: Any
    gamma: Any
    alpha: Any
    alpha_schedule: Any
    alpha_decay: Any
    alpha_span: Any
    alpha_per: Any
    alpha_min: Any
    alpha_cooling: Any
    initial_value: Any
    n_steps: Any
    trace_decay: Any
    planning_steps: Any
    critic_alpha: Any
    open_mind: Any
    exploration: Any
    epsilon: Any
    epsilon_schedule: Any
    epsilon_decay: Any
    epsilon_rate: Any
    epsilon_span: Any
    epsilon_per: Any
    epsilon_min: Any
    close_call: Any
    temperature: Any
    ucb_c: Any
    ties: Any
