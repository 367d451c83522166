import pytest

from tui_lake import Config, solve, train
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
    ],
)
def test_one_remedy_is_enough_where_more_of_the_same_would_not_help(settings):
    run = train(Config(**settings))
    assert train(run.diagnoses[0].remedy.apply(run.config.request)).diagnoses == []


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
