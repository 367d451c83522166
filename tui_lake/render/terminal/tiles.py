"""What the world itself looks like: ice, water, walls, wind, and whoever stands there."""

import numpy as np
from rich.style import Style

from tui_lake.render.terminal.cells import Cell, Size, Writing, cell
from tui_lake.render.terminal.look import Look, Role, quieter
from tui_lake.worlds.grid import Grid, Tile

_BOLD = Style(bold=True)
_GLINT = Style(color="#ffffff")
_SIGHT = Style(color="#000000", bgcolor="#ffffff", bold=True)
_FENCE = Style(color="#3b2410", bgcolor="#d9a066", bold=True)
_TEXTURES: dict[Role, str] = {"water": "≈", "rock": "▼"}


def role_of(tile: Tile) -> Role:
    usual: dict[str, Role] = {
        "danger": "rock",
        "wall": "wall",
        "goal": "goal",
        "special": "special",
    }
    return tile.material or usual.get(tile.look, "ice")


def as_drawn(tile: Tile, grid: Grid) -> Tile:
    """A chart of states is not made of ice."""
    return tile._replace(material="road") if tile.is_stood_on and not grid.is_a_place else tile


def ground_of(tile: Tile, look: Look) -> Style:
    if tile.look == "void":
        return Style()
    return look.painted(tile.colour) if tile.colour else look.style(role_of(tile))


def inks_of(grid: Grid, look: Look) -> list[tuple[Style, str]]:
    """For an overview: each kind of tile's ground, and a character for where there is no colour."""
    return [
        (
            ground_of(as_drawn(tile, grid), look),
            "·" if tile.is_stood_on else _TEXTURES.get(role_of(tile), tile.symbol),
        )
        for tile in grid.palette
    ]


def goals_on(grid: Grid, layer: int) -> dict[tuple[int, int], int]:
    """Their places and kinds, for an overview that must not skip them."""
    places = np.argwhere(grid.where(["goal"])[layer])[:64].tolist()
    return {(row, column): int(grid.kinds[layer, row, column]) for row, column in places}


def tile_cell(grid: Grid, state: int, size: Size, look: Look) -> Cell:
    """A tile with no one on it."""
    tile, (row, column, _) = as_drawn(grid.tile(state), grid), grid.locate(state)
    role, ground = role_of(tile), ground_of(tile, look)
    if tile.look == "void":
        return cell(size, ground)
    if not tile.is_stood_on:
        return cell(size, ground, *_texture(role, size, ground), *_name(tile, role, size))
    if (row + column) % 2 and not tile.colour:  # Chequered, so that tiles can be counted.
        ground = look.style("thin ice") if role == "ice" else _darker(ground)
    name = tile.label if 0 < len(tile.label) <= size.width else grid.landmark(state)
    marks = [Writing(name or "·" * (ground.bgcolor is None), size.middle, _BOLD if name else None)]
    if role == "ice" and size.height >= 3 and look.depth == "many" and (row + column) % 2:
        marks.append(Writing("╱╱", 0, _GLINT, -2))
    return cell(size, ground, *marks, *scenery(grid, state, size, ground))


def scenery(grid: Grid, state: int, size: Size, ground: Style) -> list[Writing]:
    """What a place has beside its tile: wind, a fence, and the sights of its layer."""
    row, column, layer = grid.locate(state)
    marks = []
    if grid.wind and (wind := grid.wind[column]) and size.width >= 3:
        gusts = ("⇡" if wind > 0 else "⇣") * min(abs(wind), max(1, (size.width - 1) // 2), 3)
        marks.append(Writing(gusts, size.height - 1, quieter(ground), -1))
    for sight in grid.sights[layer] if grid.sights else ():
        if sight.place == (row, column):
            marks.append(
                Writing(
                    sight.symbol.center(1 + 2 * (size.width > 8)),
                    0,
                    _SIGHT if ground.bgcolor else _BOLD,
                    -1 - (size.width > 4),
                )
            )
    if (row, column) in grid.fences:
        style = _FENCE if ground.bgcolor and size.width >= 5 else _BOLD
        marks += [Writing("┃", at, style, -1) for at in range(size.height)]
    return marks


def with_agent(under: Cell, look: Look, face: str = "@", role: Role = "agent") -> Cell:
    size, style = under.size, look.style(role)
    if size.height < 3:
        kept = [each for each in under.writings if each.text == "┃"]
        return cell(size, style, Writing(face, size.middle), *kept)
    body = f"{face:^{len(face) + (4 if size.width >= 9 else 2)}}"
    rim = Style(color=style.bgcolor) if style.bgcolor else None
    edges = [Writing(half * len(body), size.middle + by, rim) for half, by in (("▄", -1), ("▀", 1))]
    return under.plus(*edges, Writing(body, size.middle, style))


def framed(under: Cell, marks: str, look: Look) -> Cell:
    """A mark at each side, so that the cell stands out without colour too."""
    size = under.size
    if size.width < 4:
        roles: dict[str, Role] = {"[]": "cursor", "()": "agent"}
        return under.on(look.style(roles.get(marks, "special")))
    if size.height < 3 or marks != "[]":
        sides = zip(marks, (0, -1), strict=True)
        return under.plus(*(Writing(mark, size.middle, _BOLD, column) for mark, column in sides))
    corners = zip("┏┓┗┛", (0, 0, *[size.height - 1] * 2), (0, -1, 0, -1), strict=True)
    frame = (Writing(mark, row, _BOLD, column) for mark, row, column in corners)
    return cell(size, under.ground, *frame, *under.writings)  # Beneath a landmark in the corner.


def _texture(role: Role, size: Size, ground: Style) -> list[Writing]:
    mark = _TEXTURES.get(role)
    if role == "wall":
        return [
            Writing(("▒" if ground.bgcolor else "#") * size.width, row)
            for row in range(size.height)
        ]
    if mark is None or size.height < 2:
        return []
    rows = range(size.height % 2 == 1 and size.height > 4, size.height, 1 + (size.height > 4))
    ripple, gap = quieter(ground, 0.45), "   " if size.width > 7 else " "
    return [
        Writing(
            gap.join(mark * max(1, (size.width - 3) // (len(gap) + 1) + 1 - at % 2)), row, ripple
        )
        for at, row in enumerate(rows)
    ]


def _name(tile: Tile, role: Role, size: Size) -> list[Writing]:
    """Water needs none. Where a name does not fit, the tile's letter stands for it."""
    if role == "wall" or (role == "water" and size.height > 1):
        return []
    if role == "water":
        return [Writing("≈" * max(1, min(size.width - 2, 2)), 0)]
    name = tile.label if 0 < len(tile.label) <= size.width - (size.width > 4) else tile.symbol
    return [Writing(f" {name} " if size.width > len(name) + 2 else name, size.middle, _BOLD)]


def _darker(ground: Style) -> Style:
    if not (ground.bgcolor and ground.bgcolor.triplet):
        return ground
    return ground + Style(
        bgcolor="#{:02x}{:02x}{:02x}".format(*(int(0.9 * c) for c in ground.bgcolor.triplet))
    )
