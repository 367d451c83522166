"""A run's score and diagnoses in words."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from tui_lake.render.terminal.look import Look
from tui_lake.text import count, number, percent
from tui_lake.worlds.world import World

if TYPE_CHECKING:
    from tui_lake.analysis.diagnoses import Diagnosis
    from tui_lake.analysis.sampling import Sample
    from tui_lake.analysis.scores import Score


def headline_format(world: World) -> Callable[[float], str]:
    return percent if world.headline == "success" else number


def score_table(score: "Score", world: World, gamma: float, look: Look) -> list[Text]:
    if score.sample:
        return [describe_sample(score.sample)]
    muted, limit = look.style("muted"), f"within {count(world.max_steps, 'step')}"
    rows = (
        ("success", score.success, score.best_success, percent, limit),
        ("return", score.mean_return, score.best_return, number, limit),
        ("value", score.value, score.best_value, number, f"at gamma {gamma:g}"),
    )
    return [Text(f"{'exact':>18}{'best possible':>15}", muted)] + [
        Text.assemble(
            f"{name:8}", (f"{show(got):>10}", "bold"), f"{show(best):>15}", (f"   {note}", muted)
        )
        for name, got, best, show, note in rows
        if got is not None and best is not None
    ]


def describe_sample(sample: "Sample") -> Text:
    low, high = sample.return_interval
    parts = [f"return {number(sample.mean_return)} ({number(low)} to {number(high)})"]
    if sample.success is not None and sample.success_interval:
        low, high = sample.success_interval
        parts.insert(0, f"success {percent(sample.success)} ({percent(low)} to {percent(high)})")
    episodes = count(sample.episodes, "real Gymnasium episode")
    return Text(f"Sampled over {episodes}, with 95% intervals: {', '.join(parts)}.")


def describe_diagnosis(diagnosis: "Diagnosis", look: Look) -> Text:
    remedy, flags = diagnosis.remedy, diagnosis.remedy.as_flags()
    aim = "To score it afresh" if remedy.rescores or remedy.columns else "To mend it"
    advice = f" {aim}, {remedy.label}{f' ({flags})' if flags else ''}."
    return Text.assemble(
        (f"{diagnosis.code}: ", look.style("bad")), diagnosis.message, (advice, look.style("muted"))
    )
