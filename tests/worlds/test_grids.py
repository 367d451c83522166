"""Grids, against Gymnasium's own lake and against their rules written out a step at a time."""

from collections import Counter
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import tomli_w
from gymnasium.envs.toy_text import FrozenLakeEnv
from hypothesis import given
from hypothesis import strategies as st

from tui_lake import Config, InputError, make_env, solve
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.episodes import play

REWARDS = st.sampled_from([-10.0, -0.04, 0.0, 1.0, 2.5])
RATES = st.sampled_from([0.0, 1 / 3, 1.0]) | st.floats(0.01, 0.99)


@st.composite
def maps(draw, tiles, needed="SG"):
    height, width = draw(
        st.tuples(st.integers(1, 5), st.integers(1, 5)).filter(lambda s: s[0] * s[1] > 1)
    )
    size = height * width - len(needed)
    text = "".join(
        draw(st.permutations(needed + draw(st.text(tiles, min_size=size, max_size=size))))
    )
    return [text[at : at + width] for at in range(0, len(text), width)]


def listed(model, state, action):
    columns = (column[state, action].tolist() for column in model[:4])
    return [outcome for outcome in zip(*columns, strict=True) if outcome[0]]


def grid_file(text):
    Path("grid.toml").write_text(text, encoding="utf-8")
    return Config(env="grid.toml")


@given(maps("SFFHG"), st.none() | RATES, st.tuples(REWARDS, REWARDS, REWARDS))
def test_a_plain_lake_is_gymnasiums_own(rows, rate, rewards):
    ice = {"slippery": False} if rate is None else {"success_rate": rate}
    paid = dict(zip(("goal_reward", "hole_reward", "step_reward"), rewards, strict=True))
    world = build_world(Config(map=rows, **ice, **paid))
    real = FrozenLakeEnv(
        desc=[list(row) for row in rows],
        is_slippery=rate is not None,
        success_rate=rate or 0,
        reward_schedule=rewards,
    )
    assert np.array_equal(world.model.start, real.initial_state_distrib)
    for state, action in np.ndindex(world.shape):
        assert listed(world.model, state, action) == [o for o in real.P[state][action] if o[0]]
    played = world.recipe.make().unwrapped
    assert type(played) is FrozenLakeEnv
    assert played.P == real.P


def test_a_plain_lakes_episode_is_the_one_that_gymnasium_gives_for_that_seed():
    (episode,) = play(build_world(Config(map="8x8")), np.eye(4)[[2] * 64], seed=5, episodes=1)
    real = gymnasium.make("FrozenLake8x8-v1")
    real.reset(seed=5)
    assert len(episode.moves) > 5
    assert [move.next_state for move in episode.moves] == [real.step(2)[0] for _ in episode.moves]


def by_the_rules(grid, row, column, action):
    """The chance of each (next state, reward, ending, success)."""
    rows, chances = grid["rows"], Counter()
    tiles = {
        "H": {"ends": True},
        "G": {"ends": True, "goal": True, "reward": 1},
        "#": {"wall": True},
    }
    tiles |= grid["tiles"]
    for turn in (-1, 0, 1):
        down, right = [(0, -1), (1, 0), (0, 1), (-1, 0)][(action + turn) % 4]
        r = min(max(row + down - grid["wind"][column], 0), len(rows) - 1)
        c = min(max(column + right, 0), len(rows[0]) - 1)
        if tiles.get(rows[r][c], {}).get("wall"):
            r, c = row, column
        tile = tiles.get(rows[r][c], {})
        r, c = tile.get("to", (r, c))
        reward, rate = tile.get("reward", grid["step_reward"]), grid["success_rate"]
        outcome = (r * len(rows[0]) + c, reward, "ends" in tile, "goal" in tile)
        chances[outcome] += (1 - rate) / 2 if turn else rate
    return +chances


@given(maps("S.F#HG+-$Jxs"), RATES, REWARDS, st.data())
def test_a_grid_follows_its_rules(rows, rate, step_reward, data):
    width, text = len(rows[0]), "".join(rows)
    standing = [state for state, tile in enumerate(text) if tile in "S.F$s"]
    grid = {
        "rows": rows,
        "success_rate": rate,
        "step_reward": step_reward,
        "wind": data.draw(st.lists(st.integers(-1, 2), min_size=width, max_size=width)),
        "tiles": {
            "+": {"reward": 3, "ends": True, "goal": True},
            "-": {"reward": -1, "ends": True},
            "$": {"reward": data.draw(REWARDS)},
            "J": {"reward": 10, "to": divmod(data.draw(st.sampled_from(standing)), width)},
            "x": {"wall": True},
            "s": {"start": True},
        },
    }
    world = build_world(grid_file(tomli_w.dumps(grid)))
    model, starts = world.model, np.array([tile in "Ss" for tile in text])
    assert np.flatnonzero(world.playable).tolist() == standing
    assert model.start == pytest.approx(starts / starts.sum())
    for state in standing:
        for action in range(4):
            found = Counter()
            for chance, *outcome in zip(
                *(a[state, action].tolist() for a in model[:5]), strict=True
            ):
                found[tuple(outcome)] += chance
            assert +found == pytest.approx(by_the_rules(grid, *divmod(state, width), action))


def test_a_grid_with_a_jump_and_no_end():
    """A jump comes on arrival, so going round it pays 10 every second step."""
    config = grid_file('rows = ["S.A"]\n[tiles]\nA = { reward = 10, to = [0, 0] }')
    assert solve(config.merge(gamma=0.5)).score.value == pytest.approx(0.5 * 10 / (1 - 0.25))


def test_walls_on_a_lake_are_walked_round_in_its_real_episodes():
    config = Config(map="SFFF/###F/GFFF", slippery=False)
    assert solve(config).score.value == pytest.approx(0.99**7)
    env = make_env(config)
    env.reset(seed=0)
    assert [env.step(action)[0] for action in (1, 2, 1, 2, 2, 1)] == [0, 1, 1, 2, 3, 7]


@pytest.mark.parametrize(
    "text",
    [
        'rows = "S.# ..G"',
        'rows = """\n  S . #\n\n  . . G\n  """',
        'ROWS = ["s f w", "", "f\\tf\\tg"]',
        '\ufeffrows = ["S.W", "..G"]\r\n',
        'rows = ["S❄️🧱", "❄e\u0301G"]\n[tiles]\n"❄️" = {}\n"é" = {}\n"🧱" = { Wall = true }',
        'rows = ["S #", "  G"]\n[tiles]\n" " = {}',
    ],
)
def test_a_grid_reads_the_same_however_it_was_written(text):
    wanted = build_world(grid_file('rows = ["S.#", "..G"]')).model
    assert all(map(np.array_equal, build_world(grid_file(text)).model, wanted))


@pytest.mark.parametrize("rows", ["HSG", "hsg"])
def test_a_hole_or_a_goal_that_is_only_given_a_reward_still_ends_the_episode(rows):
    text = f'rows = ["{rows}"]\n[tiles]\nH = {{ reward = -5 }}\nG = {{ reward = 10 }}'
    model = build_world(grid_file(text)).model
    assert listed(model, 1, 0) + listed(model, 1, 2) == [(1, 0, -5, True), (1, 2, 10, True)]
    assert model.success[1, :, 0].tolist() == [False, False, True, False]


def test_flags_win_over_a_grids_own_numbers():
    config = grid_file('rows = ["SG", ".."]\nsuccess_rate = 0.8\nstep_reward = -1')
    for changes in (
        {"slippery": False, "step_reward": -2},
        {"env_args": "success_rate=1 step_reward=-2"},
    ):
        assert listed(build_world(config.merge(**changes)).model, 0, 1) == [(1, 2, -2, False)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('rows = ["SG", "S", "SG"]', "row 2 has 1 tile, the others 2"),
        ('rows = ["SG", ".X"]', "X at row 2, column 2"),
        ('rows = [".G"]', "no start"),
        ("rows = []", "no start"),
        ('rows = ""', "no start"),
        ("alpha = 0.1", "--config"),
        ('rows = ["SG"', "not valid TOML"),
        ('rows = ["SG"]\nwind = [1]', "wind has 1 number for 2 columns"),
        ('rows = ["SG"]\nsuccess_rate = 1.5', "success_rate"),
        ('rows = ["SG"]\nstep_reward = nan', "step_reward"),
        ('rows = ["SG"]\nslip = 0.2', "no key slip"),
        ('rows = ["SG"]\ntiles.ab = {}', "one character"),
        ('rows = ["SG"]\ntiles.a = { pays = 1 }', "no key tiles.a.pays"),
        ('rows = ["SGa"]\ntiles.a = { to = [0, 3] }', "no place to stand"),
        ('rows = ["SGa"]\ntiles.a = { to = [0, -3] }', "no place to stand"),
        ('rows = ["SGa"]\ntiles.a = { to = [0, 1] }', "no place to stand"),
        ('rows = ["SGa"]\ntiles.a = { wall = true, ends = true }', "both wall and ends"),
        ('rows = ["SGa"]\ntiles.a = { wall = true, reward = -1 }', "is a wall"),
        ('rows = ["SG\ufffd"]\ntiles."\ufffd" = {}', "UTF-8"),
        (f'rows = ["{"SG" * 40_000}"]', "the limit is 65,536"),
    ],
    ids=range(20),
)
def test_a_bad_grid_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"grid.toml.*{cause}"):
        build_world(grid_file(text))


@pytest.mark.parametrize(
    ("text", "is_icy"),
    [
        ('rows = ["S.$G"]\ntiles."$".reward = 1', False),
        ('rows = ["S.HG"]', True),
        ('rows = ["S.G"]\nfloor = "ice"', True),
        ('rows = ["S.HG"]\nfloor = "grass"', False),
    ],
)
def test_the_floor_is_ice_only_on_a_lake_or_by_choice(text, is_icy):
    Path("floor.toml").write_text(f"success_rate = 0.8\n{text}")
    world = build_world(Config(env="floor.toml"))
    assert {world.grid.tile(state).material for state in (0, 1)} == {"" if is_icy else "grass"}
    assert ("The ice is slippery" in world.task) == is_icy
