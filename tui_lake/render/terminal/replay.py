"""One moment of an episode: the agent on its world, its trail, and what just happened."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from rich.style import Style
from rich.text import Text

from tui_lake.render.terminal import tiles
from tui_lake.render.terminal.cells import Cell, Size, Writing, fit, lay_out
from tui_lake.render.terminal.lines import beside, centred, first_that_fits, wrapped
from tui_lake.render.terminal.look import Look, Role
from tui_lake.render.terminal.overview import overview, shrinkage
from tui_lake.text import number, printable
from tui_lake.worlds.episodes import Episode, result_of
from tui_lake.worlds.grid import Grid

Place = tuple[int, int]

_TRAIL = Style(color="#c2410c", bold=True)
_CLOSE_UP = Size(3, 1)


def frame(episode: Episode, step: int, look: Look, width: int, height: int) -> list[Text]:
    """The episode after so many of its steps. The words make way for the whole of the world."""
    grid = episode.world.grid
    largest = fit(grid, width, height - 1) if grid else None

    def has_room(rows: int) -> bool:
        size = fit(grid, width, height - rows) if grid else None
        return (
            bool(size and (size == largest or size.height > 2)) if largest else height >= 5 * rows
        )

    words = [_summary(episode, step, look, width)]
    if has_room(2):
        words.append(_timeline(episode, step, look, width))
    elif step:
        words = [_summary(episode, step, look, width - len(f"{step}: "))]
        words = [Text.assemble((f"{step}: ", look.style("muted")), words[0])]
    if grid and grid.dials and grid.is_a_place and has_room(3):
        is_over = step == len(episode.moves) and episode.succeeded
        layer = "" if is_over else grid.describe_layer(grid.locate(episode.state_after(step))[2])
        words.insert(0, first_that_fits(width, Text(layer, look.style("muted"))))
    below = [centred([line], width)[0] for line in words]
    return [*scene(episode, step, look, width, height - len(below)), *below]


def scene(episode: Episode, step: int, look: Look, width: int, height: int) -> list[Text]:
    grid, here = episode.world.grid, episode.state_after(step)
    if grid is None or not (grid.is_a_place or (grid.n_layers != 2 and grid.height <= 8 * height)):
        return centred(_path(episode, step, look, width - 2, height), width, height)
    trail = {grid.locate(move.state)[:2] for move in episode.moves[:step]}
    carried = (
        s.symbol for s in (grid.sights[grid.locate(here)[2]] if grid.sights else ()) if not s.place
    )
    face = "@" + "".join(carried)

    def paint(state: int, bare: Cell) -> Cell:
        if state == here:
            return tiles.with_agent(bare, look, face)
        if grid.shows(state) and grid.locate(state)[:2] in trail and not grid.landmark(state):
            return bare.plus(Writing("•", bare.size.middle, _trail_style(grid, state, look)))
        return bare

    marks: dict[Place, Role] = dict.fromkeys(trail, "special")
    return _draw(grid, look, (width, height), here, paint, marks)


def board(
    grid: Grid, look: Look, width: int, height: int, focus: int, *, cursor: bool = False
) -> list[Text]:
    """The world with no one on it."""

    def paint(state: int, bare: Cell) -> Cell:
        return tiles.framed(bare, "[]", look) if cursor and state == focus else bare

    return _draw(grid, look, (width, height), focus, paint, {})


def routes(
    grid: Grid, own: Mapping[Place, str], rival: Mapping[Place, str], focus: int, look: Look,
    width: int, height: int,
) -> list[Text]:  # fmt: skip
    """Two runs' ways across one world, each given as an arrow for each place on it."""

    def paint(state: int, bare: Cell) -> Cell:
        place, size = grid.locate(state)[:2], bare.size
        pad = " " * (size.width >= 8)
        ways: tuple[tuple[Mapping[Place, str], Role], ...] = ((own, "rival"), (rival, "agent"))
        half = size.width // 2
        for (way, role), column in zip(ways, (half - 1 - 2 * len(pad), half), strict=True):
            if place in way and grid.shows(state):
                bare = bare.plus(
                    Writing(pad + way[place] + pad, size.middle, look.style(role), column)
                )
        return bare

    marks: dict[Place, Role] = dict.fromkeys(rival, "agent") | dict.fromkeys(own, "rival")  # type: ignore[assignment]
    return _draw(grid, look, (width, height), focus, paint, marks)


def _draw(
    grid: Grid,
    look: Look,
    room: tuple[int, int],
    focus: int,
    paint: Callable[[int, Cell], Cell],
    marks: Mapping[Place, Role],
) -> list[Text]:
    """All of the world; if its cells do not fit, an overview with the focus in close-up."""
    width, height = room
    if height < 1 or width < 2:
        return []

    def cells(size: Size, width: int) -> list[Text]:
        bare = _bare_cells(grid, size, look)
        return lay_out(grid, size, (width, height), focus, lambda at: paint(at, bare(at)), look)

    if size := fit(grid, width, height):
        return centred(cells(size, width), width, height)
    whole = _overview(grid, look, room, focus, marks)
    taken = whole[0].cell_len + 2
    if width - taken >= 5 * _CLOSE_UP.width:
        whole = beside(centred(whole, 0, height), taken, cells(_CLOSE_UP, width - taken))
    return centred(whole, width, height)


def _overview(
    grid: Grid, look: Look, room: tuple[int, int], focus: int, marks: Mapping[Place, Role]
) -> list[Text]:
    row, column, layer = grid.locate(focus)
    inks = tiles.inks_of(grid, look)
    roles: dict[Role, str] = {"special": "•", "rival": "o", "agent": "@"}
    ink_of = {role: len(inks) + at for at, role in enumerate(roles)}
    inks += [(look.style(role), mark) for role, mark in roles.items()]
    always = tiles.goals_on(grid, layer) | {place: ink_of[role] for place, role in marks.items()}
    always.pop((row, column), None)
    always[row, column] = ink_of["agent"]  # Last, so that nothing covers it.
    return overview(inks, grid.kinds[layer], shrinkage(grid, *room), always, look)


@lru_cache(maxsize=8)
def _bare_cells(grid: Grid, size: Size, look: Look) -> Callable[[int], Cell]:
    return cache(lambda state: tiles.tile_cell(grid, state, size, look))


def _trail_style(grid: Grid, state: int, look: Look) -> Style | None:
    is_dark = tiles.as_drawn(grid.tile(state), grid).material == "road"
    return _TRAIL if look.depth != "none" and not is_dark else None


def caption(episode: Episode, step: int, look: Look) -> list[Text]:
    """What happened, at length: four lines."""
    if step == 0:
        return [Text("at the start"), Text(), Text(), Text()]
    move, muted = episode.moves[step - 1], look.style("muted")
    chosen, result = episode.world.actions[move.action], result_of(episode.world, move)
    total = sum(move.reward for move in episode.moves[:step])
    return [
        Text(f"chose {chosen.label}"),
        Text(result.words, look.style("bad") if result.is_mishap else ""),
        Text.assemble(("reward ", muted), number(move.reward), ("  sum ", muted), number(total)),
        _ending(episode, look) if step == len(episode.moves) and episode.ended else Text(),
    ]


def _ending(episode: Episode, look: Look) -> Text:
    good = episode.succeeded or (not episode.world.has_goal and episode.total_reward >= 0)
    return Text(printable(episode.ending()), look.style("success" if good else "bad"))


def _summary(episode: Episode, step: int, look: Look, width: int) -> Text:
    """The same in one line."""
    if step == 0:
        return Text("at the start", look.style("muted"))
    if step == len(episode.moves) and episode.ended:
        ending = _ending(episode, look)
        return first_that_fits(width, ending + f", return {number(episode.total_reward)}", ending)
    move = episode.moves[step - 1]
    chosen, result = episode.world.actions[move.action], result_of(episode.world, move)
    outcome = Text(printable(result.words), look.style("bad") if result.is_mishap else "")
    paid = Text(f"  {move.reward:+.4g}" if move.reward else "", look.style("muted"))
    is_a_chart = episode.world.grid and not episode.world.grid.is_a_place
    if result.words == f"moved {chosen.label}":
        return first_that_fits(width, outcome + paid, outcome)
    return first_that_fits(
        width,
        Text.assemble(f"chose {chosen.label}, ", outcome, paid),
        Text.assemble(f"chose {chosen.arrow}, ", outcome),
        Text(f"chose {chosen.label}") if is_a_chart or not chosen.offset else outcome,
    )


def _path(episode: Episode, step: int, look: Look, width: int, height: int) -> list[Text]:
    """For a world that is no place to walk in: the latest states, and what was done in each."""
    lines, world = [], episode.world
    for at in range(
        max(0, step - height + 1), min(step + 1, len(episode.moves) + (not episode.ended))
    ):
        state = Text(printable(world.describe_state(episode.state_after(at))))
        if at < step:
            action = printable(world.actions[episode.moves[at].action].name)
            state = Text.assemble((action, "bold"), (f" at {state.plain}", look.style("muted")))
        lines.append(Text.assemble((f"{at + 1}", look.style("accent")), "  ", state))
    while len(shown := wrapped(lines, width)) > height and len(lines) > 1:
        lines.pop(0)
    if len(shown) > height > 0:
        shown[height - 1 :] = [first_that_fits(width, shown[height - 1] + "…")]
    return [line + " " * (min(width, 48) - line.cell_len) for line in shown[:height]]


def _timeline(episode: Episode, step: int, look: Look, width: int) -> Text:
    length = len(episode.moves)
    if not episode.ended:
        return Text(f"step {step:,}", look.style("muted"))
    room = max(1, min(width, 40) - len(f" {length} / {length}") - 1)
    done = round(room * step / max(length, 1))
    return Text.assemble(
        ("━" * done + "●", look.style("accent")),
        (f"{'─' * (room - done)} {step:>{len(str(length))}} / {length}", look.style("muted")),
    )
