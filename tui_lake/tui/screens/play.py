"""Play it yourself."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.lines import beside, wrapped
from tui_lake.text import count, number, percent
from tui_lake.tui.screens.sheet import OFFSETS, Sheet

if TYPE_CHECKING:
    from tui_lake.tui.work.game import Game, Tally

_TEXT_WIDTH = 45


class PlayScreen(Sheet[None]):
    def __init__(self, tally: "Tally") -> None:
        super().__init__("Play it yourself")
        self.tally = tally
        arrows = {offset: key for key, offset in OFFSETS.items()}
        self._actions = {
            arrows[action.offset] if action.offset else str(at + 1): at
            for at, action in enumerate(self.tally.episode.world.actions[:9])
        }

    def draw(self, width: int, height: int) -> list[Text]:
        episode, look = self.tally.episode, self.shell.look
        step, left = len(episode.moves), max(width - _TEXT_WIDTH, width // 3)
        scene = render.replay.scene(episode, step, look, left - 2, height - 7)
        steps = Text(f"step {step} of {episode.world.max_steps}", look.style("muted"))
        scene += [Text(), steps, *render.replay.caption(episode, step, look)]
        return beside(scene, left, wrapped(self._words(), width - left))

    def _words(self) -> list[Text]:
        tally, look, muted = self.tally, self.shell.look, self.shell.look.style("muted")
        score, target = tally.score, tally.agent.target
        if tally.episode.world.headline == "success" and score.success is not None:
            yours = f"{tally.wins} of {count(tally.played, 'episode')} won"
            yours += f" ({percent(tally.wins / tally.played)})" if tally.played else ""
            its = f"{percent(score.success)}, exactly"
        else:
            mean = number(tally.total_reward / tally.played) if tally.played else "0"
            yours = f"mean return {mean} in {count(tally.played, 'episode')}"
            sampled = score.sample.mean_return if score.sample else None
            its = (
                f"{number(score.mean_return or 0)}, exactly"
                if sampled is None
                else f"{number(sampled)}, sampled"
            )
        show = render.scores.headline_format(tally.episode.world)
        rows = {"you": yours, "agent": its} | ({"ceiling": show(target.ceiling)} if target else {})
        lines = [Text.assemble((f"{name:9}", muted), text) for name, text in rows.items()]
        lines.append(Text())
        if tally.worked:
            return lines + render.worked.explain_step(tally.agent, tally.worked, look, by_user=True)
        watching = "is learning from your moves" if tally.teaching else "is not watching"
        return [*lines, Text(f"The agent {watching}.", muted)]

    def hints(self) -> dict[str, str]:
        world = self.tally.episode.world
        others = {key: world.actions[at].name for key, at in self._actions.items() if key.isdigit()}
        teach = "stop teaching" if self.tally.teaching else "teach the agent"
        return (
            ({"arrows": "move"} if world.grid else {}) | others | {"t": teach, "n": "new episode"}
        )

    def press(self, key: str) -> None:
        if key in self._actions:
            self._play(lambda game: game.move(self._actions[key]))
        elif key in ("n", "t"):
            self._play(lambda game: game.restart(game.tally.teaching != (key == "t")))

    def _play(self, turn: Callable[["Game"], "Tally"]) -> None:
        self.shell.do(lambda bench: bench.play(turn), lambda tally: setattr(self, "tally", tally))
