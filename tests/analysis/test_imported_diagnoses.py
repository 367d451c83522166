import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from tests.homework import Homework
from tests.random_worlds import BUILT_IN
from tui_lake import Config, solve
from tui_lake.analysis.diagnoses import Evidence, diagnose
from tui_lake.render.terminal.look import Look
from tui_lake.render.terminal.scores import describe_diagnosis
from tui_lake.training.starting import run_from_table

FIRM = {"slippery": False}


def optimal(**settings):
    return solve(Config(**settings)).q_table.copy()


def examined(table, source="imported", **settings):
    found = run_from_table(Config(**settings), table, source).diagnoses
    for each in found:
        remedy = each.remedy
        assert remedy.by_hand + remedy.rescores + bool(remedy.columns) == 1
        assert "train" not in each.message + remedy.label
    return found


def codes(table, source="imported", **settings):
    return [each.code for each in examined(table, source, **settings)]


def policy_of(table):
    return np.eye(table.shape[1])[table.argmax(axis=1)]


@pytest.mark.parametrize(
    ("bug", "world", "code", "words"),
    [
        ("argmax", "4x4", "impossible-values", "no episode pays more than 1"),
        ("adds-up", "firm 4x4", "impossible-values", "never subtracts"),
        ("sign", "firm 4x4", "impossible-values", "a wrong sign"),
        ("past-the-end", "firm 4x4", "impossible-values", "5 terminal states"),
        ("past-the-end", "cliff", "wrong-values", "1 terminal state"),
        ("no-discount", "cliff", "other-gamma", "no discount"),
        ("swapped", "firm 4x4", "other-gamma", "gamma 0.3, not"),
        ("same-action", "4x4", "wrong-values", "too low"),
        ("min", "firm 4x4", "wrong-values", "Nothing was learned in 10 of 11"),
        ("stale-state", "4x4", "wrong-values", "Nothing was learned in 10 of 11"),
        ("next-row", "firm 4x4", "wrong-values", "next state's row"),
        ("integers", "4x4", "all-zeros", "integers"),
        ("leaves-early", "4x4", "all-zeros", "leaves on done before the last update"),
        ("own-order", "cliff", "action-order", "its return is -13"),
        ("other-ice", "4x4", "other-ice", "100.0% of the time there"),
    ],
)
def test_a_seeded_bug_is_named(bug, world, code, words):
    learner = Homework(world, bug, alpha=0.3, decay=0.002)
    (table,) = learner.tables(600 if world == "cliff" else 2000)
    first = learner.examined(table).diagnoses[0]
    assert first.code == code
    assert words in first.message


@pytest.mark.parametrize("seed", range(6))
def test_a_missing_alpha_is_suspected_where_moves_slip(seed):
    learner = Homework("4x4", seed=seed, alpha=1, decay=0.002)
    (table,) = learner.tables(1000)
    assert "no alpha" in learner.examined(table).diagnoses[0].message
    assert "no alpha" not in examined(np.ones((16, 4)), **FIRM)[0].message


@pytest.mark.parametrize("start", ["zeros", "ones", "random"])
@pytest.mark.parametrize("world", ["4x4", "firm 4x4", "cliff"])
def test_a_correct_learner_is_told_something_only_while_it_falls_short(world, start):
    learner, good = Homework(world, gamma=0.9, start=start, decay=0.002), 0
    lengths = (100, 300, 600, 1000) if world == "cliff" else range(250, 4001, 250)
    for table in learner.tables(*lengths):
        run = learner.examined(table)
        is_good = run.score.value >= run.score.best_value - 0.02 * abs(run.score.best_value)
        assert [each.code for each in run.diagnoses[:1]] == ([] if is_good else ["wrong-values"])
        good += is_good
    assert good


@pytest.mark.parametrize("name", BUILT_IN)
def test_in_any_world_the_optimal_table_gets_none_and_a_poor_one_always_gets_one(name):
    settings, table = BUILT_IN[name], optimal(**BUILT_IN[name])
    assert codes(table, **settings) == codes(policy_of(table), "policy", **settings) == []
    noise = np.random.default_rng(0).random(table.shape)
    for poor, source in ((noise, "imported"), (-table, "imported"), (policy_of(noise), "policy")):
        score = run_from_table(Config(**settings), poor).score
        if score.value < score.best_value - 0.1 * abs(score.best_value):
            assert codes(poor, source, **settings)
    assert "action-order" not in codes(noise, **settings) or len(table) < 10


@pytest.mark.parametrize("settings", [{}, FIRM, {"env": "CliffWalking-v1"}])
def test_every_order_of_four_actions_is_put_right(settings):
    table = optimal(**settings)
    for order in list(permutations(range(4)))[1:]:
        run = run_from_table(Config(**settings), table[:, order])
        if run.score.value < run.score.best_value - 0.02 * abs(run.score.best_value):
            (found,) = run.diagnoses
            assert np.array_equal(run.q_table[:, found.remedy.columns], table)


@pytest.mark.parametrize("name", ["taxi", "Blackjack", "gambler"])
def test_an_order_is_found_among_any_number_of_actions(name):
    table = optimal(**BUILT_IN[name])[:, ::-1]
    (found,) = examined(table, **BUILT_IN[name])
    assert codes(table[:, found.remedy.columns], **BUILT_IN[name]) == []


def test_the_order_is_given_as_the_flag_that_names_the_files_columns():
    (found,) = examined(optimal()[:, [3, 0, 1, 2]])
    assert found.remedy.as_flags() == "--actions up,left,down,right"
    assert describe_diagnosis(found, Look()).plain.endswith(
        "To score it afresh, read them in that order (--actions up,left,down,right)."
    )


def test_a_blank_table_is_told_so_before_the_step_limit():
    assert codes(np.zeros((64, 4)), map="8x8", max_steps=50) == ["all-zeros", "step-limit"]


def test_a_table_still_at_its_start_is_not_taken_for_one_without_a_discount():
    first, *_ = examined(np.ones((64, 4)), map="8x8")
    assert first.message.startswith("Nothing was learned in 53 of 53 states")


def test_a_task_that_never_ends_is_judged_without_a_discount_too():
    settings = {"env": "forest", "gamma": 1}
    assert codes(optimal(**settings), **settings) == []
    assert codes(np.eye(2)[[1] * 3], "policy", **settings) == ["wrong-arrow"]


def test_another_gamma_is_no_fault_unless_it_is_stated_or_costs_something():
    assert codes(optimal(gamma=0.9, **FIRM), **FIRM) == []
    (stated,) = examined(optimal(gamma=0.9, **FIRM), gamma=0.99, **FIRM)
    assert "the start has 0.59, where 0.99 gives 0.951" in stated.message  # Both to the fifth.
    (costly,) = examined(optimal(gamma=0.9, map="8x8"), map="8x8")
    assert stated.remedy.changes == costly.remedy.changes == {"gamma": 0.9}
    assert codes(optimal(gamma=0.9, map="8x8"), map="8x8", gamma=0.9) == ["discount"]


def test_a_gamma_that_a_hand_in_only_records_is_not_held_against_a_good_table():
    run = run_from_table(Config(gamma=0.95, **FIRM), optimal(**FIRM))
    facts = (run.config, run.world, run.q_table, run.policy, run.visits, 0, 0, 0, 1, False, True)
    evidence = Evidence(*facts, "imported")
    assert [each.code for each in diagnose(evidence)] == ["other-gamma"]
    assert diagnose(replace(evidence, recorded_gamma=0.95)) == []


def test_a_good_policy_does_not_excuse_its_values():
    cliff = {"env": "CliffWalking-v1", "gamma": 0.95}
    assert codes(100 * optimal()) == ["impossible-values"]
    (found,) = examined(3 * optimal(**cliff), **cliff)
    assert re.match("The policy is good.* too low", found.message)


def test_an_optimistic_start_is_not_impossible():
    table = optimal(**FIRM)
    table[[3, 5, 7, 11, 12, 15]] = 5  # The terminal states, and a corner that it never came to.
    assert codes(table, **FIRM) == []
    table[0, 0] = 4
    assert codes(table, **FIRM) == ["wrong-values", "policy-loops"]


def test_the_first_wrong_arrow_is_the_first_that_an_episode_meets():
    policy = policy_of(optimal(**FIRM))  # Its route is 0, 4, 8, 9, 13, 14.
    policy[[1, 9, 13]] = [0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0]  # Each into a hole.
    (found,) = examined(policy, "policy", ties="first", **FIRM)
    assert found.code == "wrong-arrow"
    assert "state 9 (row 3, column 2): it says up, where down is best" in found.message


def test_a_policy_is_judged_by_its_moves_alone():
    assert codes(policy_of(optimal(**FIRM)), "policy") == ["other-ice"]
    assert codes(policy_of(optimal())[:, ::-1], "policy") == ["action-order"]
    assert "other-ice" not in codes(np.eye(4)[[3] * 70], "policy", env="windy")
    assert codes(np.eye(4)[[3] * 16], "policy") == ["policy-loops", "wrong-arrow"]
    assert codes(policy_of(optimal(env="CliffWalking-v1")), env="CliffWalking-v1") == []
