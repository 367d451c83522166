"""Play it yourself."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType

from tui_lake import render
from tui_lake.render.terminal.lines import beside, centred, padded, wrapped
from tui_lake.render.terminal.look import Look
from tui_lake.text import count, number, percent, printable
from tui_lake.tui.screens.sheet import Sheet

if TYPE_CHECKING:
    from tui_lake.tui.work.game import Game, Tally

_LESSON_WIDTH = 45
_CARD_WIDTH = 20
_DIGITS = 9
"""With up to so many actions, each has a key. With more, one is chosen and then taken."""
_ARROWS = {"←": ("left,h", -1), "→": ("right,l", 1), "↑": ("up,k", -10), "↓": ("down,j", 10)}


class PlayScreen(Sheet[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *((keys, f"arrow('{arrow}')") for arrow, (keys, _) in _ARROWS.items()),
        *((str(digit), f"digit({digit})") for digit in range(10)),
        ("enter,space", "take_chosen"),
        ("n", "restart(False)"),
        ("t", "restart(True)"),
    ]

    def __init__(self, tally: "Tally") -> None:
        super().__init__("Play it yourself")
        self.tally, self._world = tally, tally.episode.world
        actions = self._world.actions
        self._by_arrow = {
            each.arrow: at for at, each in enumerate(actions) if each.arrow in _ARROWS
        }
        self._is_choosing = len(actions) > _DIGITS or not self._by_arrow
        self._chosen, self._typed = 0, ""

    def draw(self, width: int, height: int) -> list[Text]:
        tally, look = self.tally, self.shell.look
        below = [self._actions(width)] * (self._is_choosing and not self._world.readings)
        below += self._words(width)
        lesson: list[Text] = []
        if tally.worked:
            lesson = render.worked.explain_step(tally.agent, tally.worked, look, by_user=True)
        elif tally.teaching:
            lesson = [Text("The agent is learning from your moves.", look.style("muted"))]
        left = max(width - _LESSON_WIDTH, width // 3) if lesson else width
        room = height - len(below)
        scene = self._scene(left - 2 * bool(lesson), room)
        if lesson:
            scene = beside(scene, left, wrapped(lesson, width - left))
        return [*padded(scene, room), *below]

    def _scene(self, width: int, height: int) -> list[Text]:
        episode, look = self.tally.episode, self.shell.look
        step, top = len(episode.moves), []
        if self._world.readings:
            readings = self._world.readings(episode.state_after(step))
            ending = render.replay.caption(episode, step, look)[-1]
            parts = (_cards(readings, width, look), [ending], self._keys(width))
            top = [line for part in parts for line in (*centred(part, width), Text())]
            top = [Text()] * ((height - len(top)) // 3) + top
            height = min(height - len(top), step + 1) if step and not self.tally.teaching else 0
        return top + (render.replay.scene(episode, step, look, width, height) if height > 0 else [])

    def _keys(self, width: int) -> list[Text]:
        """Each action with its key and what it does."""
        if self.tally.episode.ended:
            return [Text("n  play again"), *[Text()] * (len(self._world.actions) - 1)]
        longest = max(len(action.name) for action in self._world.actions)
        lines = [
            Text.assemble(
                (f"{at + 1}  ", self.shell.look.style("good")),
                (f" {printable(action.name):{longest}} ", "reverse" * (at == self._chosen)),
                f" {printable(action.effect)}",
            )
            for at, action in enumerate(self._world.actions)
        ]
        return wrapped(lines, width)

    def _words(self, width: int) -> list[Text]:
        """The task, and later the news in as many lines, so that the world holds still."""
        task = wrapped([Text(printable(self._world.task))], width)
        if self._world.readings or (self._world.task and not self.tally.episode.moves):
            return [*task, self._scores()]
        news = wrapped([self._news()], width)
        return [*padded(news, len(task)), self._scores()]

    def _news(self) -> Text:
        episode, look = self.tally.episode, self.shell.look
        step = len(episode.moves)
        chose, result, reward, ending = render.replay.caption(episode, step, look)
        parts = [Text(f"step {step:,}", look.style("muted")), chose, ending or result, reward]
        return Text(" · ").join(part for part in parts if part)

    def _scores(self) -> Text:
        tally, score, target = self.tally, self.tally.score, self.tally.agent.target
        by_success = self._world.headline == "success" and score.success is not None
        if by_success:
            yours = f"{tally.wins} of {count(tally.played, 'episode')} won"
            its = percent(score.success or 0)
        else:
            mean = number(tally.total_reward / max(tally.played, 1))
            yours = f"mean return {mean} in {count(tally.played, 'episode')}"
            sampled = score.sample and f"about {number(score.sample.mean_return)}"
            its = sampled or number(score.mean_return or 0)
        scores = {"you": yours if tally.played else "no episode finished", "agent": its}
        if target:
            scores["ceiling"] = (percent if by_success else number)(target.ceiling)
        muted = self.shell.look.style("muted")
        return Text("   ").join(Text.assemble((f"{who}: ", muted), scores[who]) for who in scores)

    def _actions(self, width: int) -> Text:
        """The chosen one, among as many of its neighbours as fit."""
        names = [f" {printable(action.name)} " for action in self._world.actions]
        room = max(1, width // max(map(len, names)))
        first = max(0, min(self._chosen - room // 2, len(names) - room))
        shown = list(enumerate(names))[first : first + room]
        return Text.assemble(*((name, "reverse" * (at == self._chosen)) for at, name in shown))

    def hints(self) -> dict[str, str]:
        actions, hints = self._world.actions, {"arrows": "move"}
        if len(actions) == 1:
            hints = {"enter": "step"}
        elif self._is_choosing:
            hints = {"←→ or a number": "choose", "enter": "play"}
            if len(actions) <= _DIGITS:
                hints = {"←→": "choose", "enter": "play", f"1-{len(actions)}": "at once"}
        else:
            others = (at for at in range(len(actions)) if at not in self._by_arrow.values())
            hints |= {str(at + 1): printable(actions[at].name) for at in others}
        return hints | {"t": "stop teaching" if self.tally.teaching else "teach", "n": "restart"}

    def action_arrow(self, arrow: str) -> None:
        if self._is_choosing:
            last, self._typed = len(self._world.actions) - 1, ""
            self._chosen = min(max(self._chosen + _ARROWS[arrow][1], 0), last)
        elif arrow in self._by_arrow:
            self._take(self._by_arrow[arrow])

    def action_digit(self, digit: int) -> None:
        actions = self._world.actions
        if len(actions) <= _DIGITS:
            if 1 <= digit <= len(actions):
                self._take(digit - 1)
            return
        # An action that has a number of its own, as a stake does, goes by that.
        numbers = [
            each.arrow if each.arrow.isdecimal() else str(at) for at, each in enumerate(actions, 1)
        ]
        for typed in (f"{self._typed}{digit}", str(digit)):
            if typed in numbers:
                self._chosen, self._typed = numbers.index(typed), typed
                return

    def action_take_chosen(self) -> None:
        if self._is_choosing:
            self._take(self._chosen)

    def action_restart(self, switch_teaching: bool) -> None:
        self._play(lambda game: game.restart(game.tally.teaching != switch_teaching))

    def _take(self, action: int) -> None:
        self._chosen, self._typed = action, ""
        self._play(lambda game: game.move(action))

    def _play(self, turn: Callable[["Game"], "Tally"]) -> None:
        def show(tally: "Tally") -> None:
            self.tally = tally

        self.shell.do(lambda bench: bench.play(turn), show)


def _cards(readings: Mapping[str, str], width: int, look: Look) -> list[Text]:
    """Side by side: each value in a frame, above its label."""
    each, lines = min(_CARD_WIDTH, width // len(readings)), list[Text]()
    for at, (label, value) in enumerate(readings.items()):
        inside = max(7, len(value))
        rim, blank = "─" * inside, f"│{' ' * inside}│"
        face = Text.assemble("│", (printable(value).center(inside), "bold"), "│")
        card = [Text(f"╭{rim}╮"), Text(blank), face, Text(blank), Text(f"╰{rim}╯")]
        card += wrapped([Text(printable(label), look.style("muted"))], each - 1)
        for line in card:
            line.rstrip()
            line.align("center", each)
        lines = beside(lines, at * each, card)
    return lines
