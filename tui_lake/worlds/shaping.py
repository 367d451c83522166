"""Potential-based shaping, as in Ng, Harada and Russell (1999)."""

import numpy as np

from tui_lake.config import SETTINGS, Settings
from tui_lake.worlds.model import Floats
from tui_lake.worlds.world import World


def shaping_potential(world: World, config: Settings) -> Floats:
    """The potential Φ of each state: what the goal would be worth from there, with a clear way.

    The learner is paid γΦ(next state) − Φ(state) on top of each reward, with Φ = 0 once the
    episode has ended.
    """
    is_shaped = config.shaping != "none" and SETTINGS["shaping"].applies(config)
    if not is_shaped or world.grid is None or world.goals is None:
        return np.zeros(world.n_states)
    from scipy.ndimage import distance_transform_cdt

    not_goal = ~world.goals.reshape(world.grid.height, world.grid.width)
    distance = np.ravel(np.asarray(distance_transform_cdt(not_goal, metric="taxicab")))
    prize = max(abs(tile.reward or 0) for tile in world.grid.palette if tile.look == "goal") or 1.0
    worth = prize * min(config.gamma, 0.99) ** np.maximum(distance - 1, 0)
    return np.where(world.playable, worth, 0.0)
