"""No file, however it is written, makes tui-lake import a module."""

import json
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from tests.toy_worlds import CORRIDOR

NAMES = {
    "a module": "stranger:Corridor-v0",
    "a file's content": {"name": "stranger:Corridor-v0", "text": ""},
    "a registered id": "Stranger-v0",
    "an id behind a loaded module": "tui_lake.worlds.built_in.taxi:Stranger-v0",
}


@pytest.fixture(autouse=True)
def _stranger(monkeypatch):
    Path("stranger.py").write_text("open('imported', 'w').close()")
    monkeypatch.syspath_prepend(Path.cwd())
    spec = gymnasium.envs.registration.EnvSpec("Stranger-v0", "stranger:Env")
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    yield
    sys.modules.pop("stranger", None)


def with_env(run_file, part, env):
    arrays = dict(np.load(run_file))
    about = json.loads(str(arrays["about"]))
    about[part]["env"] = env
    np.savez(run_file, **arrays | {"about": np.array(json.dumps(about))})


def plan_with(env):
    Path("s").mkdir()
    plan = {"format_version": 2, "seeds": 1, "variants": [[{}, {"env": env, "episodes": 5}]]}
    Path("s/sweep.json").write_text(json.dumps(plan))


@pytest.mark.parametrize("env", NAMES.values(), ids=NAMES)
def test_settings_tables_and_sweeps(lake, env):
    in_toml = '{{name = "{name}", text = ""}}'.format(**env) if type(env) is dict else f'"{env}"'
    Path("a.toml").write_text(f"env = {in_toml}")
    Path("b.toml").write_text(f"[vary]\nenv = [{in_toml}]")
    Path("t.json").write_text(json.dumps({"settings": {"env": env}, "q_table": [[0, 1]] * 4}))
    plan_with(env)
    for command in (
        "train --config a.toml",
        "sweep --config b.toml",
        "eval t.json",
        "sweep --resume s",
    ):
        assert lake(command).status == 2, command
        assert not Path("imported").exists(), command


@pytest.mark.parametrize("env", NAMES.values(), ids=NAMES)
@pytest.mark.parametrize("part", ["settings", "request"])
def test_run_files(lake, part, env):
    lake("train --episodes 5 --out r.npz")
    with_env("r.npz", part, env)
    for command in ("eval r.npz --max-steps 5", "train --resume r.npz --episodes 9"):
        assert lake(command).status in (0, 2)
        assert not Path("imported").exists(), command


def test_a_sweep_uses_the_module_that_the_user_names_in_place_of_its_own(lake):
    plan_with("stranger:Corridor-v0")
    assert lake(f"sweep --resume s --env {CORRIDOR} --jobs 1 --json").json["failed"] == 0
    assert not Path("imported").exists()


def test_an_array_file_is_never_unpickled(lake):
    class Importer:
        def __reduce__(self):
            return __import__, ("stranger",)

    np.savez("w.npz", P=np.array([Importer()]), R=np.zeros((1, 1)))
    assert "could run code" in lake("solve --env w.npz").err
    assert not Path("imported").exists()
