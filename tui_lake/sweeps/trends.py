"""A sweep's figures against a varied setting that is a number, or has a natural size."""

import re
from contextlib import suppress
from math import nan, prod, sqrt
from typing import NamedTuple

import numpy as np

from tui_lake.sweeps.plan import Sweep
from tui_lake.sweeps.ranking import Ranking, Standing
from tui_lake.sweeps.variants import Variant, title_of
from tui_lake.worlds.model import Floats

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


class Dimension(NamedTuple):
    """A varied setting whose values lie on a line."""

    setting: str
    title: str
    sizes: dict[str, float]
    """By label. A value with no size, such as auto, is left out."""


class Series(NamedTuple):
    """Variants that differ only along a dimension, from the smallest size up."""

    title: str
    number: int
    """The same in every ranking."""
    sizes: list[float]
    standings: list[Standing]

    def of(self, ranking: Ranking, metric: str) -> Floats:
        """Rows of means, and of the low and high ends of their intervals. NaN where unknown."""
        found = [
            each.mean if metric == ranking.metric else each.means.get(metric, (nan,) * 3)
            for each in self.standings
        ]
        return np.array(found, np.float64).T


def dimensions(sweep: Sweep) -> list[Dimension]:
    """Those with the most values first."""
    found = [_dimension(name, sweep.variants) for name in sweep.varied if name != "map_seed"]
    usable = [each for each in found if 1 < len(each.sizes) == len(set(each.sizes.values()))]
    return sorted(usable, key=lambda each: -len(each.sizes))


def series_along(dimension: Dimension, ranking: Ranking) -> list[Series]:
    """One for each combination of the other varied settings; that with the best variant first."""
    groups: dict[str, list[tuple[float, Standing]]] = {}
    for standing in ranking.standings:
        others = dict(standing.variant.labels)
        if (size := dimension.sizes.get(others.pop(dimension.setting))) is not None:
            groups.setdefault(title_of(others), []).append((size, standing))
    as_planned = sorted(groups, key=lambda title: min(each.number for _, each in groups[title]))
    series = []
    for title, points in groups.items():
        sizes, standings = zip(*sorted(points, key=lambda point: point[0]), strict=True)
        series.append(Series(title, as_planned.index(title), list(sizes), list(standings)))
    return series


def metrics_of(ranking: Ranking) -> list[str]:
    """The ranked figure; and where there are planners, what they cost."""
    plans = any(standing.variant.plans for standing in ranking.standings)
    return list(dict.fromkeys([ranking.metric, *("iterations", "seconds") * plans]))


def _dimension(name: str, variants: list[Variant]) -> Dimension:
    by_label = {variant.labels[name]: variant for variant in variants}
    if name in ("env_args", "params"):
        return _one_argument(name, list(by_label))
    if name == "map":
        sides = {label: _side(each.config.get("map", "")) for label, each in by_label.items()}
        return Dimension(name, "side of the lake", {k: side for k, side in sides.items() if side})
    numbers = {label: label.split(",") if name == "bins" else [label] for label in by_label}
    sizes = {
        label: prod(map(float, parts))
        for label, parts in numbers.items()
        if all(re.fullmatch(_NUMBER, part) for part in parts)
    }
    return Dimension(name, name, sizes)


def _side(lake: str | tuple[str, ...]) -> float | None:
    """Of a square as large. A name is as in `8x8` or `random:8`."""
    if isinstance(lake, tuple):
        return sqrt(sum(map(len, lake)))
    sides = [int(side) for side in re.findall(r"\d+", lake)]
    return sqrt(sides[0] * sides[-1]) if sides else None


def _one_argument(name: str, labels: list[str]) -> Dimension:
    """From labels such as `states=5 fire=0.1`, where only one of the numbers changes."""
    pairs = [set(label.split()) for label in labels]
    own = [each - set.intersection(*pairs) for each in pairs]
    with suppress(ValueError):
        split = [pair.split("=") for (pair,) in own]
        (argument,) = {key for key, _ in split}
        sizes = [float(value) for _, value in split]
        return Dimension(name, argument, dict(zip(labels, sizes, strict=True)))
    return Dimension(name, name, {})
