"""Colours and characters that suit the terminal at hand."""

import os
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Literal

from rich.cells import cell_len
from rich.color import Color, blend_rgb
from rich.console import Console
from rich.style import Style

Depth = Literal["many", "sixteen", "none"]
Role = Literal[
    "accent", "good", "bad", "muted", "faint", "success", "agent", "rival", "cursor",
    "ice", "thin ice", "grass", "road", "water", "rock", "wall", "goal", "special", "unvisited",
]  # fmt: skip

LEVELS = 16
# Evenly brighter to any eye, and with no blue or gold in it: those are water, ice and the goal.
_SCALE = ("2e1a3a", "2f3a44", "245c4d", "1f7f52", "35a352", "74c653", "b4e868")
_SIXTEEN_SCALE = (
    "white on black",
    "bright_white on bright_black",
    "black on green",
    "black on bright_green",
)
# Good and bad are blue and orange, which colour-blind users can tell apart.
_ROLES: dict[Role, tuple[str, str, str, str]] = {
    # dark theme, light theme, sixteen colours, none
    "accent": ("#7dd3fc", "#0369a1", "bold", "bold"),
    "good": ("bold #7dd3fc", "bold #0369a1", "bold", "bold"),
    "success": ("bold #9be564", "bold #1a6b2f", "bold", "bold"),
    "bad": ("#fdba74", "#a83800", "bold", "bold"),
    "muted": ("#9aa5b1", "#56606b", "none", "none"),
    "faint": ("#52708a", "#7d9bb3", "none", "none"),
    "agent": ("bold #1a0d00 on #ff8a2a",) * 2 + ("bold bright_white on red", "bold reverse"),
    "cursor": ("bold #000000 on #ffffff",) * 2 + ("bold black on bright_white", "bold reverse"),
    "rival": ("bold #ffffff on #1668b3",) * 2 + ("bold bright_white on blue", "bold"),
    "ice": ("#16405f on #cfe7f7", "#16405f on #f2faff", "black on bright_white", "none"),
    "thin ice": ("#16405f on #b7d8ee", "#16405f on #cde7f8", "black on white", "none"),
    "grass": ("#14301a on #a9cf9a", "#14301a on #bfe0b0", "black on white", "none"),
    "road": ("#e8e8e8 on #3d434c", "#1c1c1c on #c3c8cf", "bright_white on bright_black", "none"),
    "water": ("#8fc1ff on #0d3b8c", "#b5d6ff on #1549a3", "bright_cyan on blue", "bold"),
    "rock": ("#ffc4b0 on #6e2318", "#ffd9cc on #8a2f20", "bright_white on magenta", "bold"),
    "wall": ("#8b929c on #5d636d", "#8b929c on #565c66", "white on bright_black", "none"),
    "goal": ("bold #3a2a00 on #ffc933",) * 2 + ("bold black on bright_yellow", "bold"),
    "special": ("bold #2a0f45 on #d9b3ff",) * 2 + ("black on bright_magenta", "bold"),
    "unvisited": ("#8ea6bb on #223447", "#4a657d on #cfe0ee", "none", "none"),
}
_ACTIONS = (
    ("#ffffff on #20669e", "bright_white on blue"),
    ("#1a0d00 on #f0a95c", "black on yellow"),
    ("#ffffff on #1f7f52", "black on green"),
    ("#1a0d00 on #e3a6c9", "bright_white on magenta"),
)
ACTION_COLOURS = len(_ACTIONS)
_SERIES = ("2b93d6", "d98a00", "009e73", "cc79a7", "d55e00", "56b4e9", "999933", "888888")


@dataclass(frozen=True)
class Look:
    dark: bool = True
    depth: Depth = "many"

    def style(self, role: Role) -> Style:
        column = {"many": 0 if self.dark else 1, "sixteen": 2, "none": 3}[self.depth]
        return Style.parse(_ROLES[role][column])

    def shade(self, share: float) -> Style:
        """A background for a value from 0 to 1, with text that stays readable on it."""
        return _shade(self.depth, level(share))

    def action(self, index: int) -> Style:
        """A background for one of a few actions."""
        return (
            Style() if self.depth == "none" else Style.parse(_ACTIONS[index][self.depth != "many"])
        )

    def painted(self, colour: str) -> Style:
        """A background in a bright colour of the world's own."""
        return (
            Style(bold=True) if self.depth == "none" else Style.parse(f"bold #000000 on {colour}")
        )

    def series(self, index: int) -> str:
        return "" if self.depth == "none" else series_colour(index)


@cache
def quieter(style: Style, share: float = 0.3) -> Style:
    """The same, with its text drawn part of the way towards its background."""
    if not (style.color and style.color.triplet and style.bgcolor and style.bgcolor.triplet):
        return style + Style(bold=False)
    ink = Color.from_triplet(blend_rgb(style.color.triplet, style.bgcolor.triplet, share))
    return Style(color=ink, bgcolor=style.bgcolor)


def level(share: float, levels: int = LEVELS) -> int:
    return min(max(int(share * levels), 0), levels - 1)


@cache
def _shade(depth: Depth, step: int) -> Style:
    if depth == "none":
        return Style()
    if depth == "sixteen":
        return Style.parse(_SIXTEEN_SCALE[step * len(_SIXTEEN_SCALE) // LEVELS])
    position = step / (LEVELS - 1) * (len(_SCALE) - 1)
    below = min(int(position), len(_SCALE) - 2)
    ends = zip(bytes.fromhex(_SCALE[below]), bytes.fromhex(_SCALE[below + 1]), strict=True)
    colour = bytes(round(low + (high - low) * (position - below)) for low, high in ends)
    return Style.parse(f"{'#ffffff' if step < 9 else '#000000'} on #{colour.hex()}")


def series_colour(index: int) -> str:
    """After Okabe and Ito's palette for colour-blind readers, toned for dark and light grounds."""
    return f"#{_SERIES[index % len(_SERIES)]}"


def depth_of(console: Console) -> Depth:
    if console.no_color or console.color_system is None:
        return "none"
    return "many" if console.color_system in ("truecolor", "256") else "sixteen"


def wants_ascii() -> bool:
    encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"
    return bool(os.environ.get("TUI_LAKE_ASCII")) or not encoding.lower().startswith("utf")


def _braille(dots: str) -> str:
    """By their numbers: 7 and 8 are the lowest row, 3 and 6 the next. Sparklines keep a shape."""
    if not set(dots) - set("3678"):
        return " " if not dots else "." if set(dots) & set("36") else "_"
    return "#" if len(dots) > 6 else ":" if len(dots) > 4 else "*"


class _Ascii(dict[int, str]):
    """For `str.translate`: ASCII of the same width for any character, so columns stay in line."""

    def __missing__(self, code: int) -> str:
        char, name = chr(code), unicodedata.name(chr(code), "")
        if char.isascii():
            return char
        if "BRAILLE" in name:
            return _braille(name.partition("-")[2])
        if "BOX DRAWINGS" in name:
            return "+"
        plain = unicodedata.normalize("NFKD", char)[0]
        return (plain if plain.isascii() else "#" if "BLOCK" in name else "?") * cell_len(char)


_LOOKALIKES = (
    "←<", "→>", "↑^", "↓v", "↔-", "↕|", "─-", "━=", "╌-", "│|", "┃|", "╎:", "·.", "•o", "●O", "×x",
    "−-", "–-", "…~", "▸>", "░.", "▒:", "▓%", "▁_", "▂.", "▃-", "▄:", "▅=", "▆+", "▇*", "█#", "▔-",
    "▏|", "▕|", "αa", "γg", "εe", "λl", "δd", "′'", "≈~", "±~", "⏎<", "⌫<",
    "◄<", "►>", "▲^", "▼v", "☺p", "⚑!", "⇡^", "⇣v", "╱/", "▚#", "┬+", "✓+", "✗x", "▾v",
    "ΣS", *map(str.__add__, "₀₁₂₃₄₅₆₇₈₉", "0123456789"),
)  # fmt: skip
TO_ASCII = _Ascii({ord(pair[0]): pair[1] for pair in _LOOKALIKES})
