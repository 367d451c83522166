"""How learning is going, why it fell short, and the way back through it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.lines import beside, padded
from tui_lake.tui.keys.commands import NEXT_MEASURE, bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.panes.training_words import is_taught, verdict, welcome
from tui_lake.tui.screens.dialogs import Prompt
from tui_lake.tui.work.view import View

if TYPE_CHECKING:
    from tui_lake.tui.work.time_cursor import TimeCursor


class TrainingPane(Pane):
    NAME = "training"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self._scrolled = 0
        """How many lines the log is from its end."""

    def inputs(self) -> object:
        own = self.has_focus, self._scrolled, is_taught(self)
        return self.shell.view, self.shell.look, self.shell.measure, own

    def draw(self, width: int, height: int) -> list[Text]:
        view = self.shell.view
        if view is None or view.status == "ready":
            self.subtitle("")
            return welcome(self, view, width, height)
        title = render.progress.chart_title(view.run, self.shell.measure)
        is_paced = view.status in ("training", "paused")
        choices = (
            [f"{title} · {view.speed}", view.speed]
            if is_paced
            else [title, title.partition(" ")[0]]
        )
        self.subtitle(next((each for each in choices if len(each) <= width - 4), choices[-1]))

        head = verdict(self, view, width, height)
        if not (view.run.steps or len(view.run.residuals) or view.pinned):
            self.subtitle("")
            return head
        head += [Text()] * (height - len(head) > 9)
        room = height - len(head)
        side = (
            min(max(width * 7 // 20, 21), 56)
            if width >= 48 and (view.run.episodes or view.run.plan)
            else 0
        )
        moment = view.moment if view.is_rewound else None
        size = (width - side - 2 * bool(side), room)
        chart = render.progress.learning_chart(
            view.run, self.shell.measure, size, self.shell.look, view.pinned, moment
        )
        if not side:
            return head + chart
        if len(head) > 1 and head[-1].cell_len < width - side:  # The column beside can use its row.
            chart = [head.pop(), *chart]
        return head + beside(chart, width - side, self._side(view, side, len(chart)))

    def _side(self, view: View, width: int, height: int) -> list[Text]:
        """The sparklines, and under them as much of the log as fits."""
        run, look = view.moment, self.shell.look
        sparks = render.progress.sparklines(run, look, width)
        doing = "as it plans" if run.plan else "while playing" if run.config.policy else ""
        if height >= 16:
            sparks = [line for spark in sparks for line in (spark, Text())]
        sparks = [self._heading(doing or "while exploring", width), *sparks] if height >= 8 else []
        room = max(height - len(sparks) - 1, 0)
        log = render.log.log_lines(run, look, width, room)
        self._scrolled = min(self._scrolled, hidden := max(len(log) - room, 0))
        more = f"{self.key('training.log_up')}{self.key('training.log_down')}" * bool(hidden)
        unit = render.scales.x_axis(run)[0].removesuffix("s")
        heading = self._heading(f"log, by {unit} {more * self.has_focus}".strip(), width)
        first = hidden - self._scrolled
        return padded([*sparks, heading, *log[first : first + room]], height)

    def _heading(self, words: str, width: int) -> Text:
        look = self.shell.look
        return Text.assemble(
            (words, look.style("muted")),
            (f" {'─' * (width - len(words) - 1)}", look.style("faint")),
        )

    def action_next_chart(self) -> None:
        self.shell.next_measure()

    def action_log_up(self) -> None:
        self._scrolled += 1

    def action_log_down(self) -> None:
        self._scrolled = max(self._scrolled - 1, 0)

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
        plan = self.shell.view and self.shell.view.run.plan
        unit = "iteration" if plan else "episode"

        def travel(text: str | None) -> None:
            digits = (text or "").replace(",", "").strip()
            if digits.isdecimal() and len(digits) < 12:
                number = int(digits) * len(plan.stages) if plan else int(digits) - 1
                self._travel(lambda cursor: cursor.go_to_episode(number))
            elif text is not None:
                self.shell.tell(f"{text[:40]!r} is not an {unit} number.", error=True)

        self.shell.push_screen(Prompt(f"Go to {unit}", ""), travel)

    def action_replay(self) -> None:
        self.shell.do(lambda bench: bench.replay_training_episode(), busy="rewinding")

    def _travel(self, how: Callable[["TimeCursor"], object]) -> None:
        self.shell.do(lambda bench: bench.travel(how), busy="rewinding")

    def hints(self) -> list[tuple[str, str]]:
        view = self.shell.view
        if view and view.is_rewound:
            return [
                (self.key("training.rewind") + self.key("training.forward"), "rewind"),
                *[(self.key("training.replay"), "replay")] * (not view.run.plan),
                (self.key("run.branch"), "branch"),
                (self.key("training.to_end"), "present"),
            ]
        pause, speed = (
            self.key("run.pause"),
            (self.key("run.faster") + self.key("run.slower"), "speed"),
        )
        if view and view.status == "training":
            return [(pause, "pause"), (self.key("run.stop"), "stop"), speed, *self._own_hints()]
        if view and view.status in ("paused", "stopped"):
            return [(pause, "resume"), speed, *self._own_hints()]
        if view and not view.run.steps:  # There is nothing to rewind.
            return [(self.key("run.train_on"), "train on"), (self.key(NEXT_MEASURE), "measure")]
        on = [(self.key("run.train_on"), "train on")]
        return on * (not (view and view.run.plan and view.run.plan.is_settled)) + self._own_hints()

    def _own_hints(self) -> list[tuple[str, str]]:
        hints, plan = super().hints(), self.shell.view and self.shell.view.run.plan
        if not plan:
            return hints
        stage = "stage" if len(plan.stages) > 1 else "sweep"
        return [(key, word.replace("episode", stage)) for key, word in hints if word != "replay"]
