"""From settings and the values to try, to a request for each combination."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import product
from math import prod
from typing import Any, NamedTuple

from tui_lake.config import SETTINGS, Config, Setting
from tui_lake.config.algorithms import PLANNERS, algorithm_named
from tui_lake.config.model import own_settings
from tui_lake.config.own_learners import OwnLearner
from tui_lake.config.request import setting_named
from tui_lake.config.setting import as_text
from tui_lake.config.typed_values import understand
from tui_lake.errors import InputError
from tui_lake.storage.policy_file import with_its_policy
from tui_lake.worlds.catalogue import made_whole

MAX_RUNS = 100_000
MAX_VARIANTS = 2_000


class Variant(NamedTuple):
    """One combination of the varied settings."""

    labels: dict[str, str]
    config: Config

    @property
    def title(self) -> str:
        return title_of(self.labels) or "planned once" * self.plans or "all seeds"

    @property
    def plans(self) -> bool:
        """A planner has no luck, so one run says all that many would."""
        return self.config.get("algorithm") in PLANNERS

    @property
    def own_learner(self) -> OwnLearner | None:
        learner = self.config.get("algorithm")
        return learner if isinstance(learner, OwnLearner) else None

    def having(self, **values: Any) -> "Variant":
        return self._replace(config=Config(**{**self.config, **values}))


def title_of(labels: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={label}" for name, label in labels.items())


def variants_of(
    base: Config, vary: Mapping[str, list[Any]], seeds: int, fixed: Mapping[str, Any]
) -> list[Variant]:
    """Each holds its world's file, its policy and its learner as they are at this moment."""
    if "seed" in {*base, *vary, *fixed}:
        raise InputError("A sweep uses the seeds 0 to N-1. Give N as seeds, not seed.")
    check_size(prod(len(values) or 1 for values in vary.values()), 1)
    named = vary.get("algorithm") or [{**base, **fixed}.get("algorithm")]
    learners = {each: _own_learner(each) for each in map(_as_algorithm, filter(None, named))}
    own = {
        name: setting
        for learner in filter(None, learners.values())
        for name, setting in own_settings(learner).items()
        if name not in SETTINGS
    }
    options = {name: _options(name, values, own) for name, values in vary.items()}
    check_size(prod(map(len, options.values())), seeds)

    variants, policies = [], dict[str, Any]()
    for labels in product(*options.values()):
        chosen = dict(zip(options, labels, strict=True))
        values = {name: options[name][label] for name, label in chosen.items()}
        params = {**fixed.get("params", {}), **values.pop("params", {})}
        params |= {name: values.pop(name) for name in own if name in values}
        config = base.merge(**{**fixed, **values, "params": params})
        config = _suited_to(learners.get(config.get("algorithm")), config, own)
        variants.append(Variant(chosen, _with_policy(made_whole(config), policies)))
    return variants


def check_size(variants: int, seeds: Any) -> None:
    if type(seeds) is not int or seeds < 1 or variants < 1:
        raise InputError(f"seeds must be a whole number from 1 up, not {seeds!r}.")
    if variants > MAX_VARIANTS or variants * seeds > MAX_RUNS:
        raise InputError(
            f"This sweep has {variants * seeds:,} runs ({variants:,} combinations x {seeds:,} "
            f"seeds). The limit is {MAX_RUNS:,} runs and {MAX_VARIANTS:,} combinations."
        )


def _as_algorithm(value: Any) -> Any:
    return Config(algorithm=value)["algorithm"]


def _own_learner(algorithm: Any) -> OwnLearner | None:
    found = algorithm_named(algorithm)
    return found if isinstance(found, OwnLearner) else None


def _options(name: str, values: list[Any], own: Mapping[str, Setting]) -> dict[str, Any]:
    """The checked values, by their labels."""
    if name not in SETTINGS and name not in own and (like := get_close_matches(name, own, n=1)):
        raise InputError(f"There is no setting {name!r}. Did you mean {like[0]}?")
    setting = own.get(name) or setting_named(name)
    if not values:
        raise InputError(f"{name} is varied over no values.")
    if name in own:
        checked = [setting.checked(understand(setting, value)) for value in values]
    else:
        checked = [Config(**{name: value}).get(name, {}) for value in values]
    if name != "algorithm":
        return {as_text(value): value for value in checked}
    labelled = [(str(_own_learner(value) or value), value) for value in checked]
    _refuse_namesakes(labelled)
    return dict(labelled)


def _refuse_namesakes(labelled: Iterable[tuple[str, Any]]) -> None:
    seen: dict[str, Any] = {}
    for label, algorithm in labelled:
        if seen.setdefault(label, algorithm) != algorithm:
            raise InputError(f"Two learners are called {label}. Give each a title of its own.")


def _suited_to(learner: OwnLearner | None, config: Config, own: Mapping[str, Setting]) -> Config:
    """With the learner itself, and without the settings that only other users' learners have."""
    config = config.without(*(own.keys() - (learner.settings if learner else ())))
    return Config(**{**config, "algorithm": learner}) if learner else config


def _with_policy(config: Config, read: dict[str, Any]) -> Config:
    """A policy's file is read once for each world."""
    if not config.get("policy"):
        return config
    key = repr([(n, v) for n, v in config.items() if n == "policy" or SETTINGS[n].group == "World"])
    if key not in read:
        read[key] = with_its_policy(config)["policy"]
    return Config(**{**config, "policy": read[key]})
