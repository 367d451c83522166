"""How learning is going, why it fell short, and the way back through it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.look import series_colour
from tui_lake.text import count, duration, number, printable
from tui_lake.tui.canvas import hint_line, wrapped
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.screens.dialogs import Prompt
from tui_lake.tui.work.view import View

if TYPE_CHECKING:
    from tui_lake.tui.work.time_cursor import TimeCursor


class TrainingPane(Pane):
    NAME = "training"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self._chart = 0

    def draw(self, width: int, height: int) -> list[Text]:
        view, look = self.shell.view, self.shell.look
        if view is None or view.status == "ready":
            self.subtitle(view.speed if view else "")
            return self._welcome(view, width)
        self.subtitle(view.speed if view.status in ("training", "paused") else "")

        run, progress = view.run, render.progress
        head = [
            progress.score_line(view.moment, look, width, None if view.is_rewound else view.sample),
            *self._remarks(view, width, height),
        ]
        tail = [progress.sparklines(view.moment, look, width)] if run.episodes else []
        spare = height - len(head) - len(tail)
        log_room = 0 if spare < 4 else max(1, (spare - 3) // 3)
        tail += progress.log_lines(view.moment, look, log_room, width)
        room = spare - log_room * bool(run.episodes)
        chart = []
        if run.steps or len(run.residuals):
            names = progress.chart_names(run)
            moment = view.moment if view.is_rewound else None
            name = names[self._chart % len(names)]
            chart = progress.learning_chart(run, name, (width, room), look, view.pinned, moment)
            if name != "score" and room < 5:  # Too low for the chart's own label.
                self.subtitle(name)
        return [*head, *chart, *tail]

    def _welcome(self, view: View | None, width: int) -> list[Text]:
        lines = self.placeholder(
            f"Press {self.key('run.train')} to train, {self.key('run.value_iteration')} to solve "
            f"exactly, or {self.key('files.open')} to open a saved run.",
            width,
        )
        if view and view.run.target:
            best = render.scores.headline_format(view.run.world)(view.run.target.ceiling)
            limit = count(view.run.world.max_steps, "step")
            text = f"The best possible {view.run.world.headline} here is {best}, within {limit}."
            lines += [Text(), *wrapped([Text(text)], width)]
        more = {
            "tools.play": "play it yourself",
            "tools.edit_map": "draw a lake",
            "tools.glossary": "glossary",
        }
        hints = [(self.key(command), words) for command, words in more.items()]
        look = self.shell.look
        return [*lines, Text(), hint_line(hints, look.style("good"), look.style("muted"))]

    def _remarks(self, view: View, width: int, height: int) -> list[Text]:
        """What there is to say beside the score, most pressing first."""
        look, run, lines = self.shell.look, view.run, []
        if view.is_rewound:
            return [
                Text(
                    f"rewound to episode {view.moment.episodes + 1:,}, step {view.moment.steps:,}",
                    look.style("bad"),
                )
            ]
        if view.status == "solved":
            effort = f"{count(len(run.residuals), 'iteration')} in {duration(run.seconds)}"
            lines.append(Text(f"{effort}, residual {number(run.residuals[-1])}"))
        if view.sample:
            lines.append(render.scores.describe_sample(view.sample))
        if view.pinned and view.run.steps:
            names = [(" ━ this run", series_colour(0))] + [
                (f" ━ {printable(render.comparison.nickname(each, run))}", series_colour(at))
                for at, each in enumerate(view.pinned, 1)
            ]
            lines.append(Text.assemble(*names)[1 : width + 1])
        lines = wrapped(lines, width)

        for at, diagnosis in enumerate(view.diagnoses):
            said = wrapped([Text(diagnosis.message, look.style("bad"))], width)
            if at == 0:
                offer = Text.assemble(
                    (self.key("run.fix"), look.style("good")), f" {diagnosis.remedy.label}"
                )
                others = len(view.diagnoses) - 1
                if others and height < 16:
                    offer.append(f"  (+{others} on zoom)", look.style("muted"))
                lines += [*said[: max(1, height - len(lines) - 2)], offer]
            elif height >= 16:
                lines += said
        return lines

    def action_next_chart(self) -> None:
        self._chart += 1

    def action_rewind(self) -> None:
        self._travel(lambda cursor: cursor.scrub(-1))

    def action_forward(self) -> None:
        self._travel(lambda cursor: cursor.scrub(1))

    def action_previous_episode(self) -> None:
        self._travel(lambda cursor: cursor.go_to_episode(cursor.moment.episodes - 1))

    def action_next_episode(self) -> None:
        self._travel(lambda cursor: cursor.go_to_episode(cursor.moment.episodes + 1))

    def action_to_start(self) -> None:
        self._travel(lambda cursor: cursor.go_to(0))

    def action_to_end(self) -> None:
        self._travel(lambda cursor: cursor.go_to(cursor.run.steps))

    def action_go_to(self) -> None:
        def travel(text: str | None) -> None:
            digits = (text or "").replace(",", "").strip()
            if digits.isdecimal() and len(digits) < 12:
                self._travel(lambda cursor: cursor.go_to_episode(int(digits) - 1))
            elif text is not None:
                self.shell.tell(f"{text[:40]!r} is not an episode number.", error=True)

        self.shell.push_screen(Prompt("Go to episode", ""), travel)

    def action_replay(self) -> None:
        self.shell.do(
            lambda bench: bench.replay_training_episode(),
            lambda _: self.screen.call_later(self.screen.run_action, "command('replay.to_start')"),
            busy="rewinding",
        )

    def _travel(self, how: Callable[["TimeCursor"], object]) -> None:
        self.shell.do(lambda bench: bench.travel(how), busy="rewinding")

    def hints(self) -> list[tuple[str, str]]:
        view = self.shell.view
        if view and view.is_rewound:
            return [
                (self.key("training.rewind") + self.key("training.forward"), "rewind"),
                (self.key("training.replay"), "replay"),
                (self.key("run.branch"), "branch"),
                (self.key("training.to_end"), "present"),
            ]
        pause, speed = (
            self.key("run.pause"),
            (self.key("run.faster") + self.key("run.slower"), "speed"),
        )
        if view and view.status == "training":
            return [(pause, "pause"), (self.key("run.stop"), "stop"), speed, *super().hints()]
        if view and view.status in ("paused", "stopped"):
            return [(pause, "resume"), speed, *super().hints()]
        return [(self.key("run.train_on"), "train on"), *super().hints()]
