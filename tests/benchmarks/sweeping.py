"""Whole sweeps on one core and on two, taking turns with those of the first release."""

from contextlib import nullcontext
from statistics import median

import numpy as np

from tests.benchmarks import peers
from tests.benchmarks.large_lake import ROOT, command, released
from tests.benchmarks.speed import rate
from tests.benchmarks.timing import one_core
from tui_lake import Config
from tui_lake.worlds.catalogue import build_world

# Seeds, and how many times to try. The first takes about five seconds on one core.
SIZES = ((400, 5), (4000, 1))


def sweep_times(seeds, cores, source):
    """With one worker the parent would have the second core to itself, so that is taken away."""
    line = f"sweep --preset classic --seeds {seeds} --jobs {cores} --out sweep --force"
    with one_core() if cores == 1 else nullcontext():
        return command(line, source)


def sweeps():
    yield "`classic` runs", "", "tui-lake", "The first release", "Faster by", "In CPU time"
    sources = (str(ROOT), released())
    for source in sources:
        sweep_times(2, 2, source)  # Compiles.
    for seeds, tries in SIZES:
        times = [
            [[sweep_times(seeds, cores, source) for source in sources] for cores in (1, 2)]
            for _ in range(tries)
        ]
        one, two = np.min(times, axis=0)
        for name, (ours, theirs) in (("One core", one), ("Two cores", two)):
            seconds = f"{ours[0]:.1f} s", f"{theirs[0]:.1f} s"
            yield f"{seeds:,}", name, *seconds, *(f"{x:.2f}x" for x in theirs / ours)
        gains = (f"{x:.2f}x" for x in one[:, 0] / two[:, 0])
        yield f"{seeds:,}", "Gain from the second core", *gains, "", ""

    steps = np.genfromtxt("sweep/results.csv", delimiter=",", names=True)["steps"].sum()
    with one_core():
        scan = peers.jax_scan(build_world(Config()), 40_960, seeds=256, block=256)
        jax = median(rate(scan()) for _ in range(3))
    ratios = (f"{x:.1f}x" for x in steps / one[:, 0] / jax)
    yield (
        f"{seeds:,}",
        f"One core, against JAX's {jax / 1e6:.0f} million steps a second",
        *ratios,
        "",
        "",
    )
