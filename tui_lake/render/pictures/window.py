"""The pygame window. It has a process of its own, so closing it or crashing it harms nothing.

The parent writes a pickled recipe and shot for each picture; the child answers once, with an
empty line if it has a window and with the reason if not.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, cast

from tui_lake.errors import LakeError
from tui_lake.render.pictures.camera import Camera, Shot, require_pygame
from tui_lake.worlds.environment import Recipe
from tui_lake.worlds.episodes import Episode

Request = tuple[Recipe | None, Shot] | None
"""The recipe comes only when it changes, since it can hold a whole model."""

_NO_DISPLAY = "There is no display to open a window on (over SSH, try ssh -X)."


class Window:
    def __init__(self, episode: Episode, step: int = 0) -> None:
        """Blocks until the window is up. Raises LakeError, saying why, if it cannot be."""
        require_pygame("The window")
        if not _can_stage(episode):
            raise LakeError("The window cannot show this episode, as it has no seed to replay.")
        self._requests: SimpleQueue[Request] = SimpleQueue()
        self._recipe: Recipe | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        Thread(target=self._send, daemon=True).start()
        self.show(episode, step)
        with cast(IO[bytes], self._process.stdout) as answers:
            answer = answers.readline().decode()
        if not answer or answer.strip():
            self.close()
            raise LakeError(answer.strip() or "The window closed as it opened.")

    @property
    def is_open(self) -> bool:
        return self._process.poll() is None

    def show(self, episode: Episode, step: int) -> None:
        if _can_stage(episode):
            recipe, known = episode.world.recipe, self._recipe
            self._requests.put((None if recipe is known else recipe, Shot.of(episode, step)))
            self._recipe = recipe

    def close(self) -> None:
        self._requests.put(None)
        self._process.kill()
        self._process.wait()

    def _send(self) -> None:
        """In a thread, so that a stalled window never holds up its caller."""
        with suppress(OSError), cast(IO[bytes], self._process.stdin) as pipe:
            while request := self._requests.get():
                pickle.dump(request, pipe)
                pipe.flush()


def _can_stage(episode: Episode) -> bool:
    return episode.world.recipe.can_pose or episode.seed is not None


def _listen(requests: SimpleQueue[Request]) -> None:
    recipe = None
    with suppress(EOFError):
        while True:
            new, shot = pickle.load(sys.stdin.buffer)
            requests.put((recipe := new or recipe, shot))
    os._exit(0)  # The parent is gone.


def _serve() -> None:
    # As bytes, since text would get the platform's encoding and line ends.
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # pygame and environments print things.
    requests: SimpleQueue[Request] = SimpleQueue()
    Thread(target=_listen, args=(requests,), daemon=True).start()
    import pygame

    with suppress(pygame.error):
        pygame.display.init()
    if not pygame.display.get_init() or pygame.display.get_driver() in ("offscreen", "dummy"):
        answers.write(f"{_NO_DISPLAY}\n".encode())
        return

    camera = screen = picture = None
    while pygame.QUIT not in (events := {event.type for event in pygame.event.get()}):
        request = None
        with suppress(Empty):
            request = requests.get(timeout=0.1)
            while True:  # Skip to the latest.
                request = requests.get_nowait()
        if request and request[0]:
            try:
                camera = camera if camera and camera.recipe is request[0] else Camera(request[0])
                picture = pygame.surfarray.make_surface(camera.take(request[1]).swapaxes(0, 1))
            except LakeError as error:
                answers.write(f"{' '.join(str(error).split())}\n".encode())
                return
            if screen is None or screen.get_size() != picture.get_size():
                is_first, screen = screen is None, pygame.display.set_mode(picture.get_size())
                pygame.display.set_caption("tui-lake")
                if is_first:
                    answers.write(b"\n")
        # The display forgets whatever another window has covered.
        if screen and picture and (request or pygame.WINDOWEXPOSED in events):
            screen.blit(picture, (0, 0))
            pygame.display.flip()


if __name__ == "__main__":
    try:
        _serve()
    finally:
        os._exit(0)  # The listening thread holds stdin, which a normal exit would wait on.
