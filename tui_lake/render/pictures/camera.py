"""An environment's own pictures of an episode, for the window and for GIFs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.text import Text

from tui_lake.errors import LakeError
from tui_lake.storage.atomic import writing
from tui_lake.text import count, printable
from tui_lake.worlds.environment import NumberedEnv, Recipe
from tui_lake.worlds.episodes import Episode
from tui_lake.worlds.gym_world import imported
from tui_lake.worlds.world import World

MAX_GIF_FRAMES = 1000
_MAX_GIF_SIZE = (800, 800)
_CAPTION_HEIGHT = 22


class Shot(NamedTuple):
    """A moment of an episode, in terms that another process can stage."""

    state: int
    actions: list[int]
    """Those taken so far."""
    seed: int | None

    @classmethod
    def of(cls, episode: Episode, step: int) -> "Shot":
        first = max(0, step - 1) if episode.world.recipe.can_pose else 0
        actions = [move.action for move in episode.moves[first:step]]
        return cls(episode.state_after(step), actions, episode.seed)


def require_pygame(purpose: str) -> None:
    if find_spec("pygame") is None:
        raise LakeError(f"{purpose} needs pygame: install tui-lake's window extra (pygame-ce).")


class Camera:
    def __init__(self, recipe: Recipe, render_mode: str = "rgb_array") -> None:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        self.recipe = recipe
        if not recipe.maker and (module := recipe.name.rpartition(":")[0]):
            imported(module)  # The window's process does not look in the current folder by itself.
        self._env = NumberedEnv(recipe, render_mode)

    def take(self, shot: Shot) -> NDArray[np.uint8]:
        picture = np.asarray(self.render(shot))
        if picture.ndim != 3:
            raise LakeError(f"{self.recipe.name} draws no pictures.")
        return picture.astype(np.uint8)

    def render(self, shot: Shot) -> object:
        with self._env.blamed():
            self._env.reset(shot.seed)
            inner: Any = self._env.env.unwrapped
            if not self.recipe.can_pose:  # The only way to any state is the way it was reached.
                for action in shot.actions:
                    self._env.step(action)
            else:
                inner.s, inner.lastaction = shot.state, shot.actions[-1] if shot.actions else None
            modes = self._env.env.metadata.get("render_modes", ())
            return self._env.env.render() if self._env.env.render_mode in modes else None


def ansi_frame(episode: Episode, step: int) -> list[Text]:
    """What the environment itself prints for that moment, with no escape codes but its colours."""
    recipe = episode.world.recipe
    if not recipe.can_pose and episode.seed is None:
        raise LakeError("This episode has no seed, so its environment cannot draw it again.")
    frame = _text_camera(episode.world).render(Shot.of(episode, step))
    if not isinstance(frame, str):
        raise LakeError(f"{recipe.name} has no ansi frames.")
    lines = [Text.from_ansi(line) for line in frame.rstrip("\n").split("\n")]
    return [each if each.plain.isprintable() else Text(printable(each.plain)) for each in lines]


@lru_cache(maxsize=1)
def _text_camera(world: World) -> Camera:
    return Camera(world.recipe, "ansi")


@contextmanager
def _no_display() -> Iterator[None]:
    """Keep SDL from looking for a display, and from complaining when it finds none."""
    already_chosen = "SDL_VIDEODRIVER" in os.environ
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    try:
        yield
    finally:
        if not already_chosen:
            del os.environ["SDL_VIDEODRIVER"]


@_no_display()
def write_gif(episode: Episode, path: Path, fps: float) -> int:
    """Returns the number of frames: the start and each step, up to `MAX_GIF_FRAMES`."""
    from PIL import Image, ImageDraw, ImageOps

    if not episode.world.recipe.maker:  # Our own worlds draw without it.
        require_pygame("A GIF")
    camera, n_frames = Camera(episode.world.recipe), min(len(episode.moves) + 1, MAX_GIF_FRAMES)

    def frames() -> Iterator[Image.Image]:
        for step in range(n_frames):
            picture = Image.fromarray(camera.take(Shot.of(episode, step)))
            picture.thumbnail(_MAX_GIF_SIZE)
            # Without the count, a step that changes nothing would be merged with the one before.
            picture = ImageOps.expand(picture.convert("RGB"), (0, 0, 0, _CAPTION_HEIGHT))
            caption = f"{step:,} of {count(len(episode.moves), 'step')}"
            ImageDraw.Draw(picture).text(
                (4, picture.height - _CAPTION_HEIGHT + 3), caption, font_size=14
            )
            yield picture.quantize(method=Image.Quantize.FASTOCTREE)

    first, rest = next(stream := frames()), stream
    with writing(path) as file:
        first.save(
            file, "GIF", save_all=True, append_images=rest, duration=max(20, 1000 / fps), loop=0
        )
    return n_frames
