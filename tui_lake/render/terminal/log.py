"""The story of a run: what happened when, with a few figures in between.

Times are in the chart's unit, so that each event can be found on the curve.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rich.text import Text

from tui_lake.analysis.scores import is_near_optimal
from tui_lake.render.measures import measured
from tui_lake.render.run_view import RunView, Target
from tui_lake.render.scales import times, x_axis
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.lines import first_that_fits
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.plan_story import stage_entries
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import count, printable


class Entry(NamedTuple):
    time: int
    wordings: tuple[str, ...]
    """The longest first."""
    is_event: bool = True


def events(run: RunView) -> list[Entry]:
    def after(episodes: int) -> int:
        if run.plan:
            return episodes // len(run.plan.stages)
        return int(run.history.length[:episodes].sum()) if x_axis(run)[0] == "steps" else episodes

    found = [Entry(after(run.first_goal), ("first goal",))] if run.first_goal else []
    found += [Entry(after(at), (f"branched: {change}", change)) for at, change in run.branches]
    if run.config.policy or not run.target:
        return found
    return [*found, *_milestones(run, run.target)]


def _times(run: RunView) -> list[int]:
    return [ceil(time) for time in times(run, x_axis(run)[0])]


def _milestones(run: RunView, target: Target) -> Iterator[Entry]:
    when, scores = _times(run), measured(run, "score").tolist()
    halfway = [score >= target.ceiling / 2 > 0 for score in scores]
    if True in halfway and not halfway[0]:
        yield Entry(when[halfway.index(True)], ("half the ceiling", "half the best"))

    aim, words = (
        target.ceiling,
        ("within 2% of the ceiling", "within 2% of the best", "near the best"),
    )
    # At some gammas the ceiling is out of a learner's reach. A branch can have changed gamma.
    if target.optimal < aim - 0.01 * abs(aim) and not run.branches:
        gamma = f"γ {run.config.gamma:g}"
        aim, words = (
            target.optimal,
            (f"near what {gamma} aims for", f"near {gamma}'s aim", "near its aim"),
        )
    # A score well above what gamma aims for comes of a route that is too slow for it.
    near = [is_near_optimal(score, aim) and is_near_optimal(aim, score) for score in scores]
    if True not in near or near[0]:
        return
    yield Entry(when[near.index(True)], words)
    if run.is_finished:
        last_change = len(near) - near[::-1].index(not near[-1])
        if not near[-1]:
            yield Entry(when[last_change], ("fell behind again", "fell behind"))
        elif last_change > near.index(True):
            yield Entry(when[last_change], ("no more setbacks", "settled"))


def _figures(run: RunView) -> list[Entry]:
    """At the first point of the curve past each of 10, 30, 100, 300 and so on, if it has moved."""
    if run.plan:
        return [Entry(*each) for each in stage_entries(run)]
    entries, due, show = list[Entry](), 10, headline_format(run.world)
    name, first = str(run.world.headline), measured(run, "score")
    if run.config.policy and run.target:
        name, first, show = "error", measured(run, "error"), "{:.2g}".format
    columns = (first, measured(run, "reward"), measured(run, "length"))
    for time, point, score, reward, length in zip(_times(run), run.curve, *columns, strict=True):
        if (
            time >= due
            and point.episodes
            and not (entries and entries[-1].wordings[-1] == show(score))
        ):
            named = f"{name} {show(score)}"
            both = f"{named:16}training return {short(reward)}"
            whole = f"{both}, {count(round(length), 'step')}"
            entries.append(Entry(time, (whole, both, named, show(score)), False))
        while due <= time:
            due = 3 * due if str(due)[0] == "1" else due // 3 * 10
    return entries


@lru_cache(maxsize=4)
def log_lines(run: RunView, look: Look, width: int, room: int) -> list[Text]:
    """All of it, oldest first. Where there is `room` for few lines, figures make way for events."""
    told, figures, now = events(run), _figures(run), _times(run)[-1]
    if room <= len(told) + 1:
        figures = figures[-max(room - len(told), 1) :] if not run.is_finished else []
    entries = sorted([*figures, *told], key=lambda entry: entry.time)
    if run.is_finished and room > len(entries):
        entries.append(Entry(now, ("finished",)))
    digits = max(len(f"{now:,}"), 7) if width > 36 else 7
    return [_line(entry, digits, look, width) for entry in entries]


def _line(entry: Entry, digits: int, look: Look, width: int) -> Text:
    time = f"{entry.time:,}" if len(f"{entry.time:,}") <= digits else short(entry.time, 4)
    when = Text.assemble((f"{time:>{digits}} ", look.style("muted")))
    style = look.style("accent" if entry.is_event else "muted")
    return first_that_fits(width, *(when + Text(printable(each), style) for each in entry.wordings))
