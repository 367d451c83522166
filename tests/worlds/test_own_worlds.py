"""Mistakes in a user's own Python world."""

import sys
from pathlib import Path

import pytest

TEMPLATE = """
from tui_lake.worlds.parts import *

def build(settings):
    model = model_from(lambda s, a: [{outcome}], {start}, range(2), range(2))
    return World.of_model("Mine", model, {actions}, grid=Grid.wrapped([FLOOR] * {places}, "n"))

KINDS = (Kind("mine", "", build))
"""
SOUND = {"outcome": "(1, 1, a, True)", "start": "0", "actions": "(LEFT, RIGHT)", "places": "2"}


@pytest.fixture
def solved(lake, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(name="mine", **changes):
        Path("own.py").write_text(TEMPLATE.format(**SOUND | changes))
        return lake(f"solve --env own:{name} --json")

    yield run
    sys.modules.pop("own", None)


def test_a_sound_world_is_solved_and_a_wrong_name_is_told_the_right_one(solved):
    assert solved().json["value"] == 1
    assert "It has: mine" in solved("mien").err


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"outcome": "(0.5, 1, 0, True)"}, "state 0, action 0 has probabilities that do not sum"),
        ({"outcome": "(1, s + 1, 0, True)"}, "state 1, action 0 has a next state that is no state"),
        ({"start": "2"}, "start is neither"),
        ({"start": "[0.5, 0.5, 0]"}, "start is neither"),
        ({"actions": "(LEFT, UP, RIGHT)"}, "(2, 3), and its model's (2, 2)"),
        ({"places": "3"}, "more places than its 2 states"),
        ({"places": "(1 // 0)"}, "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named_without_a_traceback(solved, changes, cause):
    outcome = solved(**changes)
    assert outcome.status == 2
    assert "Cannot build mine" in outcome.err
    assert cause in outcome.err
