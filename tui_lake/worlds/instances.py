"""From a user's Gymnasium instance to the settings that stand for it."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from pydantic_core import to_jsonable_python

from tui_lake.config import Config
from tui_lake.config.presets import PRESETS
from tui_lake.errors import InputError, LakeError
from tui_lake.worlds.array_file import MAX_FILE_BYTES
from tui_lake.worlds.catalogue import asked_of_world, build_world, built_in_kind, made_whole
from tui_lake.worlds.environment import NumberedEnv, Recipe, active_wrappers, time_limit
from tui_lake.worlds.fidelity import faithful_model
from tui_lake.worlds.instance_file import Description
from tui_lake.worlds.model import Unfaithful
from tui_lake.worlds.model_env import ModelEnv
from tui_lake.worlds.spaces import as_plain
from tui_lake.worlds.stand_ins import taken_back
from tui_lake.worlds.world import World

Env = gymnasium.Env[Any, Any]

_COMPARED_STEPS, _SWEEPS = 2000, 200
# Keywords of Gymnasium's that are settings here. The rest go to `env_args`.
_SETTINGS_FOR = {
    "map_name": ("map",),
    "is_slippery": ("slippery",),
    "success_rate": ("success_rate",),
    "reward_schedule": ("goal_reward", "hole_reward", "step_reward"),
}
_ONLY_FOR_SHOW = ("spec", "render_mode", "_np_random", "_np_random_seed")


def settings_for(env: Env, binning: Config) -> Config:
    """A built-in world's, if the instance is that world untouched; otherwise a file of its own."""
    taken_back(env)
    spec = env.unwrapped.spec
    title = spec.id if spec else type(env.unwrapped).__name__
    like = _made_as(env, binning)
    if like is not None:
        asked = asked_of_world(like)
        binning = Config(**{n: getattr(asked, n) for n in ("bins", "bounds") if getattr(asked, n)})
    if wrappers := active_wrappers(env):
        title += f" in {wrappers[0]}"
    recipe = Recipe(title, "{}", binning.get("bins"), binning.get("bounds"), lambda mode: env)
    numbered = NumberedEnv(recipe)
    with numbered.blamed():
        if like is not None and _is_untouched(env, like):
            return like.merge(**({"max_steps": limit} if (limit := time_limit(env)) else {}))
        if env.render_mode == "human":
            raise InputError(f'{title} would draw every step. Leave out render_mode="human".')
        told = _described(numbered, like)
    file = told.as_file(title, env)
    if len(file.content) > MAX_FILE_BYTES:
        too_large = {"outcomes": {}, "start": [], "doubt": "it is too large to store"}
        file = told.model_copy(update=too_large).as_file(title, env)
    return Config(env=file, **binning)


def _made_as(env: Env, binning: Config) -> Config | None:
    """The built-in world that its id and keywords name, if that has the same spaces."""
    spec = env.unwrapped.spec
    if spec is None or (kind := built_in_kind(spec.id)) is None:
        return None
    keywords = {n: value for n, value in spec.kwargs.items() if n != "render_mode"}
    chosen: dict[str, Any] = {}
    try:
        is_drawn = keywords.pop("desc", None) is not None or keywords.get("map_name", "") is None
        if is_drawn and (rows := getattr(env.unwrapped, "desc", None)) is not None:
            keywords["map_name"] = [row.tobytes().decode() for row in rows]
        for keyword, names in _SETTINGS_FOR.items():
            if keyword in keywords and set(names) <= kind.takes:
                value = keywords.pop(keyword)
                chosen |= dict(zip(names, value if names[1:] else [value], strict=True))
        if keywords and "env_args" in kind.takes:
            chosen["env_args"] = keywords
        if chosen.get("slippery") is False:
            chosen.pop("success_rate", None)
        request = made_whole(Config(env=kind.name, **chosen, **binning))
        asked = asked_of_world(request)
        # A preset has no say in a world that is already made.
        pinned = {n: getattr(asked, n) for each in PRESETS.values() for n in kind.takes & {*each}}
        request = Config(**{**pinned, **request})
        with closing(build_world(request).recipe.make()) as ours:
            ours_and_theirs = [(e.observation_space, e.action_space) for e in (ours, env)]
    except (LakeError, AttributeError, TypeError, ValueError):  # Then it is a world of its own.
        return None
    return request if ours_and_theirs[0] == ours_and_theirs[1] else None


def _is_untouched(env: Env, like: Config) -> bool:
    """No wrapper changes it, and nobody has set an attribute since it was made."""
    if active_wrappers(env) or {"step", "reset"} & vars(env).keys():
        return False
    with closing(build_world(like).recipe.make()) as made:
        ours, theirs = made.unwrapped, env.unwrapped
        if type(ours) is not type(theirs) or any(
            hasattr(type(theirs), name) and callable(value) for name, value in vars(theirs).items()
        ):
            return False
        mode, theirs.render_mode = theirs.render_mode, None  # Or a reset could open a window.
        try:
            for each in (ours, theirs):
                each.reset(seed=0)
        finally:
            theirs.render_mode = mode
        return all(
            _is_equal(value, getattr(theirs, name, None))
            for name, value in vars(ours).items()
            if value is not None and name not in _ONLY_FOR_SHOW
        )


def _is_equal(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, np.ndarray):
        return np.array_equal(ours, theirs)
    return bool(ours == theirs)


def _described(env: NumberedEnv, like: Config | None) -> Description:
    told = Description(
        observations=as_plain(env.env.observation_space),
        n_actions=env.n_actions,
        first_action=env.first_action,
        time_limit=env.own_limit,
    )
    if hasattr(env.env.unwrapped, "P") and not any(part.bounds for part in env.parts):
        # Gymnasium's own worlds are taken at their word only while they are bare and untouched.
        bare = not env.wrappers and type(env.env.unwrapped).__module__.startswith("gymnasium.")
        wrapped = Recipe(env.name, maker=lambda mode: gymnasium.Wrapper(env.env))
        try:
            model = faithful_model(NumberedEnv(wrapped) if bare else env)
            told.start, told.outcomes = model.start.tolist(), ModelEnv(model, None).P
        except Unfaithful as reason:
            told.doubt = str(reason)
    if like is not None:
        steps = list(_side_by_side(build_world(like), env.env))
        if all(ours.is_like(theirs) for ours, theirs in steps):
            told.looks_like = to_jsonable_python(like.as_json())
            told.pays_alike = all(ours.reward == theirs.reward for ours, theirs in steps)
            told.prize = max([0.0, *(float(step.reward) for _, step in steps if step.terminated)])
    return told


class _Step(NamedTuple):
    observation: Any
    reward: Any = 0
    terminated: bool = False
    truncated: bool = False

    def is_like(self, other: "_Step") -> bool:
        is_same_place = np.array_equal(self.observation, other.observation)
        return is_same_place and self.terminated == other.terminated


def _side_by_side(like: World, theirs: Env) -> Iterator[tuple[_Step, _Step]]:
    """One walk in both. Every other episode makes for the goal, which chance seldom finds."""
    rng, way = np.random.default_rng(0), _way_to_the_goal(like)
    with closing(like.recipe.make()) as ours:
        episodes, is_over = 0, True
        for _ in range(_COMPARED_STEPS):
            if is_over:
                episodes += 1
                one, other = (_Step(env.reset(seed=episodes)[0]) for env in (ours, theirs))
                yield one, other
            is_steered = way and episodes % 2
            action = way[one.observation] if is_steered else int(rng.integers(like.shape[1]))
            one, other = (_Step(*env.step(action)[:4]) for env in (ours, theirs))
            is_over = any((*one[2:], *other[2:]))
            yield one, other


def _way_to_the_goal(world: World) -> list[int]:
    """An action for each state, where observations are states and there is a goal."""
    if not ((model := world.model) and world.has_goal and len(world.observation_parts) == 1):
        return []
    chance = np.zeros(world.shape)
    for _ in range(_SWEEPS):
        chance = model.expect(model.success + 0.99 * model.ahead(chance.max(axis=1)))
    way: list[int] = chance.argmax(axis=1).tolist()
    return way
