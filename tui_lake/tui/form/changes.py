"""Changing one row of the form, and setting aside the choices that then do not apply."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from tui_lake.config import SETTINGS, Config, Settings, WorldFile
from tui_lake.config.algorithms import algorithm_named, can_predict
from tui_lake.config.setting import AUTO
from tui_lake.errors import InputError
from tui_lake.worlds.catalogue import built_in_kind, made_whole, preview
from tui_lake.worlds.drawing import without_world


def world_name(env: str | WorldFile) -> str | WorldFile:
    """The same however a built-in world was spelled."""
    kind = built_in_kind(env)
    return kind.name if kind else env


def _left_behind(draft: Config, algorithm: object) -> list[str]:
    """What another algorithm would refuse, as opposed to ignore."""
    if algorithm is AUTO:
        return ["params"]
    learner = algorithm_named(Config(algorithm=algorithm)["algorithm"])
    foreign = [name for name in draft.get("params", ()) if name not in learner.settings]
    return foreign + ["policy"] * (not can_predict(learner))


def changed(
    draft: Config, change: Mapping[str, object], earlier: Iterable[Config], idle: dict[str, object]
) -> tuple[Config, Settings]:
    """The new draft, and a preview of it. Raises InputError.

    Each world keeps its own settings, as it last had them in the `earlier` drafts. Other choices
    wait in `idle` while they have no effect, such as planning steps under SARSA.
    """
    automatic = [name for name in change if change[name] is AUTO]
    given = {name: value for name, value in change.items() if name not in automatic}
    params = {name: given.pop(name) for name in given.keys() - SETTINGS.keys()}
    if "algorithm" in change and change["algorithm"] != draft.get("algorithm"):
        automatic += _left_behind(draft, change["algorithm"])
    elif given.get("policy") and not can_predict(preview(draft).learner):
        automatic.append("algorithm")
    new = draft.without(*automatic).merge(**given, params=params)
    if world_name(new.env) != world_name(draft.env):
        own = {world_name(each.env): each for each in earlier}.get(world_name(new.env), Config())
        named = {"env": new.env} if "env" in new else {}
        new = Config(**without_world(new), **own.without("env", *without_world(own)), **named)
    in_use = preview(made_whole(new)).in_use().keys()
    unused = {name: value for name, value in new.items() if name not in in_use}
    new = new.without(*unused)
    for name in (idle.keys() & in_use) - new.keys():
        with suppress(InputError):
            new = Config(**new, **{name: idle.pop(name)})
    idle |= unused
    return new, preview(new)
