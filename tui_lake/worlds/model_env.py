"""A model as a Gymnasium environment."""

from functools import cached_property
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from tui_lake.worlds.grid import Grid
from tui_lake.worlds.model import Floats, Model, Outcome

_COLOURS = {
    "floor": (204, 226, 240),
    "wall": (84, 90, 100),
    "danger": (14, 42, 86),
    "goal": (250, 214, 96),
    "special": (190, 160, 220),
    "void": (255, 255, 255),
}
_AGENT = (240, 110, 30)
_PICTURE_SIZE = 512


class ModelEnv(gymnasium.Env[int, int]):
    """Like Gymnasium's toy worlds, it has `P` and `initial_state_distrib`, and its state is `s`."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # type: ignore[misc]

    def __init__(self, model: Model, grid: Grid | None, render_mode: str | None = None) -> None:
        self.model, self.grid, self.render_mode = model, grid, render_mode
        self.observation_space = Discrete(len(model.start))  # type: ignore[assignment]
        self.action_space = Discrete(model.reward.shape[1])  # type: ignore[assignment]
        self.initial_state_distrib, self.s = model.start, 0
        self._starts, self._outcomes = model.start.cumsum(), model.probability.cumsum(axis=2)
        if grid is None:
            self.metadata = self.metadata | {"render_modes": ["ansi"]}  # type: ignore[misc]

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        model = self.model
        columns = (model.probability, model.next_state, model.reward, model.terminated)
        return {
            state: {
                action: [each for each in zip(*outcomes, strict=True) if each[0]]
                for action, outcomes in enumerate(zip(*rows, strict=True))
            }
            for state, rows in enumerate(zip(*(each.tolist() for each in columns), strict=True))
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = self._draw(self._starts)
        return self.s, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        model, at = self.model, (self.s, action, self._draw(self._outcomes[self.s, action]))
        self.s = int(model.next_state[at])
        return self.s, float(model.reward[at]), bool(model.terminated[at]), False, {}

    def render(self) -> Any:
        if self.render_mode == "ansi":
            return self._text()
        return self._picture(self.grid) if self.render_mode and self.grid else None

    def _draw(self, running_total: Floats) -> int:
        chance = self.np_random.random() * running_total[-1]
        return int(running_total.searchsorted(chance, side="right"))

    def _text(self) -> str:
        if (grid := self.grid) is None:
            return f"state {self.s}\n"
        rows = grid.states[grid.locate(self.s)[2]].tolist()
        marks = (("@" if at == self.s else grid.tile(at).symbol for at in row) for row in rows)
        return "".join("".join(row) + "\n" for row in marks)

    def _picture(self, grid: Grid) -> NDArray[np.uint8]:
        row, column, layer = grid.locate(self.s)
        side = min(max(_PICTURE_SIZE // max(grid.height, grid.width), 1), 64)
        colours = np.array([_COLOURS[tile.look] for tile in grid.palette], np.uint8)
        picture: NDArray[np.uint8] = colours[grid.kinds[layer]].repeat(side, 0).repeat(side, 1)
        if side > 5:
            picture[::side] = picture[:, ::side] = 255
        top, left, margin = row * side, column * side, side // 4
        picture[top + margin : top + side - margin, left + margin : left + side - margin] = _AGENT
        return picture
