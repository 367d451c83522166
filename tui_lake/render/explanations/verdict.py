"""A run's result in a sentence."""

from typing import NamedTuple

from tui_lake.analysis.scores import is_close_estimate, is_near_optimal, truth_about
from tui_lake.render.run_view import RunView
from tui_lake.render.terminal.scores import headline_format
from tui_lake.text import count, number, percent


class Verdict(NamedTuple):
    score: str
    """As in "74.0% success"."""
    judgement: str
    is_good: bool = False


def verdict_on(run: RunView, *, so_far: bool = False) -> Verdict:
    """A learner aims at discounted value, so it is judged by that, and shown beside the ceiling."""
    point, is_success = run.curve[-1], run.world.headline == "success"
    show = headline_format(run.world)
    got = run.headline(point)
    score = f"{show(got)} success" if is_success else f"return {show(got)}"
    if run.target is None:
        spread = (
            f" (95%: {show(point.low)} to {show(point.high)})" if point.low < point.high else ""
        )
        return Verdict(score, f"sampled from real episodes{spread}")

    if run.config.policy:
        return _on_an_estimate(run, score)

    ceiling, optimal = run.target
    bound = f"no policy can pass {show(ceiling)}"
    if show(ceiling).startswith(">"):
        bound = "the best policy hardly ever fails"
    elif is_success and show(ceiling) == show(1):
        bound = "the best policy never fails"
    if not run.known.any() and run.method == run.config.method:  # Not an import of zeros.
        return Verdict(score, f"before any {'backup' if run.plan else 'training'}; {bound}")
    if so_far or run.values is None:
        return Verdict(f"{score} so far" if run.steps else score, bound)
    value, best = run.values
    gamma, at_top = f"γ {run.config.gamma:g}", show(got) == show(ceiling)
    if not is_near_optimal(value, best):
        if show(got) == show(optimal) or got > optimal:
            return Verdict(score, f"its route is slower than is optimal for {gamma}; {bound}")
        aim = f"; {'planning' if run.plan else 'learning'} at {gamma} can reach {show(optimal)}" * (
            show(optimal) != show(ceiling)
        )
        return Verdict(score, f"short of the best{aim}; {bound}")
    is_optimal = value >= best - 1e-7 * abs(best)
    judgement = f"optimal for {gamma}" if is_optimal else f"within 2% of optimal for {gamma}"
    if ceiling <= 0 and is_success:
        return Verdict(score, "no policy can reach the goal")
    if at_top and not show(got).startswith(">"):
        return Verdict(score, "the best possible", True)
    return Verdict(score, f"{judgement}; {bound}", True)


def _on_an_estimate(run: RunView, score: str) -> Verdict:
    """The score of a fixed policy is a fact about it. What is judged is the values."""
    truth, error = truth_about(run.world, run.policy, run.config.gamma), run.curve[-1].error
    largest = float(abs(truth.values[truth.met]).max())
    off = (
        "its values are exact" if error <= 1e-6 * largest else f"its values are off by {error:.2g}"
    )
    return Verdict(score, f"the fixed policy's score; {off}", is_close_estimate(error, largest))


def best_possible(run: RunView) -> str:
    """What there is to aim at, before any training."""
    if run.target is None:
        return "Scores here are sampled from real episodes."
    limit = f"within {count(run.world.max_steps, 'step')}"
    if run.world.headline == "success":
        return f"The best policy succeeds {percent(run.target.ceiling)} of the time, {limit}."
    return f"The best policy earns {number(run.target.ceiling)} an episode, {limit}."
