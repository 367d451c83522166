"""Names and files from other programs lead to ours."""

import json
from pathlib import Path

import pytest
import tomli_w

from tui_lake import Config, InputError
from tui_lake.config import SETTINGS
from tui_lake.config.usual_names import _USUAL, meant_by
from tui_lake.storage.settings_file import read_settings

NAMES = {
    "learning_rate": "alpha",
    "learnig_rate": "alpha",
    "lr": "alpha",
    "discount": "gamma",
    "n_episodes": "episodes",
    "total_episodes": "episodes",
    "NUM_EPISODES": "episodes",
    "decay_rate": "epsilon_rate",
    "is_slippery": "slippery",
    "map_name": "map",
    "max_epsilon": "epsilon",
    "min_epsilon": "epsilon_min",
    "lambda": "trace_decay",
}


@pytest.mark.parametrize(("theirs", "ours"), NAMES.items())
def test_a_usual_name_leads_to_ours_wherever_it_is_given(lake, theirs, ours):
    with pytest.raises(InputError, match=rf"Did you mean {ours}\?"):
        Config(**{theirs: 1})
    Path("lesson.toml").write_text(f"{theirs} = 1")
    assert f"Did you mean {ours}?" in lake("train --config lesson.toml").err
    assert f"Did you mean {ours}?" in lake(f"sweep --vary {theirs}=1,2").err
    for command in ("", "train"):
        outcome = lake(f"{command} --{theirs.replace('_', '-')} 1")
        assert outcome.status == 2
        assert f"Did you mean '{SETTINGS[ours].flag}'?" in outcome.err


def test_no_name_is_claimed_twice_or_by_a_setting_that_is_gone():
    for ours, names in _USUAL.items():
        assert {meant_by(name, SETTINGS) for name in [ours, *names.split()]} == {ours}


def test_a_commands_own_flags_are_suggested_too(lake):
    assert "Did you mean '--force'?" in lake("train --forse").err
    assert "Did you mean '--seeds'?" in lake("sweep --sedes 3").err
    assert "Did you mean" not in lake("train --qqq").err


@pytest.mark.parametrize("text", ["alpha: 0.3\n", "# a = b\n\nlake:\n  size: 4\n", "---\nalpha: 1"])
def test_yaml_is_named(text):
    Path("settings").write_text(text)
    with pytest.raises(InputError, match=r"is YAML.*yaml\.safe_load"):
        read_settings(Path("settings"))


def test_json_is_named_with_a_line_that_converts_it():
    Path("settings.json").write_text('{"alpha": 0.3}')
    with pytest.raises(InputError, match="is JSON") as refusal:
        read_settings(Path("settings.json"))
    line = str(refusal.value).partition("Convert it: ")[2].removesuffix(".")
    with Path("settings.json").open() as old, Path("settings.toml").open("wb") as new:
        files = {"FILE": old, "settings.toml": new}
        names = {"json": json, "tomli_w": tomli_w, "FILE": "FILE"}
        exec(line, names | {"open": lambda name, *_: files[name]})
    assert read_settings(Path("settings.toml")) == {"alpha": 0.3}
