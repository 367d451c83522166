"""Random numbers from SplitMix64 (Steele, Lea and Flood, 2014).

Its whole state is one integer, so a run is easy to save, and it inlines into the loop.
"""

from tui_lake.casts import as_bits, as_int
from tui_lake.rule.arrays import Bits

Rng = Bits
DRAWS = 2**53


def draw_bits(rng: Rng) -> int:
    """A whole number from 0 up to, but not including, `DRAWS`."""
    bits = rng[0] + as_bits(0x9E3779B97F4A7C15)
    rng[0] = bits
    bits = (bits ^ (bits >> as_bits(30))) * as_bits(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> as_bits(27))) * as_bits(0x94D049BB133111EB)
    bits ^= bits >> as_bits(31)
    return as_int(bits >> as_bits(11))


def uniform(rng: Rng) -> float:
    """A number from 0 up to, but not including, 1."""
    return draw_bits(rng) * (1 / DRAWS)


def below(rng: Rng, limit: int) -> int:
    """A whole number from 0 up to, but not including, `limit`."""
    return int(uniform(rng) * limit)
