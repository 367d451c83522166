"""A widget that shows lines of text, and sends the terminal only what has changed."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_lake.render.terminal.lines import wrapped

Draw = Callable[[int, int], Sequence[Text]]

SMALLEST = (44, 14)

_BYTES_A_SEGMENT = 42
_MEASURER = Console()


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(
        self,
        draw: Draw,
        id: str | None = None,
        smallest: tuple[int, int] = (1, 1),
        inputs: Callable[[], object] = object,
    ) -> None:
        """`draw` is never asked for less than the `smallest` size, not even during a resize.

        Nor is it asked again while `inputs` gives an equal answer, which by default it never does.
        """
        super().__init__(id=id)
        self._draw, self._smallest, self._inputs = draw, smallest, inputs
        self._drawn_from: object = None
        self._lines: Sequence[Text] = ()
        self._strips: list[Strip] = []

    @property
    def text(self) -> str:
        return "\n".join(strip.text.rstrip() for strip in self._strips)

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> int:
        """Returns about how many bytes that sends to the terminal."""
        width, height = self.size
        inputs = (width, height, self._inputs())
        if not width or not height or inputs == self._drawn_from:
            return 0
        before, self._drawn_from = self._strips, inputs
        fits = width >= self._smallest[0] and height >= self._smallest[1]
        lines = (self._draw if fits else too_small)(width, height)[:height]
        # Drawing hands back the very same line where nothing has changed.
        known = {id(line): strip for line, strip in zip(self._lines, before, strict=True)}
        self._lines, self._strips = (
            lines,
            [
                strip
                if (strip := known.get(id(line))) and strip.cell_length == width
                else _strip(line, width)
                for line in lines
            ],
        )
        blank = Strip.blank(width)
        pairs = enumerate(zip_longest(before, self._strips, fillvalue=blank))
        changed = {
            y: _through_last_change(old, new)
            for y, (old, new) in pairs
            if old is not new and old != new
        }
        if changed:
            self.refresh(*(Region(0, y, part.cell_length, 1) for y, part in changed.items()))
        return sum(
            _BYTES_A_SEGMENT * len(part) + len(part.text.encode()) for part in changed.values()
        )

    def render_line(self, y: int) -> Strip:
        strip = self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width)
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)


def too_small(width: int, height: int) -> list[Text]:
    note = "Please make the terminal at least {}x{}. Your run is safe.".format(*SMALLEST)
    return wrapped([Text(note)], width)


def _strip(line: Text, width: int) -> Strip:
    # `Text.render` leaves out the base style of a line that has no spans.
    segments = Segment.apply_style(
        line.render(_MEASURER), _MEASURER.get_style(line.style or "none")
    )
    return Strip(segments).simplify().adjust_cell_length(width)


def _through_last_change(old: Strip, new: Strip) -> Strip:
    """Textual sends a line from its left end, however little of that has changed."""
    before, after = list(old), list(new)
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    return Strip(after)


def hint_line(hints: Iterable[tuple[str, str]], key_style: Style, word_style: Style) -> Text:
    return Text("  ").join(
        Text.assemble((key, key_style), (f" {word}", word_style)) for key, word in hints
    )
