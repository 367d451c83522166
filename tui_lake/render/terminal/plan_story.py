"""A planner's progress in words."""

from tui_lake.render.layers import value_name
from tui_lake.render.run_view import RunView
from tui_lake.text import count, duration


def stage_wordings(run: RunView) -> list[str]:
    """Where it stands, or how it ended. The longest wording comes first."""
    plan = run.plan
    if plan is None or run.is_finished:
        ending = "Solved in" if plan is None else "Settled in" if plan.is_settled else "Stopped at"
        effort = f"{ending} {count(len(run.residuals), 'iteration')}"
        return [f"{effort} and {duration(run.seconds)}", effort]
    if len(plan.stages) == 1:
        now = f"iteration {plan.iteration:,}"
        if not plan.is_between_stages or not plan.iteration:
            return [f"{now}: working out {value_name(plan.iteration)}", now]
        now = f"{now}: {value_name(plan.iteration)}"
        return [f"{now}, which moved by up to {plan.history.residual[-1]:.2g}", now]
    if plan.stage == "evaluation":
        doing = f"evaluated in {count(plan.sweep, 'sweep')}"
        doing = doing if plan.is_between_stages else f"evaluating, sweep {plan.sweep:,}"
    else:
        arrows = count(int(plan.turned.sum()), "arrow")
        doing = f"improved {arrows}" if plan.is_between_stages else f"improving, {arrows} so far"
    return [f"iteration {plan.iteration:,}: {doing}", doing]


def stage_entries(run: RunView) -> list[tuple[int, tuple[str, ...], bool]]:
    """For the log: an iteration, wordings of what it did, and whether that is an event."""
    assert run.plan
    history, entries = run.plan.history, list[tuple[int, tuple[str, ...], bool]]()
    if len(run.plan.stages) > 1:
        sweep = history.length[1:2].sum() or history.length[:1].sum() // max(run.plan.sweep, 1)
        for at in range(min(len(history.length), 400)):
            if at % 2:
                arrows = count(int(history.new_arrows[at]), "arrow")
                entries.append((at // 2 + 1, (f"improved {arrows}", arrows), False))
            else:
                sweeps = count(int(history.length[at] // max(sweep, 1)), "sweep")
                entries.append((at // 2 + 1, (f"evaluated in {sweeps}", "evaluated"), False))
        return entries
    for number in (1, 2, 3, *(k * 10**power for power in range(1, 8) for k in (1, 3))):
        if number <= len(history.length):
            change = history.residual[number - 1]
            brief = (f"change {change:.2g}", f"change {change:.0e}")
            entries.append((number, (f"largest {brief[0]}", *brief), False))
    if run.is_finished and len(turns := history.new_arrows.nonzero()[0]):
        wordings = ("last change of an arrow", "last new arrow", "last arrow")
        entries.append((int(turns[-1]) + 1, wordings, True))
    return entries
