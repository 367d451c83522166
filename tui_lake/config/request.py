"""What a user asks for: a few settings, each checked, with the rest left open."""

import re
from collections.abc import Iterator, Mapping
from reprlib import repr as short_repr
from typing import TYPE_CHECKING, Any, Unpack

from tui_lake.config.algorithms import ALGORITHMS, name_of
from tui_lake.config.fixed_policy import FixedPolicy
from tui_lake.config.model import SETTINGS
from tui_lake.config.own_learners import names_code
from tui_lake.config.setting import AUTO, Setting
from tui_lake.config.typed_values import understand
from tui_lake.config.usual_names import meant_by
from tui_lake.config.world_file import WorldFile
from tui_lake.errors import InputError
from tui_lake.rule.learner import Algorithm

if TYPE_CHECKING:
    from tui_lake.config.keywords import Keywords

_OVERRULES = {
    "episodes": ("steps",),
    "steps": ("episodes",),
    "success_rate": ("slippery",),
    "alpha_decay": ("alpha_schedule",),
    "epsilon_decay": ("epsilon_schedule", "epsilon_rate"),
    "epsilon_rate": ("epsilon_schedule", "epsilon_decay"),
}


class Config(Mapping[str, Any]):
    """The settings that you choose, by name. A run takes the rest from the preset and the world.

    >>> Config(map="8x8", episodes="1e4").merge(steps=500)
    Config(steps=500, map='8x8')
    """

    def __init__(self, /, **chosen: "Unpack[Keywords]") -> None:
        checked = {name: _checked(setting_named(name), value) for name, value in chosen.items()}
        # A built-in learner's setting is the same one, however it is given.
        for name in checked.get("params", {}).keys() & SETTINGS.keys():
            checked[name] = _checked(SETTINGS[name], checked["params"].pop(name))
        if checked.get("params") == {}:
            del checked["params"]
        self._chosen = {name: checked[name] for name in SETTINGS if name in checked}
        for name in ("alpha", "epsilon"):
            start, floor = checked.get(name, 1), checked.get(f"{name}_min", 0)
            if floor > start:
                raise InputError(f"{name}_min ({floor:g}) is above {name} ({start:g}).")
        if checked.get("slippery") is False and checked.get("success_rate", 1) != 1:
            raise InputError("success_rate is for slippery ice, and slippery is off.")

    def __getitem__(self, name: str) -> Any:
        return self._chosen[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._chosen)

    def __len__(self) -> int:
        return len(self._chosen)

    def __repr__(self) -> str:
        return f"Config({', '.join(f'{name}={value!r}' for name, value in self.items())})"

    @property
    def env(self) -> str | WorldFile:
        """The world that is asked for, which is the one setting needed before all others."""
        env: str | WorldFile = self.get("env", SETTINGS["env"].default)
        return env

    def merge(self, /, **changes: "Unpack[Keywords]") -> "Config":
        """Lay changes over this request, dropping the earlier choices that they overrule.

        Files, flags, the form, sweeps and remedies all combine in this one way.
        """
        kept, later = dict(self), Config(**changes)
        for name in later:
            for overruled in _OVERRULES.get(name, ()):
                kept.pop(overruled, None)
        for name in ("alpha", "epsilon"):
            floor = f"{name}_min"
            if later.get(name, 1) < kept.get(floor, 0) or kept.get(name, 1) < later.get(floor, 0):
                kept.pop(floor if name in later else name, None)
        if "env" in later and "env" in self and _stem(later.env) != _stem(self.env):
            for name in ("env_args", "bins", "bounds"):
                kept.pop(name, None)
        if "algorithm" in later and name_of(later["algorithm"]) in ALGORITHMS:
            kept.pop("params", None)
        if "params" in later:
            later = Config(**{**later, "params": kept.get("params", {}) | later["params"]})
        if later.get("slippery") is False:
            kept.pop("success_rate", None)
        return Config(**{**kept, **later})

    def as_json(self) -> dict[str, Any]:
        """In plain values, from which `Config(**values)` makes this request again."""
        return {name: as_json(value) for name, value in self.items()}

    def without(self, *names: str) -> "Config":
        """Hand these settings back to the preset."""
        params = {n: value for n, value in self.get("params", {}).items() if n not in names}
        kept = {**self, "params": params}
        return Config(**{name: value for name, value in kept.items() if name not in names})


def as_json(value: Any) -> Any:
    if isinstance(value, WorldFile | FixedPolicy):
        return value.as_json()
    return name_of(value) if isinstance(value, Algorithm) else value


def setting_named(name: str) -> Setting:
    if name not in SETTINGS:
        hint = f" Did you mean {meant}?" if (meant := meant_by(name, SETTINGS)) else ""
        raise InputError(f"There is no setting {short_repr(name)}.{hint}")
    return SETTINGS[name]


def _stem(env: str | WorldFile) -> str:
    """A world's name without its module, folder or version, however it is spelled."""
    return re.sub(r"^.*[:/]|-v\d+$", "", str(env).lower().replace("_", "-"))


def _checked(setting: Setting, typed: Any) -> Any:
    if setting.name == "env" and (isinstance(typed, tuple) or hasattr(typed, "action_space")):
        raise InputError(
            "A Config takes a world's name. Give an instance or arrays beside it, as in "
            "train(Config(), env=env)."
        )
    value = understand(setting, typed)
    if setting.name == "algorithm":
        if isinstance(value, Algorithm):
            return name_of(value) if value in ALGORITHMS.values() else value
        if isinstance(value, str) and names_code(value):
            return value
    return AUTO if value is AUTO and setting.default is AUTO else setting.checked(value)
