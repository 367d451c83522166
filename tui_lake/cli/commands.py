"""Every command's flags, and the refusals that can be made at once. The work is in its own module.

Nothing here imports NumPy, so help, completion and a mistyped flag never wait for it.
"""

import os
import sys
from math import isnan
from pathlib import Path
from typing import Any

import click

from tui_lake.cli.hints import HintingGroup
from tui_lake.cli.options import (
    PATH,
    Asked,
    check_free,
    check_run_path,
    file_argument,
    force_option,
    json_option,
    run_out_option,
    with_config,
    with_settings,
)
from tui_lake.config import Config
from tui_lake.config.algorithms import PLANNERS
from tui_lake.errors import InputError
from tui_lake.render.figure_list import FIGURE_LIST
from tui_lake.version import __version__

DEFAULT_FPS = 2.5
_RANKED_BY = (
    *("score", "reward", "length", "error", "time"),
    *("success", "mean_return", "value", "recent_return", "mean_error", "iterations", "backups"),
)
_FIGURES = (*FIGURE_LIST, "all")
_EXAMPLES = [
    "tui-lake --env dyna-maze",
    "tui-lake train --map 8x8 --out lake.npz",
    "tui-lake export lake.npz --out policy.png",
    "tui-lake lesson cliff",
    "tui-lake solve --env Blackjack-v1",
    "tui-lake sweep --vary algorithm=q-learning,sarsa",
]

actions_option = click.option(
    "--actions",
    metavar="A,B,...",
    help="What FILE's columns are, or its policy's numbers, as in up,right,down,left.",
)


@click.group(
    cls=HintingGroup,
    examples=_EXAMPLES,
    invoke_without_command=True,
    options_metavar="",
    subcommand_metavar="[COMMAND] [OPTIONS]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.option("--load", type=PATH, metavar="FILE", help="Open a run or a table in the app.")
@actions_option
@click.option("--ascii", "only_ascii", is_flag=True, help="Draw with ASCII characters only.")
@click.version_option(__version__, message="%(prog)s %(version)s")
@with_settings
@click.pass_context
def app(
    context: click.Context,
    settings: Asked,
    load: Path | None,
    actions: str | None,
    only_ascii: bool,
) -> Any:
    """Train and inspect tabular reinforcement-learning agents. With no command, open the app."""
    if only_ascii:
        os.environ["TUI_LAKE_ASCII"] = "1"
    if actions and not load:
        raise InputError("--actions goes with a file: after --load FILE, or after a command.")
    if command := context.invoked_subcommand:
        if settings.flags or settings.file or load:
            raise InputError(f"Settings go after the command: tui-lake {command} --name value.")
        return 0
    config = settings.config()
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        raise InputError(
            "The app needs a terminal (over SSH, use ssh -t). Without one, use tui-lake train, "
            "solve, eval, show, export, pipeline or sweep; see tui-lake --help."
        )
    return app.work_of("tui.launch").launch(config, load, actions)


@app.command()
@run_out_option
@click.option(
    "--resume",
    type=PATH,
    metavar="FILE",
    help="Carry on from a run or a table. --episodes and --steps are totals.",
)
@actions_option
@json_option
@force_option
@with_config
def train(config: Config, out: Path | None, resume: Path | None, **options: Any) -> Any:
    """Train without the app. Ctrl+c saves what there is."""
    if options["actions"] and not resume:
        raise InputError("--actions goes with --resume FILE.")
    in_place = bool(out and resume and out.resolve() == resume.resolve())
    check_run_path(out, options["force"] or in_place)
    return app.work_of("cli.train").train(config, out, resume, in_place, **options)


@app.command()
@click.option(
    "--method",
    type=click.Choice(list(PLANNERS)),
    metavar="NAME",
    help=f"One of: {', '.join(PLANNERS)}. [default: value-iteration]",
)
@run_out_option
@json_option
@force_option
@with_config
def solve(config: Config, force: bool, **options: Any) -> None:
    """Work out the optimal policy from the world's rules."""
    check_run_path(options["out"], force)
    app.work_of("cli.solve").solve(config, **options)


@app.command("eval")
@file_argument
@actions_option
@click.option(
    "--test-episodes",
    type=click.IntRange(0, 10_000_000),
    metavar="N",
    help="How many real episodes to play. By default 1,000, or fewer if they are long.",
)
@json_option
@with_config
def evaluate(config: Config, **options: Any) -> None:
    """Score a run, a table or a policy exactly, and over real episodes."""
    app.work_of("cli.evaluate").evaluate(config, **options)


@app.command()
@file_argument
@actions_option
@with_config
def show(config: Config, **options: Any) -> None:
    """Print the policy on its grid, and the Q-table."""
    app.work_of("cli.show").show(config, **options)


@app.command()
@file_argument
@actions_option
@click.option(
    "--fps",
    type=click.FloatRange(0.01, 100_000),
    default=DEFAULT_FPS,
    metavar="X",
    show_default=True,
    help="Frames a second.",
)
@click.option("--ansi", is_flag=True, help="Show Gymnasium's own text frames.")
@click.option("--window", is_flag=True, help="Play in a pygame window.")
@click.option("--gif", type=PATH, metavar="FILE", help="Write a GIF instead of playing.")
@force_option
@with_config
def replay(config: Config, fps: float, gif: Path | None, force: bool, **options: Any) -> None:
    """Play one greedy episode. --seed chooses which."""
    if isnan(fps):
        raise InputError("--fps must be a number.")
    check_free([gif] if gif else [], force)
    app.work_of("cli.replay").replay(config, fps=fps, gif=gif, **options)


@app.command()
@file_argument
@actions_option
@click.option(
    "--out",
    type=PATH,
    required=True,
    help="A table (.npy .csv .json .pkl), its policy (.txt), a figure (.png .jpg .svg), or a "
    "folder for all figures.",
)
@click.option(
    "--figure",
    type=click.Choice(_FIGURES),
    metavar="NAME",
    help=f"One of: {', '.join(_FIGURES)}. [default: policy]",
)
@click.option("--course", is_flag=True, help="Write the .pkl as the Hugging Face course's dict.")
@force_option
@with_config
def export(config: Config, out: Path, course: bool, **options: Any) -> None:
    """Write the table for other programs, or draw figures."""
    if course and out.suffix.lower() != ".pkl":
        raise InputError("--course writes a pickle: give --out a name ending in .pkl.")
    app.work_of("cli.export").write(config, out=out, course=course, **options)


@app.command()
@click.option("--vary", multiple=True, metavar="NAME=A,B,C", help="A setting and its values.")
@click.option(
    "--seeds", type=int, metavar="N", help="Run each combination on seeds 0 to N-1. [default: 10]"
)
@click.option(
    "--out", type=PATH, metavar="FOLDER", help="Where to write. By default, in saved_tables/."
)
@click.option("--resume", type=PATH, metavar="FOLDER", help="Carry on with the sweep there.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many runs at once. By default, one on each core.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster.")
@click.option(
    "--rank-by",
    type=click.Choice(_RANKED_BY),
    metavar="NAME",
    help="score (of the greedy policy; the default), reward (while training), length (of "
    "episodes), error (from the exact values; the default with --policy) or time. Or a figure by "
    "its JSON name: success, mean_return, value, recent_return, mean_error, iterations or backups.",
)
@json_option
@force_option
@with_settings
def sweep(settings: Asked, **options: Any) -> Any:
    """Compare settings over many seeds. The same command carries on after an interruption."""
    if options["jobs"] and options["scheduler"]:
        raise InputError("--jobs is for this machine; with --scheduler the cluster decides.")
    has_plan = any(options[name] for name in ("vary", "seeds", "out"))
    others = settings.flags.keys() - {"env", "algorithm"}
    if options["resume"] and (has_plan or settings.file or others):
        raise InputError("--resume takes the whole sweep from its folder; leave the rest out.")
    return app.work_of("cli.sweep").sweep(settings, **options)


@app.command()
@click.option("--episodes", metavar="N", help="Episodes on each lake. [default: 20000]")
@click.option("--skip-animation", is_flag=True, help="Do not play the greedy episodes.")
@click.option(
    "--out", type=PATH, metavar="FOLDER", help="Where to write. By default, in saved_tables/."
)
@click.option("--svg", is_flag=True, help="Write each figure as SVG too.")
@force_option
def pipeline(episodes: str | None, **options: Any) -> None:
    """Run the classic tutorial, on slippery and on firm ice."""
    base = Config(preset="classic", **({"episodes": episodes} if episodes else {}))
    app.work_of("cli.pipeline").pipeline(base, **options)


@app.command()
@click.argument("name", required=False)
@click.option(
    "--out", type=PATH, metavar="FOLDER", help="Where to write. By default, in saved_tables/."
)
@json_option
@force_option
def lesson(name: str | None, as_json: bool, **options: Any) -> None:
    """Run a classic experiment, or a lesson's .toml. With no name, list them."""
    if name is None:
        app.work_of("cli.lesson").list_lessons(as_json)
    else:
        app.work_of("cli.lesson").lesson(name, as_json=as_json, **options)


@app.command()
def worlds() -> None:
    """List the built-in worlds, for --env."""
    app.work_of("cli.worlds").list_worlds()
