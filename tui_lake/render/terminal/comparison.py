"""How two runs differ, in their settings and in their policies."""

import numpy as np
from rich.text import Text

from tui_lake.analysis.evaluation import follow
from tui_lake.config import SETTINGS
from tui_lake.config.setting import as_text
from tui_lake.render.measures import measured
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal import replay
from tui_lake.render.terminal.cells import arrows
from tui_lake.render.terminal.lines import centred, first_that_fits
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import clipped, count, number, printable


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
        return count(run.episodes, "episode") if run.episodes != other.episodes else "pinned"
    return f"{SETTINGS[differing[0]].label} {as_text(getattr(run.config, differing[0]))[:16]}"


def settings_difference(first: RunView, second: RunView, look: Look, width: int) -> list[Text]:
    runs = (first, second)
    used = [run.config.in_use() for run in runs]
    rows = {"": ["this run", "pinned"]}
    for at, run in enumerate(runs):
        score = headline_format(run.world)(run.headline(run.curve[-1]))
        rows.setdefault(run.world.headline, ["-", "-"])[at] = score
        trained = np.nan if run.plan else measured(run, "reward")[-1]
        rows.setdefault("while exploring", ["-", "-"])[at] = (
            "-" if np.isnan(trained) else number(trained)
        )
    if first.method != second.method:
        rows["algorithm"] = [run.method for run in runs]
    asked = {name for run in runs for name in run.config.request}
    for name in sorted(SETTINGS, key=lambda name: name not in asked):
        texts = [printable(as_text(each[name])) if name in each else "-" for each in used]
        is_beside_the_point = "-" in texts and name not in asked  # Only one learner has it.
        if texts[0] != texts[1] and name != "algorithm" and not is_beside_the_point:
            rows[SETTINGS[name].label] = texts
    room = max(6, min(18, (width - 16) // 2))
    lines = [
        Text.assemble(
            (f"{clipped(label, 15):16}", look.style("muted")),
            *(
                (f"{clipped(text, room - 1):{room}}", look.series(at))
                for at, text in enumerate(texts)
            ),
        )
        for label, texts in rows.items()
    ]
    return lines if len(lines) > 3 else [*lines, Text("The settings are the same.")]


def policy_difference(
    first: RunView, second: RunView, look: Look, width: int, height: int
) -> list[Text]:
    """Both runs' routes on one grid; in a world with no routes, the states that differ."""
    world, grid = first.world, first.world.grid
    if not world.is_like(second.world):
        return [Text("The worlds differ, so the policies cannot be compared.")]
    states = np.flatnonzero(world.playable & (first.policy != second.policy).any(axis=1))
    differing = f"The best action differs in {count(len(states), 'state')}."
    differing = differing if len(states) else "The policies are the same."
    if grid is None or not grid.is_a_place or world.model is None:
        listed = (
            f"{world.describe_state(at)}: {_best(first, at)} / {_best(second, at)}"
            for at in states[: max(height - 1, 0)].tolist()
        )
        return [
            Text(differing),
            *(first_that_fits(width, Text(printable(each))) for each in listed),
        ]

    start = int(world.model.start.argmax())
    own, rival = (
        {grid.locate(state)[:2]: _best(run, state) for state in _route(run, start)}
        for run in (first, second)
    )
    key = Text.assemble(
        (" → ", look.style("rival")), " this run  ", (" → ", look.style("agent")), " pinned"
    )
    if look.depth == "none":
        key = Text("left: this run  right: pinned")
    if ties := {*own.values(), *rival.values()} - {action.arrow for action in world.actions}:
        key += Text(f"  {min(ties)} a tie")
    key = first_that_fits(width, key + Text(f"  {differing}", look.style("muted")), key)
    return [
        *replay.routes(grid, own, rival, start, look, width, height - 1),
        *centred([key], width),
    ]


def _best(run: RunView, state: int) -> str:
    return arrows([a for a, p in zip(run.world.actions, run.policy[state], strict=True) if p], 1)


def _route(run: RunView, start: int) -> list[int]:
    """The states in which an episode from there spends a tenth of a step or more, on average."""
    model = run.world.exact_model
    from_there = model._replace(start=1.0 * (np.arange(run.world.n_states) == start))
    time_in = follow(from_there, run.policy, run.world.max_steps).time_in
    return [int(state) for state in np.flatnonzero(time_in >= 0.1)]
