"""Random numbers from SplitMix64 (Steele, Lea and Flood, 2014).

Its whole state is one integer, so a run is easy to save, and it inlines into the loop.
"""

import numpy as np
from numpy.typing import NDArray

from tui_lake.compiling import kernel

Dice = NDArray[np.uint64]
SIDES = 2**53


def new_dice(seed: int | None) -> Dice:
    return np.random.SeedSequence(seed).generate_state(1, np.uint64).astype(np.uint64)


@kernel
def roll(dice: Dice) -> int:
    """A whole number from 0 up to, but not including, `SIDES`."""
    bits = dice[0] + np.uint64(0x9E3779B97F4A7C15)
    dice[0] = bits
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return int(np.int64(bits >> np.uint64(11)))


@kernel
def uniform(dice: Dice) -> float:
    return roll(dice) * (1 / SIDES)


@kernel
def below(dice: Dice, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(uniform(dice) * limit)
