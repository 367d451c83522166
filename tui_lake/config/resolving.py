"""From a request to complete settings. This is the only place where precedence is decided.

Later ones win: what each setting declares; the preset with the world's part of it, or for `default`
what suits the learner and the world, and then the world's hints; what the world itself implies;
what the request implies; the request itself.
"""

from collections.abc import Callable, Mapping
from math import ceil
from typing import Any

from tui_lake.config import defaults
from tui_lake.config.algorithms import ALGORITHMS, PREDICTOR, algorithm_named, can_predict
from tui_lake.config.defaults import SMALL_LAKE, Scale
from tui_lake.config.model import MAX_EPISODES, SETTINGS, Settings, WorldSettings, own_settings
from tui_lake.config.presets import PRESETS, Recipes
from tui_lake.config.request import Config
from tui_lake.config.setting import AUTO
from tui_lake.config.typed_values import understand
from tui_lake.errors import InputError
from tui_lake.rule.learner import Algorithm

MAX_CURVE_POINTS = 100_000
_MAX_AUTO_EPISODES = 5_000_000
_GENTLE_START = 0.1

_DECLARED = {name: setting.default for name, setting in SETTINGS.items()}

Values = dict[str, Any]


def world_settings(
    request: Config, takes: frozenset[str], implied: Mapping[str, Any], recipes: Recipes
) -> WorldSettings:
    """The part that comes first, since the rest depends on the world that it describes."""
    values = _layered(request, implied, recipes)
    own = {name: values[name] for name in values if SETTINGS[name].group == "World"}
    return WorldSettings(request, takes, **own)


def resolve(
    request: Config,
    scale: Scale | None = None,
    *,
    from_table: bool = False,
    suit: Callable[[Values, Config, Scale], Values] = defaults.suited_to,
) -> Settings:
    """Work out every setting. `from_table` is for a run that starts with knowledge.

    Without the world's `scale` this is a preview, right in all that does not depend on the world.
    """
    if scale is None:
        scale = SMALL_LAKE._replace(takes=frozenset(request)) if "env" in request else SMALL_LAKE
    learner = _algorithm_of(request)
    hinted = _with_hints(request, scale.hints)
    values = _layered(hinted, scale.implied, scale.recipes, learner)
    values |= {"max_steps": scale.max_steps, "learner": learner}
    values["iterations"] = values["iterations"] or defaults.iteration_limit(scale)
    _settle_length(values, scale)
    suited = suit(values, hinted, scale)
    values |= {name: suited[name] for name in suited if hinted.get(name) is AUTO}
    if values["initial_value"] is AUTO:
        values["initial_value"] = defaults.largest_return(values, scale)
    values["alpha_cooling"] = values["alpha_cooling"] or 0

    for name in ("alpha", "epsilon"):
        if from_table and name not in request:  # Knowledge is not met with a beginner's boldness.
            values[name] = min(values[name], _GENTLE_START)
        _settle_schedule(name, values, hinted, scale)
    _settle_own(values, request)
    return Settings.checked(request, scale.takes, learner, values)


def _algorithm_of(request: Config) -> Algorithm:
    predicts = request.get("policy") is not AUTO
    usual = PREDICTOR if predicts else SETTINGS["algorithm"].default
    learner = algorithm_named(request.get("algorithm", usual))
    if predicts and not can_predict(learner):
        able = ", ".join(name for name, each in ALGORITHMS.items() if can_predict(each))
        raise InputError(
            f"{learner.title} looks for the best policy, so it cannot value a fixed one. "
            f"These can: {able}."
        )
    return learner


def _settle_own(values: Values, request: Config) -> None:
    learner, given = values["learner"], request.get("params", {})
    own = own_settings(learner)
    if unknown := given.keys() - own.keys():
        raise InputError(
            f"{learner.title} has no setting {min(unknown)!r}. Its own: {', '.join(own) or 'none'}."
        )
    values["params"] = {name: values[name] for name in own if name not in SETTINGS}
    values["params"] |= {name: understand(own[name], value) for name, value in given.items()}


def _with_hints(request: Config, hints: Mapping[str, Any]) -> Config:
    """Hints mean what the same flags would, and make way for whatever the user chose."""
    if not hints or request.get("preset", "default") != "default":
        return request
    chosen = {name: value for name, value in request.items() if value is not AUTO}
    kept = defaults.without_schedules_in(chosen, hints)
    return Config(**kept).without(*_implied_by(Config(**chosen))).merge(**chosen)


def _layered(
    request: Config, of_world: Mapping[str, Any], recipes: Recipes, learner: Algorithm | None = None
) -> Values:
    name = request.get("preset", "default")
    preset = {**PRESETS[name], **recipes.get(name, {})}
    own = {name: each.default for name, each in own_settings(learner).items()} if learner else {}
    values = {**_DECLARED, **own, **preset, **of_world, **_implied_by(request), **request}
    # "Auto" leaves it to the world, which also knows its own name best.
    return values | {n: v for n, v in of_world.items() if n == "env" or values[n] is AUTO}


def _implied_by(request: Config) -> Values:
    """What must hold for the chosen settings to take effect."""
    implied: Values = {}
    if "success_rate" in request:
        implied["slippery"] = True
    if "steps" in request:
        implied["episodes"] = AUTO
    if "ucb_c" in request:
        implied["exploration"] = "ucb"
    if "temperature" in request:
        implied["exploration"] = "softmax"
    if any(name.startswith("epsilon") for name in request):
        implied["close_call"] = 0.0  # Whoever sets epsilon expects the textbook's rule.
    return implied


def _settle_length(values: Values, scale: Scale) -> None:
    steps, episodes, every = values["steps"], values["episodes"], values["score_every"]
    if every and (episodes or 0) / every > MAX_CURVE_POINTS:
        raise InputError(
            f"score_every is too low: a curve has at most {MAX_CURVE_POINTS:,} points."
        )
    values["episodes"] = episodes or (MAX_EPISODES if steps else _MAX_AUTO_EPISODES)
    if not steps and not episodes:
        values["steps"] = defaults.step_budget(values, scale)


def _settle_schedule(name: str, values: Values, request: Config, scale: Scale) -> None:
    schedule, span, per, floor = (f"{name}_{part}" for part in ("schedule", "span", "per", "min"))
    if schedule not in request:
        values[schedule] = _implied_schedule(name, values[schedule], request)
    if floor not in request:
        values[floor] = min(values[floor], values[name])
    values[name] = max(values[floor], values[name])

    steps, linear = values["steps"], values[schedule] == "linear"
    to_fit = linear and not request.get(span)
    values[per] = values[per] or ("step" if to_fit and steps else "episode")
    if to_fit:  # It reaches its floor four fifths of the way through, at 20 steps an episode.
        length = steps or 20 * values["episodes"]
        values[span] = ceil(0.8 * (length if values[per] == "step" else length / 20))
    values[span] = values[span] or defaults.half_life(name, values, scale)


def _implied_schedule(name: str, usual: str, request: Config) -> str:
    if f"{name}_decay" in request:
        return "exponential"
    if f"{name}_rate" in request or (usual == "asymptotic" and f"{name}_span" not in request):
        return "asymptotic"
    if f"{name}_span" in request:
        return "visits" if usual == "visits" else "linear"
    if f"{name}_per" in request or (f"{name}_min" in request and usual == "constant"):
        return "exponential"
    if name in request and f"{name}_min" not in request and usual == "visits":
        return "constant"  # "--alpha 0.5" means 0.5, not 0.5 on the first visit only.
    return usual
