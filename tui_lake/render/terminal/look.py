"""Colours and characters that suit the terminal at hand."""

import os
import sys
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Literal

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style

Depth = Literal["many", "sixteen", "none"]
Role = Literal["accent", "good", "bad", "muted", "ice", "hole", "goal", "agent"]

LEVELS = 16
# Viridis (van der Walt and Smith; CC0): evenly brighter to any eye, colour-blind ones included.
_VIRIDIS = (
    "440154",
    "472d7b",
    "3b528b",
    "2c728e",
    "21918c",
    "28ae80",
    "5ec962",
    "addc30",
    "fde725",
)
_SIXTEEN_RAMP = (
    "bright_white on blue",
    "black on cyan",
    "black on white",
    "black on bright_yellow",
)
# Good and bad are blue and orange, which colour-blind users can tell apart.
_ROLES: dict[Role, tuple[str, str, str, str]] = {
    # dark theme, light theme, sixteen colours, none
    "accent": ("#7dd3fc", "#0369a1", "bold", "bold"),
    "good": ("bold #7dd3fc", "bold #0369a1", "bold", "bold"),
    "bad": ("#fdba74", "#b43c00", "bold", "bold"),
    "muted": ("#9aa5b1", "#5b6570", "none", "none"),
    "ice": ("#c3d3e0 on #2b3a4a", "#33475b on #d5e5f2", "none", "none"),
    "hole": ("#b0b0b0 on #000000", "#d0d0d0 on #1c1c1c", "bright_white on black", "bold"),
    "goal": (
        "bold #000000 on #ffffff",
        "bold #ffffff on #0369a1",
        "bright_white on magenta",
        "bold",
    ),
    "agent": (
        "bold #000000 on #ff9f43",
        "bold #000000 on #ff9f43",
        "bright_white on red",
        "reverse",
    ),
}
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


def level(share: float, levels: int = LEVELS) -> int:
    return min(max(int(share * levels), 0), levels - 1)


@cache
def _shade(depth: Depth, step: int) -> Style:
    if depth == "none":
        return Style()
    if depth == "sixteen":
        return Style.parse(_SIXTEEN_RAMP[step * len(_SIXTEEN_RAMP) // LEVELS])
    position = step / (LEVELS - 1) * (len(_VIRIDIS) - 1)
    below = min(int(position), len(_VIRIDIS) - 2)
    ends = zip(bytes.fromhex(_VIRIDIS[below]), bytes.fromhex(_VIRIDIS[below + 1]), strict=True)
    colour = bytes(round(low + (high - low) * (position - below)) for low, high in ends)
    return Style.parse(f"{'#ffffff' if step < 7 else '#000000'} on #{colour.hex()}")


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


class _Ascii(dict[int, str]):
    """For `str.translate`: ASCII of the same width for any character, so columns stay in line."""

    def __missing__(self, code: int) -> str:
        char, name = chr(code), unicodedata.name(chr(code), "")
        if char.isascii():
            return char
        if "BRAILLE" in name:
            return " " if "BLANK" in name else "*"
        if "BOX DRAWINGS" in name:
            return "+"
        plain = unicodedata.normalize("NFKD", char)[0]
        return (plain if plain.isascii() else "#" if "BLOCK" in name else "?") * cell_len(char)


_LOOKALIKES = (
    "←<", "→>", "↑^", "↓v", "↔-", "↕|", "─-", "━=", "╌-", "│|", "┃|", "╎:", "·.", "•o", "●O", "×x",
    "−-", "–-", "…~", "▸>", "░.", "▒:", "▓%", "▁_", "▂.", "▃-", "▄:", "▅=", "▆+", "▇*", "█#", "▔-",
    "▏|", "▕|", "αa", "γg", "εe", "λl", "δd", "′'", "≈~", "±~", "⏎<", "⌫<",
)  # fmt: skip
TO_ASCII = _Ascii({ord(pair[0]): pair[1] for pair in _LOOKALIKES})
