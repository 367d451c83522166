"""The real window, on a virtual screen."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from tests.terminal import wait_until
from tests.tui.driving import running
from tui_lake import Config, train
from tui_lake.errors import LakeError
from tui_lake.render.pictures import camera
from tui_lake.render.pictures.camera import Camera, Shot
from tui_lake.render.pictures.window import Window
from tui_lake.worlds.episodes import play_one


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
            shooter = Camera(pane.showing.episode.world.recipe)
            wanted = shooter.take(Shot.of(pane.showing.episode, step))
        seen = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB"))
        return np.array_equal(seen[: len(wanted), : wanted.shape[1]], wanted)

    async with running(Config(env=env, slippery=False)) as app:
        pane = app.main.replay
        await app.type("v 4 0 w")
        wait_until(lambda: shows(0), 20)
        await app.type("] ]")
        wait_until(lambda: shows(2), 20)
        assert not shows(0)
        pane.window._process.terminate()  # SDL turns this into the close button's event.
        wait_until(lambda: not pane.window.is_open, 20)
        await app.type("]")
        assert " 3 / " in app.text


def test_the_window_repaints_when_it_is_uncovered(display, classic, monkeypatch):
    def corner():
        return np.asarray(ImageGrab.grab((0, 0, 256, 256), xdisplay=os.environ["DISPLAY"]))

    monkeypatch.setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")
    with closing(Window(play_one(classic.world, classic.policy, 0))):
        wait_until(lambda: corner().min(axis=2).mean() > 100, 20)
        uncovered = corner()
        cover = "import pygame; pygame.display.set_mode((300, 300)); pygame.display.flip(); input()"
        with subprocess.Popen([sys.executable, "-c", cover], stdin=subprocess.PIPE) as other:
            wait_until(lambda: not corner().any(), 20)
            other.kill()
        wait_until(lambda: np.array_equal(corner(), uncovered), 5)


def test_the_handshake_works_where_text_is_written_as_on_windows(display, classic, monkeypatch):
    windows = "import sys; sys.stdout.reconfigure(newline='\\r\\n', encoding='cp1252')"
    Path("sitecustomize.py").write_text(windows)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    with closing(Window(play_one(classic.world, classic.policy, 0))) as window:
        assert window.is_open


def test_an_episode_that_cannot_be_staged_is_refused_at_once():
    run = train(Config(env="Blackjack-v1", episodes=1))
    with pytest.raises(LakeError, match="no seed"):
        Window(replace(play_one(run.world, run.policy, 0), seed=None))


def test_a_missing_pygame_is_named(monkeypatch):
    monkeypatch.setattr(camera, "find_spec", lambda _: None)
    with pytest.raises(LakeError, match="window extra"):
        camera.require_pygame("The window")
