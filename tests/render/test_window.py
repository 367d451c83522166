"""The real window, on a virtual screen."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import ImageGrab

from tests.terminal import wait_until
from tests.tui.driving import running
from tui_lake import Config
from tui_lake.errors import LakeError
from tui_lake.render import camera
from tui_lake.render.camera import Camera, Shot


@pytest.fixture
def display(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        monkeypatch.setenv("SDL_VIDEO_WINDOW_POS", "0,0")
        yield
        server.terminate()


@pytest.mark.parametrize("env", ["FrozenLake-v1", "Taxi-v4"])
async def test_the_window_follows_the_replay_and_closing_it_harms_nothing(
    display, env, monkeypatch
):
    def shows(step):
        with monkeypatch.context() as patch:
            patch.setenv("SDL_VIDEODRIVER", "dummy")
            shooter = Camera(pane.episode.world.recipe)
            wanted = shooter.take(Shot.of(pane.episode, step))
        seen = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB"))
        return np.array_equal(seen[: len(wanted), : wanted.shape[1]], wanted)

    async with running(Config(env=env, slippery=False)) as app:
        pane = app.main.replay
        await app.type("v w 4")
        wait_until(lambda: shows(0), 20)
        await app.type("] ]")
        wait_until(lambda: shows(2), 20)
        assert not shows(0)
        pane.window._process.terminate()  # SDL turns this into the close button's event.
        wait_until(lambda: not pane.window.is_open, 20)
        await app.type("]")
        assert "3/" in app.text


def test_a_missing_pygame_is_named(monkeypatch):
    monkeypatch.setattr(camera, "find_spec", lambda _: None)
    with pytest.raises(LakeError, match="window extra"):
        camera.require_pygame("The window")
