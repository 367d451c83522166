"""What pandas really writes is read as what it was, or refused with advice that works."""

from functools import cache

import numpy as np
import pandas
import pytest

from tui_lake import Config, InputError, evaluate, load, solve

WORLDS = {
    "4x4": ({"map": "4x4"}, (4, 4)),
    "8x8": ({"map": "8x8"}, (8, 8)),
    "cliff": ({"env": "CliffWalking-v1"}, (4, 12)),
}
WAYS = {
    "csv": lambda frame: frame.to_csv("f.csv") or "f.csv",
    "bare csv": lambda frame: frame.to_csv("f.csv", index=False) or "f.csv",
    "json": lambda frame: frame.to_json("f.json") or "f.json",
    "values": lambda frame: frame.to_json("f.json", orient="values") or "f.json",
    "memory": lambda frame: frame,
}


@cache
def table_of(world):
    return solve(Config(**WORLDS[world][0])).q_table


def check_policy(run, policy):
    live = run.world.playable
    assert run.source == "policy"
    assert np.array_equal(run.q_table[live].argmax(axis=1), np.ravel(policy)[live])


@pytest.fixture(params=[(world, is_named) for world in WORLDS for is_named in (True, False)])
def case(request):
    world, is_named = request.param
    settings, shape = WORLDS[world]
    return table_of(world), shape, Config(**settings) if is_named else None


@pytest.mark.parametrize("way", WAYS)
def test_a_table_or_a_policy_comes_back_as_it_was(case, way):
    (table, shape, config), write = case, WAYS[way]
    run = evaluate(write(pandas.DataFrame(table)), config)
    assert np.allclose(run.q_table, table)
    assert "turned" not in " ".join(run.notes)

    policy = table.argmax(axis=1)
    grids = [] if way == "json" else [pandas.DataFrame(policy.reshape(shape))]
    for frame in (pandas.Series(policy), pandas.DataFrame(policy), *grids):
        check_policy(evaluate(write(frame), config), policy)


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split"])
def test_a_keyed_grid_is_refused_at_once_with_the_way_to_save_it(case, orient):
    table, shape, config = case
    pandas.DataFrame(table.argmax(axis=1).reshape(shape)).to_json("f.json", orient=orient)
    with pytest.raises(InputError, match='orient="values"'):
        evaluate("f.json", config)


@pytest.mark.parametrize("way", WAYS)
def test_a_grid_of_values_is_not_part_of_a_table(case, way):
    table, shape, config = case
    with pytest.raises(InputError, match="one number for each state"):
        evaluate(WAYS[way](pandas.DataFrame(table.max(axis=1).reshape(shape))), config)


@pytest.mark.parametrize("first_row", [[0, 3, 0, 3], [0, 1, 2, 3]])
def test_no_column_of_a_grid_is_taken_for_states_nor_its_first_row_for_a_header(first_row):
    frame = pandas.DataFrame([first_row, [0, 0, 0, 0], [3, 1, 0, 0], [0, 2, 1, 0]])
    for header in (False, True):
        frame.to_csv("f.csv", index=False, header=header)
        check_policy(run := load("f.csv"), frame)
        assert ("header" in " ".join(run.notes)) == header
        with pytest.raises(InputError):
            load("f.csv", map="8x8")


def test_a_frames_rows_are_its_states_even_if_it_is_square_or_shuffled():
    frame, config = pandas.DataFrame(np.arange(16).reshape(4, 4) / 20), Config(map="SF/FG")
    for each in (frame, frame.iloc[::-1], frame.iloc[:, ::-1]):
        assert np.array_equal(evaluate(each, config).q_table, frame)
    assert 'orient="index"' in evaluate(WAYS["json"](frame), config).notes[-1]
    with pytest.raises(InputError, match="more than once"):
        evaluate(pandas.concat([frame, frame]), config)


def test_a_frame_may_leave_out_the_holes():
    table, holes = table_of("4x4"), [5, 7, 11, 12]
    assert np.array_equal(evaluate(pandas.DataFrame(table).drop(holes)).q_table, table)
    check_policy(evaluate(pandas.DataFrame(table.argmax(axis=1)).drop(holes)), table.argmax(axis=1))


def test_a_table_on_its_side_is_still_told_so():
    run = evaluate(pandas.DataFrame(table_of("4x4").T))
    assert np.array_equal(run.q_table, table_of("4x4"))
    assert "turned around" in run.notes[-1]
