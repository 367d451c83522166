"""A lesson's file: settings, what to vary, and words. docs/lessons.md describes it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tui_lake.config import Config
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError
from tui_lake.storage.settings_file import as_written, read_toml, settings_from
from tui_lake.sweeps.asking import Vary, vary_from
from tui_lake.sweeps.ranking import check_measure
from tui_lake.text import one_line

BUILT_IN = Path(__file__).with_name("built_in")
_BLANK = re.compile(r"\{([^{}]*)\}")
_Words = Annotated[str, Field(max_length=2000)]


class _Page(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: _Words
    settings: dict[str, Any] = {}


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: _Words
    about: _Words = ""
    source: _Words = ""
    finding: _Words = ""
    figures: list[str] = Field(["policy"], min_length=1, max_length=4)
    measure: Literal["score", "reward", "length", "error", "time"] = "score"
    rank_by: str | None = None
    seeds: int = 1
    rank: int = 100
    settings: dict[str, Any] = {}
    vary: dict[str, Any] = {}
    pages: list[_Page] = Field([], max_length=100)


class Page(NamedTuple):
    text: str
    config: Config


class Lesson(NamedTuple):
    name: str
    title: str
    about: str
    source: str
    config: Config
    vary: Vary
    seeds: int
    measure: Literal["score", "reward", "length", "error", "time"]
    """What the app's charts show."""
    rank_by: str
    figures: list[str]
    finding: str
    pages: list[Page]
    rank: int

    @property
    def as_sweep(self) -> str:
        """As it is typed in the app."""
        varied = (f"{name}={','.join(map(as_text, each))}" for name, each in self.vary.items())
        return " ".join([*varied, f"seeds={self.seeds}"])


def built_in_lessons() -> list[Lesson]:
    return sorted(map(_read, BUILT_IN.glob("*.toml")), key=lambda lesson: lesson.rank)


def lesson_named(name: str) -> Lesson:
    """A built-in one, or a file's."""
    if name.lower().endswith(".toml"):
        return _read(Path(name).expanduser())
    names = {path.stem: path for path in BUILT_IN.glob("*.toml")}
    if path := names.get(name.lower().replace("_", "-")):
        return _read(path)
    raise InputError(
        f"There is no lesson {one_line(name)!r}. Choose from {', '.join(sorted(names))}, or give a "
        ".toml file."
    )


def filled(text: str, value_of: Callable[[str], str]) -> str:
    """With each {blank} filled in. Unlike `str.format`, this cannot reach into objects."""
    return _BLANK.sub(lambda blank: value_of(blank[1].strip()), " ".join(text.split()))


def _read(path: Path) -> Lesson:
    try:
        file = _File.model_validate(read_toml(path))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        reason = (
            "a lesson has no such entry" if fault["type"] == "extra_forbidden" else fault["msg"]
        )
        raise InputError(f"{path}: {where}: {reason}.") from None

    def config_of(values: dict[str, Any]) -> Config:
        return settings_from(as_written(values, path), path, None)

    check_measure(file.rank_by)
    config = config_of(file.settings)
    pages = [Page(page.text, config.merge(**config_of(page.settings))) for page in file.pages]
    return Lesson(
        path.stem,
        one_line(file.title),
        one_line(file.about, 200),
        one_line(file.source, 200),
        config,
        vary_from(file.vary, path, None),
        file.seeds,
        # With a fixed policy, the charts show the error in the score's place.
        "score" if file.measure == "error" and config.get("policy") else file.measure,
        file.rank_by or file.measure,
        file.figures,
        file.finding,
        pages or [Page(file.about or "Press {run.train} to train.", config)],
        file.rank,
    )
