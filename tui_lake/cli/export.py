from pathlib import Path

from tui_lake.cli.opening import open_file
from tui_lake.cli.options import check_free
from tui_lake.cli.output import Printer
from tui_lake.config import Config
from tui_lake.render.export import export, plan_export
from tui_lake.storage.course import describe_grade, export_for_course


def write(
    settings: Config,
    file: Path,
    actions: str | None,
    out: Path,
    figure: str | None,
    course: bool,
    force: bool,
) -> None:
    run = open_file(file, actions, settings, "export")

    plan, printer = plan_export(run, out, figure), Printer()
    check_free([path for paths in plan.values() for path in paths], force)
    if not course:
        printer.print(*(f"Wrote {path}" for path in export(run, plan)))
        return
    model = export_for_course(run, out)
    printer.print(f"Wrote {out}", *describe_grade(model))
