"""The story of a run: what happened when, with a few figures in between."""

from functools import lru_cache
from typing import NamedTuple

from rich.text import Text

from tui_lake.analysis.scores import is_near_optimal
from tui_lake.render.measures import measured
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import short
from tui_lake.render.terminal.lines import first_that_fits
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import count, printable


class Entry(NamedTuple):
    episode: int
    wordings: tuple[str, ...]
    """The longest first."""
    is_event: bool = True


def events(run: RunView) -> list[Entry]:
    found = [Entry(run.first_goal, ("first goal",))] if run.first_goal else []
    found += [Entry(at, (f"branched: {change}", change)) for at, change in run.branches]
    if run.target is None:
        return found
    ceiling, optimal = run.target
    scores = [(point.episodes, run.headline(point)) for point in run.curve]
    half = next((at for at, score in scores if score >= ceiling / 2 > 0), 0)
    near = [is_near_optimal(score, optimal) for _, score in scores]
    if half:
        found.append(Entry(half, ("half the ceiling", "half the best")))
    if True in near[1:] and not near[0]:
        first = scores[near.index(True)][0]
        aim = headline_format(run.world)(optimal)
        found.append(
            Entry(
                first, (f"within 2% of the optimal {aim}", f"within 2% of {aim}", "near the best")
            )
        )
        last = scores[len(near) - near[::-1].index(False)][0] if near[-1] else first
        if last != first and run.is_finished:
            found.append(Entry(last, ("within 2% from here on", "stays there")))
        elif not near[-1] and run.is_finished:
            found.append(
                Entry(
                    scores[len(near) - near[::-1].index(True)][0],
                    ("fell behind again", "fell behind"),
                )
            )
    return found


def _figures(run: RunView) -> list[Entry]:
    """At the first point of the curve past each of 10, 30, 100, 300 and so on."""
    entries, due, show = list[Entry](), 10, headline_format(run.world)
    rewards, lengths = measured(run, "reward"), measured(run, "length")
    for point, reward, length in zip(run.curve, rewards, lengths, strict=True):
        if point.episodes >= due:
            figure = show(run.headline(point))
            score = f"{run.world.headline} {figure}"
            exploring = f"exploring: {short(reward)} in {count(round(length), 'step')}"
            if not entries or entries[-1].wordings[-1] != figure:
                entries.append(
                    Entry(point.episodes, (f"{score:16}{exploring}", score, figure), False)
                )
        while due <= point.episodes:
            due = 3 * due if str(due)[0] == "1" else due // 3 * 10
    return entries


@lru_cache(maxsize=4)
def log_lines(run: RunView, look: Look, width: int, room: int) -> list[Text]:
    """All of it, oldest first. Where there is `room` for few lines, figures make way for events."""
    told = events(run)
    figures = _figures(run)
    if room <= len(told) + 1:
        figures = figures[-max(room - len(told), 1) :] if not run.is_finished else []
    entries = sorted([*figures, *told], key=lambda entry: entry.episode)
    if run.is_finished and room != len(entries):
        entries.append(Entry(run.episodes, ("finished",)))
    digits = max(len(f"{run.episodes:,}"), 7) if width > 26 else 7
    return [_line(entry, digits, look, width) for entry in entries]


def _line(entry: Entry, digits: int, look: Look, width: int) -> Text:
    episode = f"{entry.episode:,}"
    episode = episode if len(episode) <= digits else short(entry.episode, 5)
    when = Text.assemble((f"{episode:>{digits}} ", look.style("muted")))
    style = look.style("accent" if entry.is_event else "muted")
    return first_that_fits(width, *(when + Text(printable(each), style) for each in entry.wordings))
