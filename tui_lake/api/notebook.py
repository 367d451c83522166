"""How runs and figures show themselves in a notebook."""

from functools import partial
from html import escape
from io import BytesIO
from typing import TYPE_CHECKING

from tui_lake import render
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.look import Look
from tui_lake.text import count, printable
from tui_lake.training.run import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def displayable(figure: "Figure") -> "Figure":
    """A notebook knows how to show a figure only once pyplot has made one."""
    figure._repr_png_ = partial(_as_png, figure)  # type: ignore[attr-defined]
    return figure


def _as_png(figure: "Figure") -> bytes:
    content = BytesIO()
    figure.savefig(content, format="png")
    return content.getvalue()


def run_as_html(run: Run) -> str:
    """What `eval` prints. Inside `pre`, a notebook takes no dollar signs for mathematics."""
    view, look = RunView.of(run), Look()
    score, judgement, _ = render.verdict.verdict_on(view)
    table = render.scores.score_table(run.score, run.world, run.config.gamma, look)
    diagnoses = [render.scores.describe_diagnosis(each, look) for each in run.diagnoses]
    paragraphs = [
        [view.title + f" · {count(*run.length)}" * bool(run.steps), f"{score}: {judgement}."],
        [line.plain for line in table],
        *([line.plain] for line in diagnoses),
        *([f"Note: {note}"] for note in run.notes),
    ]
    lines = ["\n".join(escape(printable(line)) for line in each) for each in paragraphs]
    text = "\n\n".join([f"<b>{lines[0]}</b>", *lines[1:]])
    return f'<pre style="white-space: pre-wrap">{text}</pre>'
