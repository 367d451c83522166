import numpy as np
import pytest
from PIL import Image, ImageSequence

from tui_lake.render.pictures import camera

STUCK = "--preset primer --ties first --episodes 1"
"""It walks into the left wall until the step limit."""


@pytest.mark.parametrize(("steps", "limit", "frames"), [(600, 1000, 601), (30, 20, 20)])
def test_each_step_has_a_frame_even_if_nothing_moves(lake, monkeypatch, steps, limit, frames):
    monkeypatch.setattr(camera, "MAX_GIF_FRAMES", limit)
    lake(f"train {STUCK} --max-steps {steps} --out r.npz")
    outcome = lake("replay r.npz --gif r.gif --fps 5")
    assert f"({frames} frames)" in outcome.out
    assert ("the GIF holds the first" in outcome.err) == (steps >= limit)
    with Image.open("r.gif") as gif:
        seen = [
            (frame.info["duration"], np.asarray(frame.convert("L"))[256:].tobytes())
            for frame in ImageSequence.Iterator(gif)
        ]
    assert [duration for duration, _ in seen] == [200] * frames
    assert len({caption for _, caption in seen}) == frames
