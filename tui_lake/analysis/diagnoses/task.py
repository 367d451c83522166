"""What holds even the optimal policy below the ceiling: the world, the limit, the aim."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tui_lake.analysis.diagnoses.terms import HOPELESS, LENGTH, Diagnosis, Remedy
from tui_lake.analysis.evaluation import follow
from tui_lake.analysis.planning import best_total
from tui_lake.analysis.scores import ceiling, optimum
from tui_lake.config import SETTINGS, Settings, defaults
from tui_lake.config.limits import MAX_STEP_LIMIT
from tui_lake.text import count, number, percent
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.lake_maps import with_path
from tui_lake.worlds.world import World

_LONGER = 5
_LIMIT_COSTS = 0.8
_SETTING_COSTS = 0.9
_REWARDS = ("goal_reward", "hole_reward", "step_reward")


def about_the_task(config: Settings, world: World) -> Iterator[Diagnosis]:
    model, best = world.exact_model, ceiling(world).success
    longer = min(max(_LONGER * world.max_steps, _usual_limit(config)), MAX_STEP_LIMIT)
    # On a huge lake, working out a longer limit would take longer than the run.
    affordable = longer * model.reward.size < 4e9
    with_time = best
    if best < _LIMIT_COSTS and affordable:
        with_time = _best_success(world, longer)

    if with_time < HOPELESS and world.headline == "success":
        yield _unwinnable(config, world, best)
        return
    if best < _LIMIT_COSTS * with_time and _aims_at_goal(config, world, longer):
        yield Diagnosis(
            "step-limit",
            f"The step limit holds the score down: no policy can pass {percent(best)} in "
            f"{count(world.max_steps, 'step')}, but with {longer:,} one reaches "
            f"{percent(with_time)}.",
            Remedy(f"allow {longer:,} steps", {"max_steps": longer}),
        )
    if optimum(world, config.gamma).success < _SETTING_COSTS * best:
        yield from _wrong_aim(config, world, best)


@lru_cache(maxsize=8)
def _best_success(world: World, steps: int) -> float:
    """Remembered, since every run of a sweep asks the same."""
    return best_total(world.exact_model, world.exact_model.success, steps)


def _aims_at_goal(config: Settings, world: World, steps: int) -> bool:
    """Where the rewards are the task, the best policy may have no use for the goal."""
    if world.headline == "success":
        return True
    best = optimum(world, config.gamma)
    return best.success < _LIMIT_COSTS * follow(world.exact_model, best.policy, steps).success


def _usual_limit(config: Settings) -> int:
    return build_world(replace(config, max_steps=None)).max_steps


def _unwinnable(config: Settings, world: World, best: float) -> Diagnosis:
    rows = world.map_rows
    opened = with_path(rows) if rows else rows
    blocking = [
        tile for tile, now in zip("".join(rows), "".join(opened), strict=True) if tile != now
    ]
    if blocking:
        some = count(len(blocking), "wall or hole" if "#" in blocking else "hole")
        some = some.replace("wall or holes", "walls or holes")
        return Diagnosis(
            "unwinnable",
            "This lake cannot be won: the ceiling is 0%, as every way from S to G crosses at "
            f"least {some}.",
            Remedy(f"turn {some} to ice", {"map": opened}),
        )
    if not (rows and config.slippery):
        return Diagnosis(
            "unwinnable",
            f"This world cannot be won: the best policy's chance is {number(best)}.",
            Remedy("change the world so that the goal is within reach", by_hand=True),
        )
    return Diagnosis(
        "unwinnable",
        "This lake cannot be won in practice: there is a path, but on this ice the best possible "
        f"policy reaches the goal with probability {number(best)}.",
        Remedy("turn slipping off", {"slippery": False}),
    )


def _wrong_aim(config: Settings, world: World, best: float) -> Iterator[Diagnosis]:
    """The optimal policy itself is far below the ceiling: blame the rewards or the discount."""
    aimed = optimum(world, config.gamma).success
    if world.headline != "success":  # The rewards are the task, and arriving is only a part of it.
        return
    if "goal_reward" in config.takes:
        plain_world = build_world(
            replace(config, **{name: SETTINGS[name].default for name in _REWARDS})
        )
        plain = optimum(plain_world, config.gamma).success
        if aimed < _SETTING_COSTS * plain:
            yield Diagnosis(
                "reward-misleads",
                "The rewards pay for something other than the goal: the policy that earns most "
                f"reaches G {percent(aimed)} of the time, against {percent(plain)} if only G paid.",
                Remedy("pay for the goal alone", resets=_REWARDS),
            )
            return
    others = {}
    for gamma in (0.99, 0.995, 0.999):  # The lowest that will do, as it is the easiest to learn.
        others[gamma] = optimum(world, gamma).success
        if others[gamma] >= _SETTING_COSTS * best and aimed < _SETTING_COSTS * others[gamma]:
            break
    gamma = max(others, key=others.__getitem__)
    if aimed < _SETTING_COSTS * others[gamma]:
        values = config.values() | {"learner": config.learner}
        is_short = gamma > config.gamma and defaults.is_short(values, world.scale)
        habit = "a quicker, riskier way" if gamma > config.gamma else "too slow a way"
        yield Diagnosis(
            "discount",
            f"Gamma {config.gamma:g} prefers {habit}: its optimal policy succeeds "
            f"{percent(aimed)} of the time, against {percent(others[gamma])} at gamma {gamma:g} "
            f"and a ceiling of {percent(best)}.",
            Remedy(f"set gamma to {gamma:g}", {"gamma": gamma}, LENGTH if is_short else ()),
        )
