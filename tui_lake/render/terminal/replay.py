"""One moment of an episode: the agent on its world, its trail, and what just happened."""

from rich.text import Text

from tui_lake.render.terminal.cells import Cell, Size, fixed_tile, largest_fit, lay_out
from tui_lake.render.terminal.look import Look
from tui_lake.text import number
from tui_lake.worlds.episodes import Episode, result_of
from tui_lake.worlds.grid import Grid

_SIZES = (Size(9, 3), Size(7, 3), Size(6, 3), Size(5, 1), Size(4, 1), Size(3, 1), Size(2, 1))
_TINY = Size(1, 1)
_CAPTION_LINES = 5


def frame(episode: Episode, step: int, look: Look, width: int, height: int) -> list[Text]:
    """The episode after so many of its steps."""
    words = [*caption(episode, step, look), _timeline(step, len(episode.moves), look, width)]
    scene_height = height - _CAPTION_LINES - bool(episode.world.grid and episode.world.grid.dials)
    picture = scene(episode, step, look, width, scene_height)
    return [*picture, *[Text()] * (len(picture) + len(words) < height), *words]


def scene(episode: Episode, step: int, look: Look, width: int, height: int) -> list[Text]:
    grid, here = episode.world.grid, episode.state_after(step)
    if grid is None:
        return _path(episode, step, look, height)
    size = largest_fit(_SIZES, grid, width, height)
    if not size.holds(grid, width, height) and _TINY.holds(grid, width, height):
        size = _TINY
    trail = {grid.locate(move.state)[:2] for move in episode.moves[:step]}

    def paint(state: int) -> Cell:
        cell = tile_cell(grid, state, size, look)
        if state == here:
            under = (
                grid.landmark(state) if grid.tile(state).is_stood_on else grid.tile(state).symbol
            )
            return Cell([f"@{under}"], look.style("agent"))
        if grid.locate(state)[:2] in trail and cell.lines == ["·"]:
            return Cell(["•"], cell.style + look.style("good"))
        return cell

    lines = lay_out(grid, size, width, height, here, paint)
    if layer := grid.describe_layer(grid.locate(here)[2]):
        lines.append(Text(layer if len(layer) <= width else layer.removeprefix("passenger ")))
    return lines


def tile_cell(grid: Grid, state: int, size: Size, look: Look) -> Cell:
    if grid.tile(state).is_stood_on:
        return Cell([grid.landmark(state) or "·"], look.style("ice"))
    return fixed_tile(grid.tile(state), size, look)


def caption(episode: Episode, step: int, look: Look) -> list[Text]:
    if step == 0:
        return [Text("at the start"), Text(), Text(), Text()]
    move, muted = episode.moves[step - 1], look.style("muted")
    chosen, result = episode.world.actions[move.action], result_of(episode.world, move)
    total = sum(move.reward for move in episode.moves[:step])
    ending = Text()
    if step == len(episode.moves) and episode.ended:
        good = episode.succeeded or not episode.world.has_goal
        ending = Text(episode.ending(), look.style("good" if good else "bad"))
    return [
        Text(f"chose {chosen.label}"),
        Text(result.words, look.style("bad") if result.is_mishap else ""),
        Text.assemble(("reward ", muted), number(move.reward), ("  sum ", muted), number(total)),
        ending,
    ]


def _path(episode: Episode, step: int, look: Look, height: int) -> list[Text]:
    """For a world with no grid, the latest states."""
    steps = range(max(0, step - max(height, 1) + 1), step + 1)
    *before, now = (episode.world.name_state(episode.state_after(at)) for at in steps)
    earlier = [Text(f"  state {name}", look.style("muted")) for name in before]
    legend = [Text(episode.world.state_legend, look.style("muted"))] if height > len(steps) else []
    return [*legend, *earlier, Text(f"@ state {now}", look.style("accent"))]


def _timeline(step: int, length: int, look: Look, width: int) -> Text:
    label = f" {step}/{length}"
    room = max(1, min(width, 40) - len(f" {length}/{length}") - 1)
    done = round(room * step / max(length, 1))
    return Text.assemble(
        ("━" * done + "●", look.style("accent")), ("─" * (room - done), look.style("muted")), label
    )
