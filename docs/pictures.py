"""The app's screen as an image, drawn with the fonts that come with Matplotlib."""

from collections import Counter
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.style import Style

WIDTH, HEIGHT = 8, 17
FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
BRAILLE = 0x2800
BRAILLE_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def lines_of(app):
    return app.screen._compositor.render_strips()


def picture(lines):
    image = Image.new("RGB", (lines[0].cell_length * WIDTH, len(lines) * HEIGHT))
    for row, line in enumerate(lines):
        cells = [(char, part.style or Style()) for part in line for char in part.text]
        for column, (char, style) in enumerate(cells):
            ink, ground = (
                tuple(colour.get_truecolor()) if colour else usual
                for colour, usual in ((style.color, (224,) * 3), (style.bgcolor, (18,) * 3))
            )
            if style.reverse:
                ink, ground = ground, ink
            image.paste(glyph(char, ink, ground, bool(style.bold)), (column * WIDTH, row * HEIGHT))
    return image


@cache
def glyph(char, ink, ground, bold):
    image = Image.new("RGB", (WIDTH, HEIGHT), ground)
    pen, dots = ImageDraw.Draw(image), ord(char) - BRAILLE
    if char == "▀":
        pen.rectangle((0, 0, WIDTH, HEIGHT // 2), ink)
    elif dots in range(256):  # The font has no Braille.
        for down, pair in enumerate(BRAILLE_BITS):
            for across, bit in enumerate(pair):
                if dots & bit:
                    pen.rectangle((4 * across + 1, 4 * down + 1, 4 * across + 2, 4 * down + 2), ink)
    else:
        is_a_line = ord(char) in range(
            0x2500, 0x25A0
        )  # Larger, so that they meet their neighbours.
        pen.text((WIDTH / 2, 13), char, ink, font(bold and not is_a_line, 13 + 2 * is_a_line), "ms")
    return image


@cache
def font(bold, size):
    return ImageFont.truetype(FONTS / f"DejaVuSansMono{'-Bold' * bold}.ttf", size)


def save_animation(path, frames):
    """Each frame is a screen's lines and the seconds for which it shows."""
    images = [picture(lines) for lines, _ in frames]
    areas = Counter()
    for image in images:
        areas.update({colour: area for area, colour in image.getcolors(2**24)})
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour, _ in areas.most_common(255) for part in colour])
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations = [round(1000 * seconds) for _, seconds in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
