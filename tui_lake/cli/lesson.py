import json
from pathlib import Path

import click
from rich.text import Text

from tui_lake import render
from tui_lake.cli.options import check_free
from tui_lake.cli.output import Printer
from tui_lake.lessons.experiment import Experiment
from tui_lake.lessons.lesson import built_in_lessons, lesson_named
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.lines import wrapped
from tui_lake.storage.places import fresh_path

_MOST_GRIDS, _MOST_ROWS = 6, 8


def list_lessons(as_json: bool) -> None:
    lessons = built_in_lessons()
    if as_json:
        listed = [{"name": each.name, "title": each.title, "about": each.about} for each in lessons]
        click.echo(json.dumps({"lessons": listed}))
        return
    Printer().print(
        *(Text.assemble((f"{each.name:17}", "bold"), each.about) for each in lessons),
        "",
        "Run one with tui-lake lesson NAME, or press L in the app.",
    )


def lesson(name: str, out: Path | None, as_json: bool, force: bool) -> None:
    from tui_lake.render.figures.paper import save_together

    chosen = lesson_named(name)
    path = out / f"{chosen.name}.png" if out else fresh_path(chosen.name, ".png")
    check_free([path], force)
    experiment = Experiment.of(chosen)
    finding = experiment.finding
    save_together(experiment.figures(), path)
    if as_json:
        about = {"lesson": chosen.name, "title": chosen.title, "finding": finding}
        click.echo(json.dumps(about | {"file": str(path), "variants": _variants(experiment)}))
        return
    printer = Printer()
    source = f" ({chosen.source})" if chosen.source else ""
    printer.print(Text.assemble((chosen.title, "bold"), source), "")
    _show(experiment, printer)
    printer.print(*wrapped([Text(finding)], min(printer.console.width, 100)), "", f"Wrote {path}")


def _show(experiment: Experiment, printer: Printer) -> None:
    outcomes, width = experiment.outcomes, printer.console.width
    if "policy" in experiment.lesson.figures and len(outcomes) <= _MOST_GRIDS:
        for outcome in outcomes:
            if outcome.label:
                printer.print(Text(outcome.variant.title, "bold"))
            printer.grid(RunView.of(outcome.run))
    if swept := experiment.swept:
        header, *rows = render.standings.table(swept.ranked, printer.look, width)
        heading = wrapped([Text(f"{render.standings.heading(swept.ranked)}.")], width)
        more = [f"and {len(rows) - _MOST_ROWS:,} more"] * (len(rows) > _MOST_ROWS)
        printer.print(*heading, header, *rows[:_MOST_ROWS], *more, "")


def _variants(experiment: Experiment) -> list[dict[str, object]]:
    return [
        {
            "settings": each.variant.labels,
            **each.figures,
            "values": each.run.values.tolist(),
            "policy": each.run.policy.argmax(axis=1).tolist(),
        }
        for each in experiment.outcomes
    ]
