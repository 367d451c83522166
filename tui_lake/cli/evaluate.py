from contextlib import nullcontext
from pathlib import Path

from tui_lake.analysis.sampling import Sample, sample_score, usual_sample
from tui_lake.analysis.scores import on_other_ice
from tui_lake.cancelling import meanwhile
from tui_lake.cli.opening import open_file
from tui_lake.cli.output import Printer, print_json, title
from tui_lake.config import Config
from tui_lake.render.terminal.scores import describe_sample
from tui_lake.storage.course import describe_grade, graded_import
from tui_lake.text import percent
from tui_lake.training.curve import is_slow_to_score
from tui_lake.training.run import Run
from tui_lake.training.summary import sample_figures


def evaluate(
    settings: Config, file: Path, actions: str | None, test_episodes: int | None, as_json: bool
) -> None:
    run = open_file(file, actions, settings, "eval")

    sample = other = None
    # Gymnasium is as slow to make and play a large lake as we are to score it.
    scoring = meanwhile(lambda: (run.score, run.diagnoses))
    with scoring if is_slow_to_score(run.world) else nullcontext():
        if test_episodes is None:
            sample = _usual_sample(run)
        elif test_episodes:
            sample = sample_score(run.world, run.policy, run.config.seed, test_episodes)
    if run.ice_is_assumed:
        other = on_other_ice(run.config, run.policy)
    model = graded_import(run) if sample else None
    if as_json:
        figures = {"sampled_success": None, "sampled_return": None} | sample_figures(sample)
        if other:
            figures["other_ice"] = other._asdict()
        if model:
            figures["course"] = {key: model[key] for key in ("mean_reward", "std_reward", "score")}
        print_json(run, file, **figures)
        return

    printer = Printer()
    printer.print(title(run))
    if run.world.model or not sample:
        printer.score(run)
    if other:
        printer.print(
            f"On {other.ice} it succeeds {percent(other.success)} of the time, of a possible "
            f"{percent(other.best_success)}."
        )
    if sample:
        printer.print(describe_sample(sample))
    if model:
        printer.print(*describe_grade(model))


def _usual_sample(run: Run) -> Sample:
    """With no model, that is the run's own score, unless it was stopped part of the way."""
    is_part_way = not run.finished and (run.steps > 0 or run.source == "trained")
    own = None if run.world.model or is_part_way else run.score.sample
    return own or usual_sample(run.world, run.policy, run.config.seed)
