"""What `export` writes for a given file name, on the command line and in the app."""

from pathlib import Path

from tui_lake.errors import InputError
from tui_lake.render.figure_list import FIGURE_LIST
from tui_lake.render.run_view import RunView
from tui_lake.storage.exporting import FORMATS, export_table
from tui_lake.training.run import Run

PICTURES = (".png", ".jpg", ".jpeg", ".svg")


def figure_names(run: RunView) -> dict[str, bool]:
    """The figures that this run has, and whether each is among the usual ones."""
    return {name: each.is_usual(run) for name, each in FIGURE_LIST.items() if each.is_had_by(run)}


def figure_named(run: RunView, name: str | None) -> str:
    """That figure, if the run has it. Without a name, the one that says most."""
    names = list(figure_names(run))
    if name is not None and name not in names:
        raise InputError(f"This run has no {name} figure. It has: {', '.join(names)}.")
    return name or ("policy" if "policy" in names else "heatmap")


def plan_export(run: Run, out: Path, figure: str | None = None) -> dict[str, list[Path]]:
    """For each figure's name, or for "table", the files to write.

    A name with no suffix is a folder for all the figures, as PNG and JPG. A picture's name gets
    one figure, or with `figure="all"` is the pattern for all of them.
    """
    suffix = out.suffix.lower()
    if suffix in FORMATS:
        if figure:
            raise InputError(f"A figure cannot be written as {suffix}.")
        return {"table": [out]}
    if suffix and suffix not in PICTURES and not out.is_dir():
        raise InputError(f"Cannot export as {suffix}. Use {', '.join([*FORMATS, *PICTURES])}.")
    names = figure_names(view := RunView.of(run))
    one = figure_named(view, None if figure == "all" else figure)
    chosen = [figure] if figure and figure != "all" else [name for name in names if names[name]]
    if suffix not in PICTURES:
        return {name: [out / f"{name}.png", out / f"{name}.jpg"] for name in chosen}
    if figure == "all":
        return {name: [out.with_stem(f"{out.stem}-{name}")] for name in chosen}
    return {one: [out]}


def export(run: Run, plan: dict[str, list[Path]]) -> list[Path]:
    if "table" in plan:
        export_table(run, plan["table"][0])
        return plan["table"]
    from tui_lake.render.figures import write_figure

    run_view = RunView.of(run)
    return [path for name, paths in plan.items() for path in write_figure(run_view, name, paths)]
