"""The policy that `--policy FILE` names."""

from pathlib import Path

from tui_lake.config import SETTINGS, Config
from tui_lake.config.fixed_policy import RANDOM, FixedPolicy
from tui_lake.errors import InputError
from tui_lake.worlds.catalogue import build_world


def with_its_policy(request: Config) -> Config:
    """The same request, holding the policy of any file that it names, as files change or go."""
    name = request.get("policy")
    if not isinstance(name, str) or name == RANDOM:
        return request
    from tui_lake.storage.opening import load

    world = build_world(request)
    of_world = {n: value for n, value in request.items() if SETTINGS[n].group == "World"}
    run = load(name, **of_world)
    if run.world.shape != world.shape:
        raise InputError(
            f"{name} is a policy for {run.world.title}, not for {world.title}. Name its world too."
        )
    return request.merge(policy=FixedPolicy(Path(name).name, (run.engine.policy() > 0).tobytes()))
