import re

import numpy as np
import pytest

from tests.random_worlds import BUILT_IN
from tui_lake import Config, solve, train
from tui_lake.config import WorldFile
from tui_lake.training.starting import run_from_table

CASES = {
    "unwinnable": {"map": "SFH/FHF/HFG"},
    "step-limit": {"max_steps": 15},
    "goal-never-seen": {"preset": "classic", "map": "random:12", "seed": 1},
    "exploration-ended": {"preset": "classic", "epsilon_decay": 0.9, "epsilon_min": 0},
    "not-settled": {"preset": "classic", "alpha": 1, "epsilon": 0.3, "epsilon_decay": 1},
    "discount": {"map": "8x8", "gamma": 0.8},
    "reward-misleads": {"step_reward": 0.1},
    "policy-loops": {"preset": "primer", "ties": "first"},
}


@pytest.mark.parametrize("code", CASES)
def test_each_diagnosis_is_provoked_and_its_remedy_helps(code):
    run = train(Config(**CASES[code]))
    found = {diagnosis.code: diagnosis for diagnosis in run.diagnoses}
    assert any(char.isdigit() for char in found[code].message)
    mended = train(found[code].remedy.apply(run.config.request))
    assert mended.score.success > run.score.success + 0.05
    assert code not in [diagnosis.code for diagnosis in mended.diagnoses]


@pytest.mark.parametrize(
    "settings",
    [
        {"env": "CliffWalking-v1", "algorithm": "sarsa"},
        {"env": "CliffWalking-v1", "algorithm": "sarsa", "steps": 2_000_000},
        {"env": "CliffWalking-v1", "algorithm": "sarsa", "preset": "classic", "episodes": 500},
        {"map": "8x8", "slippery": False, "episodes": 30, "gamma": 1},
        {"map": "8x8", "steps": 500},
        {"env": "dyna-maze", "algorithm": "reinforce", "gamma": 0.5, "steps": 1000},
    ],
)
def test_one_remedy_is_enough_where_more_of_the_same_would_not_help(settings):
    run = train(Config(**settings))
    assert train(run.diagnoses[0].remedy.apply(run.config.request)).diagnoses == []


@pytest.mark.parametrize(
    "settings",
    [
        {"max_steps": 12, "initial_value": -5},
        {"map": "8x8", "gamma": 0.5, "initial_value": -5},
        {"map": "8x8", "max_steps": 20, "alpha": 0.001, "episodes": 30},
        {"env": "windy", "max_steps": 10, "steps": 500},
    ],
)
def test_where_both_the_task_and_the_learner_are_at_fault_one_remedy_mends_both(settings):
    run = train(Config(**settings))
    first, *others = run.diagnoses
    assert first.code in ("step-limit", "discount") or others[-1].code == "discount"
    assert others
    assert all(each.remedy == first.remedy for each in others)
    mended = train(first.remedy.apply(run.config.request)).score
    assert mended.success > 0.9 * mended.best_success > 0.5


def test_a_learner_is_not_blamed_for_a_goal_beyond_the_step_limit():
    (diagnosis,) = train(Config(env="windy", max_steps=10)).diagnoses
    assert diagnosis.remedy.changes == {"max_steps": 1000}


@pytest.mark.parametrize("name", ["windy", "dyna-maze", "gambler", "forest of 100", "Blackjack"])
def test_a_short_run_off_the_lakes_is_told_in_fitting_words_to_train_longer(name):
    run = train(Config(**BUILT_IN[name], steps=3))
    assert run.diagnoses
    for each in run.diagnoses:
        assert not re.search(r"\b(ice|lake|hole|route)", each.message + each.remedy.label)
        assert each.remedy.apply(run.config.request) == Config(**BUILT_IN[name])


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_solved_world_gets_none(name):
    assert solve(Config(**BUILT_IN[name])).diagnoses == []


def grid(text):
    return WorldFile("grid.toml", text.encode())


def test_a_goal_that_the_best_policy_has_no_use_for_is_not_missed():
    hole_is_cheaper = grid('rows = ["HS......G"]\nstep_reward = -1')
    assert solve(Config(env=hole_is_cheaper, max_steps=3)).diagnoses == []


def test_a_loop_is_no_fault_where_it_pays_never_to_end():
    coins = grid('rows = ["G.S.c"]\n[tiles]\nc = { reward = 1 }')
    always_up = [[0.0, 0, 0, 1]] * 5
    run = run_from_table(Config(env=coins), np.array(always_up))
    assert run.score.value == 0
    assert "policy-loops" not in [each.code for each in run.diagnoses]


def test_a_task_that_never_ends_is_told_to_discount():
    (diagnosis,) = train(Config(**BUILT_IN["forest of 100"], gamma=1, steps=3)).diagnoses
    assert (diagnosis.code, diagnosis.remedy.changes) == ("discount", {"gamma": 0.99})


def test_random_ties_are_not_offered_alone_to_a_table_that_starts_too_low():
    maze = {"map": "SFF#F/##F#F/F#FFF/F###F/FFFFG", "step_reward": -0.01, "seed": 267}
    run = train(Config(**maze, preset="primer", ties="first", initial_value=-5))
    assert run.diagnoses[-1].code == "policy-loops"
    assert train(run.diagnoses[-1].remedy.apply(run.config.request)).score.success == 1


def test_sarsa_on_the_cliff_is_told_why_it_keeps_away():
    (diagnosis,) = train(Config(env="CliffWalking-v1", algorithm="sarsa")).diagnoses
    assert diagnosis.code == "not-settled"
    assert "cautious" in diagnosis.message


def test_a_lake_with_a_path_can_still_be_hopeless_on_slippery_ice():
    run = solve(Config(map=["H" * 14, "S" + "F" * 12 + "G", "H" * 14]))
    (diagnosis,) = run.diagnoses
    assert diagnosis.code == "unwinnable"
    assert solve(diagnosis.remedy.apply(run.config.request)).score.success == 1


def test_a_table_for_firm_ice_is_recognised_on_slippery_ice():
    run = run_from_table(Config(), solve(Config(slippery=False)).q_table)
    diagnosis = run.diagnoses[0]
    assert diagnosis.code == "other-ice"
    assert (
        run_from_table(diagnosis.remedy.apply(run.config.request), run.q_table).score.success == 1
    )


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"map": "8x8"},
        {"preset": "classic", "seed": 1},
        {"preset": "primer"},
        {"shaping": "distance"},
        {"hole_reward": -1, "slippery": False},
        {"env": "Taxi-v4"},
        {"env": "CliffWalking-v1"},
    ],
)
def test_a_good_run_gets_none(settings):
    assert train(Config(**settings)).diagnoses == []


def test_where_q_learning_runs_out_of_steps_a_learner_that_needs_fewer_is_offered():
    lake = Config(map="random:16", map_seed=2)
    remedy = train(lake.merge(steps=2_500_000)).diagnoses[0].remedy
    assert remedy.apply(lake.merge(steps=2_500_000)) == lake.merge(algorithm="model-based")
    assert train(remedy.apply(lake)).diagnoses == []


@pytest.mark.parametrize("settings", [{"steps": 700}, {"preset": "classic", "episodes": 80}])
def test_a_short_model_based_run_is_told_of_its_counts_and_to_go_on(settings):
    lake = Config(algorithm="model-based")
    run = train(lake.merge(**settings))
    last = run.diagnoses[-1]
    assert "counted odds are still rough" in last.message
    assert last.remedy.label == "train for the default length"
    assert train(last.remedy.apply(run.config.request)).diagnoses == []


def test_a_model_based_run_that_had_its_chance_is_told_to_go_on_too():
    hard = Config(map="random:16", hole_density=0.25, map_seed=2, max_steps=5000)
    run = train(hard.merge(algorithm="model-based", steps=2_100_000))
    assert run.diagnoses[0].remedy.changes["steps"] == 8_400_000
