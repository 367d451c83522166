"""Text in and out: reading users' files, and wording numbers."""

from pathlib import Path

from tui_lake.errors import InputError


def read_start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a whole file, if it has at most `limit` bytes."""
    content = read_start(path, limit + 1)
    if len(content) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 2**20} MB.")
    return content


def decode(content: bytes, path: Path) -> str:
    """A stray byte, such as a Windows accent in a title, becomes U+FFFD."""
    if b"\0" in content:
        raise InputError(f"{path} is not UTF-8 text. If it is text, save it as UTF-8.")
    return content.decode("utf-8-sig", errors="replace")


def printable(text: object) -> str:
    """Spell out control characters, so that a file name cannot drive the terminal."""
    return "".join(
        char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in str(text)
    )


def one_line(text: str, room: int = 80) -> str:
    """Users' text as a title."""
    return clipped(printable(" ".join(text.split())), room)


def clipped(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: max(room - 1, 0)]}…"


def percent(share: float) -> str:
    """A probability that shows 0% or 100% only when it is that, to within rounding error."""
    if 1e-12 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1 - 1e-9:
        return ">99.9%"
    return f"{share:.1%}"


def number(value: float) -> str:
    """Four significant digits, without an exponent for everyday sizes."""
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"
