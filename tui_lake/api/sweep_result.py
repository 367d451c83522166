"""What a sweep found: its rows, its ranking, its figures and its report."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.text import Text

from tui_lake.api.notebook import displayable
from tui_lake.errors import InputError
from tui_lake.render.terminal import spread, standings
from tui_lake.render.terminal.look import Look
from tui_lake.sweeps.folder import SweepFolder
from tui_lake.sweeps.ranking import Ranking, Standing, check_measure, rank
from tui_lake.sweeps.results import Results, Row
from tui_lake.sweeps.variants import Variant
from tui_lake.text import count, duration, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_EXPLAINED_ROWS = 3


class SweepResult:
    """Get one from `sweep`. Printing it gives the report that the command prints."""

    def __init__(self, results: Results, rank_by: str | None, seconds: float) -> None:
        self._results, self._rank_by, self.seconds = results, rank_by, seconds
        self._has_planners = any(variant.plans for variant in results.sweep.variants)
        self.folder: Path | None = results.path if isinstance(results, SweepFolder) else None

    def __repr__(self) -> str:
        return "\n".join(str(line).rstrip() for line in self.report(Look())).rstrip()

    @cached_property
    def rows(self) -> list[Row]:
        """One for each run, as in `results.csv`."""
        return [row | self._settings_in(row) for row in self._results.rows()]

    @cached_property
    def curves(self) -> list[Row]:
        """One row for each point of each run's curve, as in `curves.csv`."""
        return [row | self._settings_in(row) for row in self._results.curve_rows()]

    @property
    def ranking(self) -> list[Row]:
        """One row for each combination, best first. `low` and `high` bound the mean, at 95%."""
        return [
            _settings_of(each.variant)
            | dict(zip(("mean", "low", "high"), each.mean, strict=True))
            | {"runs": each.runs}
            | {
                name: x
                for name, x in self._figures_of(each).items()
                if name not in each.variant.labels
            }
            for each in self.ranked.standings
        ]

    @property
    def metric(self) -> str:
        """The column of `rows` that is ranked."""
        return self.ranked.metric

    @property
    def leaders(self) -> int:
        """How many at the top of the ranking may be the best; 1 means a clear winner."""
        return self.ranked.leaders

    @cached_property
    def ranked(self) -> Ranking:
        """The ranking in full, with each combination's scores by seed and its mean curve."""
        return rank(self._results, self._rank_by)

    @property
    def failures(self) -> list[str]:
        failed = (
            (self._results.sweep.job(at), why) for at, why in sorted(self._results.errors.items())
        )
        return [f"The run with {it.title}, seed {seed} failed: {why}" for (it, seed), why in failed]

    def ranked_by(self, measure: str) -> "SweepResult":
        """The same runs, ranked and plotted by another measure."""
        check_measure(measure)
        return SweepResult(self._results, measure, self.seconds)

    def plot(self, name: str | None = None) -> "Figure":
        """`trends` against the varied settings, if any has a size; else `curves`. Or `heatmap`."""
        from tui_lake.render.figures.sweeps import figures_of  # Workers need no matplotlib.

        figures = figures_of(self._results.sweep, self.ranked)
        if not figures:
            raise InputError(f"No run has a figure for {self.metric}, so there is nothing to plot.")
        if name not in (None, *figures):
            raise InputError(f"For this sweep name must be {' or '.join(figures)}, not {name!r}.")
        return displayable(figures[name or ("trends" if "trends" in figures else "curves")]())

    def write_figures(self) -> list[Path]:
        """Into its folder, if it has one."""
        if self.folder is None:
            return []
        from tui_lake.render.figures.sweeps import write_sweep_figures

        return write_sweep_figures(self.folder, self._results.sweep, self.ranked)

    def report(self, look: Look, width: int | None = None) -> list[Text | str]:
        sweep, ranking = self._results.sweep, self.ranked
        size = count(len(sweep.variants), "combination")
        if not all(variant.plans for variant in sweep.variants):
            size += f" x {count(sweep.seeds, 'seed')}"
        lines: list[Text | str] = [
            f"{size} in {duration(self.seconds)}. {standings.heading(ranking)}."
        ]
        if ranking.standings:
            lines += ["", *standings.table(ranking, look, width), "", *standings.key(ranking)]
        lines += [*filter(None, [standings.verdict(ranking), *standings.gaps(ranking)]), ""]
        for place, standing in enumerate(ranking.standings[:_EXPLAINED_ROWS], 1):
            if reasons := spread.reasons(ranking, standing):
                title = printable(f"#{place}, {standing.variant.title}:")
                lines += [title, *(f"  {reason}" for reason in reasons), ""]
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "runs": self._results.sweep.size,
            "failed": len(self._results.errors),
            "seconds": self.seconds,
            "metric": self.metric,
            "leaders": self.leaders,
            "ranking": [
                {
                    "settings": each.variant.labels,
                    "runs": each.runs,
                    "mean": each.mean._asdict(),
                    "interquartile_mean": each.interquartile_mean._asdict(),
                    **self._figures_of(each),
                    "diagnoses": {code: len(got) for code, got in each.diagnoses.items()},
                }
                for each in self.ranked.standings
            ],
        }

    def _figures_of(self, standing: Standing) -> Row:
        """As in the table, time is only given beside planners. All else is the same every time."""
        means = {name: estimate.value for name, estimate in standing.means.items()}
        if not self._has_planners:
            means.pop("seconds", None)
        return {"near_optimal": standing.near_optimal, **standing.to_optimal, **means}

    def _settings_in(self, row: Row) -> Row:
        return self._settings[tuple(row[name] for name in self._results.sweep.varied)]

    @cached_property
    def _settings(self) -> dict[tuple[str, ...], Row]:
        return {tuple(it.labels.values()): _settings_of(it) for it in self._results.sweep.variants}


def _settings_of(variant: Variant) -> Row:
    """The varied ones: numbers and flags as such, and the rest by their labels."""
    values = {**variant.config.get("params", {}), **variant.config}
    return {
        name: values[name] if isinstance(values.get(name), int | float) else _number_or(label)
        for name, label in variant.labels.items()
    }


def _number_or(label: str) -> float | str:
    """A built-in learner has only the label of a setting that is another learner's own."""
    try:
        return float(label)
    except ValueError:
        return label
