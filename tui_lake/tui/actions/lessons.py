"""Choosing a lesson, and turning its pages."""

from typing import TYPE_CHECKING

from tui_lake.tui.shell import GETTING_READY, InShell
from tui_lake.tui.teaching import Teaching

if TYPE_CHECKING:
    from tui_lake.lessons.lesson import Lesson
    from tui_lake.tui.screens.picker import Pick


class LessonActions(InShell):
    _left: Teaching | None = None

    def leave_lesson(self) -> None:
        if self.shell.teaching:
            self._left, self.shell.teaching = self.shell.teaching, None
            self.shell.tell(
                f"Left the lesson. {self.shell.keys.shown('tools.lesson_back')} goes back."
            )

    def action_lesson(self) -> None:
        teaching = self.shell.teaching
        if teaching and not teaching.is_at_the_end:
            self._turn_to(teaching._replace(page=teaching.page + 1))
        else:
            self.shell.do(lambda _: _picks(), self._offer)
            self.shell.hold_keys()

    def action_lesson_back(self) -> None:
        teaching = self.shell.teaching
        if teaching is None:
            self.shell.teaching = self._left
        elif teaching.page:
            self._turn_to(teaching._replace(page=teaching.page - 1))

    def tidy_panes(self) -> None:
        """Put the screen as it is at the start."""
        raise NotImplementedError

    def _offer(self, picks: "list[Pick[str]]") -> None:
        from tui_lake.lessons.lesson import lesson_named
        from tui_lake.tui.screens.picker import Pick, Picker

        def typed(text: str) -> list[Pick[str]]:
            return [Pick(text, text, "Your own.")] if text.lower().endswith(".toml") else []

        about = "Classic experiments, ready to run. Each tells you what to press."
        invitation = "Type to filter, or your own lesson's .toml file"
        self.shell.push_screen(
            Picker(
                "Lessons", about, picks, typed, lambda n: self._begin(lesson_named(n)), invitation
            )
        )

    def _begin(self, lesson: "Lesson") -> None:
        shell, config = self.shell, lesson.pages[0].config

        def begun(_: object) -> None:
            shell.teaching, shell.measure = Teaching(lesson), lesson.measure
            self.tidy_panes()

        shell.propose(
            config
        )  # At once, or a key pressed during a long wait would use the old form.
        shell.do(lambda bench: bench.clear(config), begun, busy=GETTING_READY)
        shell.hold_keys()

    def _turn_to(self, teaching: Teaching) -> None:
        """A page sets the form only if it asks for something new, so as to leave the user's own."""
        was, self.shell.teaching = self.shell.teaching, teaching
        config = teaching.lesson.pages[teaching.page].config
        if was and config != was.lesson.pages[was.page].config:
            self.shell.propose(config)
            self.tidy_panes()


def _picks() -> "list[Pick[str]]":
    from tui_lake.lessons.lesson import built_in_lessons
    from tui_lake.tui.screens.picker import Pick

    return [Pick(each.name, each.title, each.about, each.name) for each in built_in_lessons()]
