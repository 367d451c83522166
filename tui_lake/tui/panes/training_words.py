"""The words above the chart: a welcome before any run, and then the verdict on it."""

from rich.text import Text

from tui_lake import render
from tui_lake.render.terminal.lines import beside, first_that_fits, wrapped
from tui_lake.text import printable
from tui_lake.tui.canvas import hint_line
from tui_lake.tui.panes.pane import Pane
from tui_lake.tui.work.view import View

_CHART_ROWS = 4
_READING_THE_TABLE = (
    "The agent is told none of this. It keeps a value for each move in each state: its Q-table. "
    "Below, each state will show its best move so far, and what that is worth."
)


def welcome(pane: Pane, view: View | None, width: int, height: int) -> list[Text]:
    look, lines = pane.shell.look, []
    if view:
        task = Text(printable(view.run.world.task), "bold")
        lines += wrapped([task, Text(render.verdict.best_possible(view.run))], width)
    offers = {
        "run.train": "train, and watch it learn",
        "run.value_iteration": "watch it solved",
        "tools.lesson": "take a lesson",
        "tools.play": "play it yourself",
        "tools.edit_map": "draw a world",
        "files.open": "open a saved run",
        "tools.glossary": "read the glossary",
    }
    keys = [
        hint_line([(pane.key(command), words)], look.style("good"), look.style("muted"))
        for command, words in offers.items()
    ]
    if len(lines) + len(keys) >= height and width >= 44:
        keys = [keys[0], *beside(keys[1::2], 22, keys[2::2])]
    lines = [*lines, *[Text()] * (0 < len(lines) < height - len(keys)), *keys]
    more = wrapped([Text(), Text(_READING_THE_TABLE, look.style("muted"))], min(width, 90))
    return lines + more if len(lines) + len(more) <= height else lines


def verdict(pane: Pane, view: View, width: int, height: int) -> list[Text]:
    """The score in words, and then whatever else there is to say. The chart keeps its room."""
    look, run = pane.shell.look, view.run
    score, judgement, is_good = render.verdict.verdict_on(
        view.moment, so_far=view.status == "training" or view.is_rewound
    )
    bold = Text(score, look.style("success" if is_good else "good"))
    whole = Text.assemble(bold, f": {judgement}")
    first, *rest = whole.split("; ")
    brief = first_that_fits(width, whole, first, bold)
    remarks = _remarks(pane, view, width)
    room = height - max(_CHART_ROWS, height // 2) * bool(run.steps or len(run.residuals))
    if not view.diagnoses or view.is_rewound or is_taught(pane):
        if view.status == "training":  # One line, so that the chart holds still.
            return [brief, *remarks][: max(room, 1)]
        lines = min(wrapped([first, *rest], width), wrapped([whole], width), key=len)
        if len(lines) + len(remarks) > room:
            lines = wrapped([first], width)
        return [*lines, *remarks][: max(room, 1)]

    said = wrapped([Text(each.message, look.style("bad")) for each in view.diagnoses], width)
    remedy = view.diagnoses[0].remedy
    who = (
        ("To do:", look.style("muted"))
        if remedy.by_hand
        else (pane.key("run.fix"), look.style("good"))
    )
    offer = Text.assemble(who, f" {remedy.label}")
    fitting = max(room - 2 - len(remarks), 1)
    if len(said) > fitting:
        zoom = f"{pane.key('screen.focus_training')} then " * (not pane.has_focus) + pane.key(
            "screen.zoom"
        )
        more = Text(f"… (more: {zoom})", look.style("muted"))
        last = wrapped([said[fitting - 1]], max(width - more.cell_len, 1))[0]
        said = [*said[: fitting - 1], last + more]
    return [brief, *said, first_that_fits(width, offer), *remarks[: max(room - 3, 0)]]


def is_taught(pane: Pane) -> bool:
    return bool(pane.shell.teaching and pane.shell.teaching.speaks_for(pane.shell.draft))


def _remarks(pane: Pane, view: View, width: int) -> list[Text]:
    look, run, lines = pane.shell.look, view.run, []
    if run.plan or view.status == "solved":
        style = look.style("bad" if view.is_rewound else "muted")
        wordings = render.plan_story.stage_wordings(view.moment)
        wordings = [*(f"rewound to {each}" for each in wordings * view.is_rewound), *wordings]
        lines.append(first_that_fits(width, *(Text(each, style) for each in wordings)))
    elif view.is_rewound:
        episode = view.moment.episodes + (not getattr(view.worked, "ends_episode", False))
        at = f"step {view.moment.steps:,}"
        wordings = [f"rewound to episode {episode:,}, {at}", f"rewound to {at}", at]
        lines.append(first_that_fits(width, *(Text(each, look.style("bad")) for each in wordings)))
    if view.pinned:
        names = ["this run", *(render.comparison.nickname(each, run) for each in view.pinned)]
        keys = (Text(f"━ {printable(name)}", look.series(at)) for at, name in enumerate(names))
        lines.append(Text("  ").join(keys))
    return [first_that_fits(width, line) for line in lines]
