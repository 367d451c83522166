from pathlib import Path

import click

from tui_lake.cli.opening import open_file
from tui_lake.cli.options import (
    PATH,
    Asked,
    check_free,
    file_argument,
    force_option,
    with_settings,
)
from tui_lake.errors import InputError

_FIGURES = ("policy", "heatmap", "reward", "success", "error", "residuals", "all")


@click.command("export")
@file_argument
@click.option(
    "--out",
    type=PATH,
    required=True,
    help="A table (.npy .csv .json .pkl), a figure (.png .jpg .svg), or a folder for all figures.",
)
@click.option("--figure", type=click.Choice(_FIGURES), help="Which figure. [policy]")
@click.option("--course", is_flag=True, help="Write the .pkl as the Hugging Face course's dict.")
@force_option
@with_settings
def command(
    file: Path, settings: Asked, out: Path, figure: str | None, course: bool, force: bool
) -> None:
    """Write the table for other programs, or draw figures."""
    if course and out.suffix.lower() != ".pkl":
        raise InputError("--course writes a pickle: give --out a name ending in .pkl.")
    run = open_file(file, settings, "export")

    from tui_lake.cli.output import Printer
    from tui_lake.render.export import export, plan_export
    from tui_lake.storage.course import describe_grade, export_for_course

    plan, printer = plan_export(run, out, figure), Printer()
    check_free([path for paths in plan.values() for path in paths], force)
    if not course:
        printer.print(*(f"Wrote {path}" for path in export(run, plan)))
        return
    model = export_for_course(run, out)
    printer.print(f"Wrote {out}", *describe_grade(model))
