"""The table, on its grid or plain, with a cursor; and explanations, when asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.lines import beside, wrapped
from tui_lake.text import number
from tui_lake.tui.keys.commands import bindings
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.work.view import View

if TYPE_CHECKING:
    from tui_lake.tui.work.time_cursor import TimeCursor
    from tui_lake.worlds.world import World

_EXPLANATION_WIDTH, _LEAST_EXPLANATION_WIDTH = 46, 40


class TablePane(Pane):
    NAME = "table"
    BINDINGS = bindings(NAME)

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self.explanation: Literal["", "step", "why"] = ""
        self._plain = self._moved = False
        self._world: World | None = None
        self._followed: object = None

    def inputs(self) -> object:
        own = self.cursor, self.explanation, self._plain, self._moved
        return self.shell.view, self.shell.look, self.has_focus, own

    def draw(self, width: int, height: int) -> list[Text]:
        view = self.shell.view
        if view is None:
            return self.placeholder(f"Press {self.key('run.train')} to train a table.", width)
        self._follow(view)
        if not self.explanation:
            return self._picture(view, width, height)
        room = max(_EXPLANATION_WIDTH, min(width - 58, 60))
        if (grid := view.run.world.grid) and not grid.is_a_place:
            # A chart's labels, such as stakes, run together in cells of two characters.
            spare = width - 2 - render.cells.margins(grid)[0] - 3 * grid.width
            room = min(room, spare) if spare >= _LEAST_EXPLANATION_WIDTH else room
        words = wrapped(self._explanation(view), min(room, width))
        if width - room < 12:
            return words
        return beside(self._picture(view, width - room - 2, height), width - room, words)

    def _follow(self, view: View) -> None:
        """Put the cursor on a start in a new world, and on the agent after a step."""
        world = view.run.world
        if self._world is None or not world.is_like(self._world):
            self._moved = False
        if not self._moved:
            self.cursor = render.grid.first_focus(view.run)
        if view.worked and view.worked is not self._followed:
            self.cursor, self._moved = view.worked.state, True
        self._world, self._followed = world, view.worked

    def _picture(self, view: View, width: int, height: int) -> list[Text]:
        run, look, grid = view.moment, self.shell.look, view.run.world.grid
        label = "" if run.has_values else "action preferences" * (run.quantity != "choice")
        if grid is None or self._plain:
            self.subtitle(label or run.world.state_legend)
            table = render.table.PlainTable(run, look, width)
            states = render.cells.in_view(run.world.n_states, height - 1, self.cursor)
            return [table.header(), *table.rows(states, self.cursor)]

        marks = view.worked.marks if view.worked and self.explanation == "step" else {}
        if not marks and run.plan and len(run.plan.stages) > 1 and run.plan.turned.any():
            marks = dict.fromkeys(run.plan.turned.nonzero()[0].tolist(), "**")
            label = "* turned by the last improvement" if width > 40 else "* turned"
        live = view.showing.episode if view.showing and view.showing.how == "live" else None
        agent = live.state_after(len(live.moves)) if live else None
        focus = agent if agent is not None and grid.shows(agent) else self.cursor
        cursor = self.cursor if self.has_focus or self._moved or self._invitation(view) else None
        picture = render.grid.PolicyGrid(run, grid, view.layer, look, cursor, marks, agent)
        lines = picture.picture(width, height, focus)
        is_crowded = render.grid.table_size(grid, width, height) and not picture.shows_whole(
            width, height, 1
        )
        legend = picture.legend(width - 4).plain.strip() if is_crowded else ""
        name, caption = view.layer.name, view.layer.caption
        if name not in ("value", "action") and not any(caption in line.plain for line in lines):
            self.subtitle(legend if caption in legend else caption)
        else:
            self.subtitle(self._hope(view, width) or self._invitation(view) or label or legend)
        return lines

    def _hope(self, view: View, width: int) -> str:
        """An optimistic table looks like a solved one, until that is explained."""
        layer, start = view.layer, view.moment.config.initial_value
        low, high = layer.spans
        highest = layer.by_state[layer.shown].max(initial=low)
        if (
            view.run.plan
            or layer.name != "value"
            or min(start, highest) <= high + 0.03 * (high - low)
        ):
            return ""
        words = f"values start high, at {number(start)}"
        return f"{words}, so that every move gets tried" if width > 62 else words

    def _invitation(self, view: View) -> str:
        """An arrow that points at a wall looks like a bug, until it is explained."""
        if (
            self.explanation
            or view.status in ("ready", "training")
            or view.run.config.policy
            or (view.moment.plan and not view.moment.is_finished)
            or not render.arrows.looks_odd(view.moment, self.cursor)
        ):
            return ""
        keys = f"{self.key('screen.focus_table')} then " * (not self.has_focus) + self.key(
            "table.why"
        )
        return f"why into the wall? press {keys}"

    def _explanation(self, view: View) -> list[Text]:
        if self.explanation == "why":
            return render.arrows.explain_arrow(view.moment, self.cursor, self.shell.look)
        if isinstance(view.worked, render.backup.WorkedBackup):
            return render.backup.explain_backup(view.moment, view.worked, self.shell.look)
        if view.worked:
            return render.worked.explain_step(view.moment, view.worked, self.shell.look)
        what = "backup" if view.run.plan else "training step"
        if view.moment.is_finished:
            return [Text(f"Press {self.key('table.step_back')} to go back one {what}.")]
        return [Text(f"Press {self.key('table.step')} to take one {what}.")]

    def action_left(self) -> None:
        self._move(0, -1)

    def action_right(self) -> None:
        self._move(0, 1)

    def action_up(self) -> None:
        self._move(-1, 0)

    def action_down(self) -> None:
        self._move(1, 0)

    def action_page_up(self) -> None:
        self._move(-max(1, self.size.height - 4), 0)

    def action_page_down(self) -> None:
        self._move(max(1, self.size.height - 4), 0)

    def action_next_passenger(self) -> None:
        self._turn(0)

    def action_next_destination(self) -> None:
        self._turn(1)

    def action_switch_view(self) -> None:
        self._plain = not self._plain
        if self._world and self._world.grid and not self._world.grid.shows(self.cursor):
            self._moved = False

    def action_next_layer(self) -> None:
        self._plain = False
        self.shell.do(lambda bench: bench.next_layer())

    def action_why(self) -> None:
        self.explanation = "" if self.explanation == "why" else "why"

    def action_step(self) -> None:
        self._step(lambda cursor: cursor.step(1))

    def action_step_back(self) -> None:
        self._step(lambda cursor: cursor.step(-1))

    def action_end_episode(self) -> None:
        self._step(lambda cursor: cursor.step_to_episode_end())

    def action_next_reward(self) -> None:
        self._step(lambda cursor: cursor.step_to_reward())

    def action_next_arrow(self) -> None:
        self._step(lambda cursor: cursor.step_to_new_arrow())

    def hints(self) -> list[tuple[str, str]]:
        hints = super().hints()
        if self.explanation == "step":
            further = {
                "end_episode": "episode end",
                "next_reward": "reward",
                "next_arrow": "new arrow",
            }
            if self.shell.view and (plan := self.shell.view.run.plan):
                stage = "stage" if len(plan.stages) > 1 else "sweep"
                further |= {"end_episode": f"{stage} end", "next_reward": "new value"}
            hints[1:] = [(self.key(f"table.{name}"), word) for name, word in further.items()]
        elif self.explanation == "why":
            hints = [("arrows", "move")]
        if (
            self._world
            and self._world.grid
            and self._world.grid.dials
            and self.explanation != "step"
        ):
            keys = (self.key("table.next_passenger"), self.key("table.next_destination"))
            hints[:0] = zip(keys, (dial.name for dial in self._world.grid.dials), strict=False)
        return [(self.key("screen.back"), "close"), *hints] if self.explanation else hints

    def _step(self, how: Callable[["TimeCursor"], object]) -> None:
        def refused(reason: str) -> None:
            back, on = self.key("table.step_back"), self.key("run.train_on")
            run = self.shell.view and self.shell.view.run
            ways = f"{back} steps back" + f", and {on} trains on" * (not (run and run.plan))
            if run and not run.steps:
                plan = self.key("run.value_iteration")
                learner = run.config.learner.title
                ways = f"{plan} plans step by step, and {on} lets {learner} go on from it"
            lacks_code = run and getattr(run.config.learner, "is_absent", False)
            self.shell.tell(reason if lacks_code else f"{reason} {ways}.")

        def show(_: object) -> None:
            self.explanation = "step" if self.has_focus else ""

        self.shell.do(lambda bench: bench.step(how), show, failed=refused, busy="stepping")

    def _move(self, down: int, right: int) -> None:
        self._moved = True
        if self._world is None:
            return
        if (grid := self._world.grid) is None or self._plain:
            self.cursor = min(max(self.cursor + down + right, 0), self._world.n_states - 1)
            return
        row, column, layer = grid.locate(self.cursor)
        row = min(max(row + down, 0), grid.height - 1)
        column += right
        if grid.n_layers == 2 and 0 <= layer * grid.width + column < 2 * grid.width:
            layer, column = divmod(
                layer * grid.width + column, grid.width
            )  # They stand side by side.
        state = grid.state_at(row, min(max(column, 0), grid.width - 1), layer)
        self.cursor = state if grid.shows(state) else self.cursor

    def _turn(self, dial: int) -> None:
        if self._world and (grid := self._world.grid):
            self._moved, (row, column, layer) = True, grid.locate(self.cursor)
            self.cursor = grid.state_at(row, column, grid.turn_layer(layer, dial))
