"""Worlds given as P and R."""

from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_lake import Config, InputError, solve
from tui_lake.worlds.catalogue import build_world

FOREST = {
    "P": np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3]),
    "R": np.array([[0.0, 0], [0, 1], [4, 2]]),
}


def array_file(**arrays):
    np.savez("world.npz", **arrays)
    return Config(env="world.npz")


def changed(name, at, value):
    array = FOREST[name].copy()
    array[at] = value
    return {name: array}


def test_the_toolboxs_forest():
    run = solve(array_file(**FOREST).merge(gamma=0.9))
    assert run.q_table.max(axis=1) == pytest.approx([26.244, 29.484, 33.484])
    assert run.score.value == pytest.approx(np.mean([26.244, 29.484, 33.484]))


@given(st.integers(1, 6), st.integers(1, 4), st.booleans(), st.integers(0, 999))
def test_values_are_those_of_value_iteration_on_the_dense_arrays(states, actions, by_next, seed):
    rng, shape = np.random.default_rng(seed), (actions, states, states)
    p = rng.random(shape) * (rng.random(shape) < 0.5) + 0.01 * np.eye(states)
    p /= p.sum(axis=2, keepdims=True)
    r = rng.normal(size=shape if by_next else (states, actions))
    terminal = (rng.random(states) < 0.3) & (np.arange(states) > 0)
    start = rng.dirichlet(np.ones(states))
    run = solve(array_file(P=p, R=r, terminal=terminal, start=start).merge(gamma=0.8))

    values, paid = np.zeros(states), (p * r).sum(axis=2) if by_next else r.T
    for _ in range(150):
        q = (paid + 0.8 * p @ values) * ~terminal
        values = q.max(axis=0)
    assert run.q_table == pytest.approx(q.T, abs=1e-6)
    assert run.score.value == pytest.approx(start @ values, abs=1e-6)


def test_episodes_start_anywhere_but_at_an_end_whose_rows_may_be_empty():
    arrays = FOREST | changed("P", np.s_[:, 2], 0)
    world = build_world(array_file(**arrays, terminal=[0, 0, 1]))
    assert world.model.start.tolist() == [0.5, 0.5, 0]
    assert world.playable.tolist() == [True, True, False]
    assert build_world(array_file(**FOREST, start=1)).model.start.tolist() == [0, 1, 0]
    assert build_world(array_file(P=[[[1]]], R=[[1]], start=0)).model.start.tolist() == [1]


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        (changed("P", (1, 2, 0), 0.9), "state 2, action 1 sums to 0.9, not 1"),
        (changed("P", (0, 1, 2), np.nan), "P holds NaN at state 1, action 0"),
        (changed("P", (1, 0), [1.5, -0.5, 0]), "P holds -0.5 at state 0, action 1"),
        (changed("R", (2, 1), np.nan), "R holds NaN at state 2, action 1"),
        (changed("R", (1, 0), -np.inf), "R holds -inf at state 1, action 0"),
        ({"R": FOREST["R"].T}, r"R has shape \(2, 3\). For 3 states and 2 actions"),
        ({"P": FOREST["P"].transpose(1, 0, 2)}, r"use P.transpose\(1, 0, 2\)"),
        ({"P": np.zeros((2, 0, 0))}, "P has shape"),
        ({"P": np.array(["a"])}, "P does not hold numbers"),
        ({"P": np.ones((70_000, 1, 1))}, "70,000 actions; the limit"),
        ({"start": [0.5, 0.1, 0.1]}, "start sums to 0.7"),
        ({"start": 3}, "start must be a state"),
        ({"start": [np.nan, 0, 1]}, "start must be a state"),
        ({"terminal": [2]}, "one flag"),
        ({"terminal": [1, 1, 1]}, "every state is terminal"),
        ({"terminals": [0, 0, 1]}, "it holds terminals"),
    ],
    ids=range(16),
)
def test_a_fault_is_named(arrays, cause):
    with pytest.raises(InputError, match=f"world.npz.*{cause}"):
        build_world(array_file(**FOREST | arrays))


def test_the_size_limit_is_met_before_any_room_is_made():
    with ZipFile("world.npz", "w") as archive:
        for name in ("P.npy", "R.npy"):
            with archive.open(name, "w") as member:  # A header alone, which promises 80 TB.
                header = {"descr": "<f8", "fortran_order": False, "shape": (10, 10**6, 10**6)}
                np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(InputError, match="8,388,608"):
        build_world(Config(env="world.npz"))
    with pytest.raises(InputError, match="9,000,000 entries; the limit is 8,388,608"):
        build_world(array_file(P=np.eye(3000, dtype=bool)[None], R=np.zeros((3000, 1))))


def test_other_files_are_told_from_a_world(lake):
    lake("solve --out run.npz")
    assert "no arrays P and R" in lake("solve --env run.npz").err
    with open("run.npz", "r+b") as file:  # noqa: PTH123
        file.truncate(100)
    assert "damaged" in lake("solve --env run.npz").err
