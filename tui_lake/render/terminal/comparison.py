"""How two runs differ, in their settings and in their policies."""

import numpy as np
from rich.text import Text

from tui_lake.config import SETTINGS
from tui_lake.config.setting import as_text
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.cells import Cell, Size, arrows, fixed_tile, largest_fit, lay_out
from tui_lake.render.terminal.look import Look, series_colour
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import clipped, count, printable

_SIZES = (Size(7, 2, 1), Size(5, 1, 1), Size(4, 1), Size(3, 1))


def nickname(run: RunView, other: RunView) -> str:
    """A few words that tell a run from another."""
    if run.method != other.method:
        return run.method
    differing = [
        name
        for name in SETTINGS
        if name in run.config.request or name in other.config.request
        if getattr(run.config, name) != getattr(other.config, name)
    ]
    if not differing:
        return count(run.episodes, "episode")
    return f"{SETTINGS[differing[0]].label} {as_text(getattr(run.config, differing[0]))[:16]}"


def settings_difference(first: RunView, second: RunView, look: Look, width: int) -> list[Text]:
    runs = (first, second)
    used = [run.config.in_use() for run in runs]
    rows = {"": ["this run", "pinned"]}
    for at, run in enumerate(runs):
        score = headline_format(run.world)(run.headline(run.curve[-1]))
        rows.setdefault(run.world.headline, ["-", "-"])[at] = score
    if first.method != second.method:
        rows["method"] = [run.method for run in runs]
    for name, setting in SETTINGS.items():
        texts = [printable(as_text(each[name])) if name in each else "-" for each in used]
        if texts[0] != texts[1]:
            rows[setting.label] = texts
    room = max(6, min(18, (width - 17) // 2))
    lines = [
        Text.assemble(
            (f"{label:17}", look.style("muted")),
            *(
                (f"{clipped(text, room - 1):{room}}", series_colour(at))
                for at, text in enumerate(texts)
            ),
        )
        for label, texts in rows.items()
    ]
    return lines if len(lines) > 2 else [*lines, Text("The settings are the same.")]


def policy_difference(
    first: RunView, second: RunView, look: Look, width: int, height: int
) -> list[Text]:
    world, grid = first.world, first.world.grid
    if not world.is_like(second.world):
        return [Text("The worlds differ, so the policies cannot be compared.")]
    differs = world.playable & (first.policy != second.policy).any(axis=1)
    states = np.flatnonzero(differs)
    lines = [Text(f"The arrows differ in {count(len(states), 'state')}.")]

    def best(run: RunView, state: int) -> str:
        return arrows([a for a, p in zip(world.actions, run.policy[state], strict=True) if p], 1)

    if grid is None:
        return lines + [
            Text(f"state {world.name_state(state)}: {best(first, state)} / {best(second, state)}")
            for state in states[: height - 1]
        ]
    size = largest_fit(_SIZES, grid, width, height - 2)

    def paint(state: int) -> Cell:
        if not world.playable[state]:
            return fixed_tile(grid.tile(state), size, look)
        if differs[state]:
            return Cell([f"{best(first, state)}/{best(second, state)}"], look.style("agent"))
        return Cell([best(first, state)], look.style("ice"))

    focus = int(states[0]) if len(states) else 0
    key = grid.describe_layer(grid.locate(focus)[2]) or "this run / pinned"
    return [
        *lines,
        *lay_out(grid, size, width, height - 2, focus, paint),
        Text(key, look.style("muted")),
    ]
