import numpy as np
import pytest

from tests.toy_worlds import CASINO, CORRIDOR, OFFSET
from tui_lake import Config, InputError, train
from tui_lake.errors import LakeError
from tui_lake.worlds.catalogue import build_world
from tui_lake.worlds.episodes import Move, play, result_of


@pytest.mark.parametrize(
    ("settings", "limit"),
    [({}, 100), ({"map": "8x8"}, 200), ({"map": ["S", "F", "G"]}, 50), ({"env": "Taxi-v3"}, 200)],
)
def test_the_usual_step_limit(settings, limit):
    assert build_world(Config(**settings)).max_steps == limit


def test_several_starts_are_equally_likely():
    assert build_world(Config(map="SFS/FGF")).model.start.tolist() == [0.5, 0, 0.5, 0, 0, 0]


def test_the_taxi_grid_agrees_with_gymnasiums_numbering():
    world = build_world(Config(env="Taxi-v4"))
    taxi = world.recipe.make().unwrapped
    for state in range(500):
        row, column, passenger, destination = taxi.decode(state)
        assert world.grid.locate(state) == (row, column, passenger * 4 + destination)
        blocked = column < 4 and taxi.P[state][2][0][1] == state
        assert ((row, column) in world.grid.fences) == blocked


@pytest.mark.parametrize(
    ("settings", "exact"),
    [
        ({"env": CORRIDOR}, True),
        ({"env": CASINO}, True),
        ({"env": CORRIDOR, "env_args": {"table": "false"}}, False),
        ({"env": CORRIDOR, "env_args": {"table": "none"}}, False),
        ({"env": "Taxi-v4", "env_args": {"fickle_passenger": True}}, False),
        ({"env": "Blackjack-v1"}, True),
    ],
)
def test_only_a_faithful_table_is_trusted(settings, exact):
    assert (build_world(Config(**settings)).model is not None) == exact


def test_tuples_and_spaces_that_do_not_start_at_zero_are_learned():
    run = train(Config(env=OFFSET, episodes=500))
    assert run.score.sample.mean_return == 1
    assert run.score.mean_return is None
    assert run.world.name_state(5) == "(6, 2)"
    assert np.argmax(run.q_table[5]) == 2


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ("Acrobot-v1", "continuous"),
        ("Nowhere-v0", "no world Nowhere-v0.*`tui-lake worlds`"),
        ("cliff", "mean CliffWalking-v1"),
        ("blakjack", "mean Blackjack-v1"),
        ("Acrobat-v1", "mean Acrobot-v1"),
        ("no_such:X-v0", "no_such"),
    ],
)
def test_an_unusable_environment_is_refused(env, cause):
    with pytest.raises(InputError, match=cause):
        build_world(Config(env=env))


def test_a_failing_environment_is_named():
    with pytest.raises(LakeError, match=r"Corridor-v0 failed.*floor gave way"):
        train(Config(env=CORRIDOR, env_args={"table": "none", "breaks_at": 500}))


def test_a_slip_is_told_from_a_move_and_a_bump():
    world = build_world(Config())
    told = [result_of(world, Move(0, 1, 0, to, False, False)).words for to in (4, 1, 0)]
    assert told == ["moved ↓ down", "slipped → right", "slipped ← left into a wall"]


@pytest.mark.parametrize(
    ("world", "state", "action", "words"),
    [
        ({}, 1, 2, "slipped ↑ up into a wall"),
        ({}, 1, 3, "hit a wall"),
        ({"map": "SFG"}, 1, 2, "slipped into a wall"),
        ({"env": "four-by-three"}, 9, 3, "hit a wall"),
        ({"env": "four-by-three"}, 6, 3, "slipped ← left into a wall"),
        ({"env": "Taxi-v4", "slippery": True}, 121, 2, "hit a wall"),
        ({"env": "Taxi-v4", "slippery": True}, 121, 0, "slipped → east into a wall"),
    ],
)
def test_a_move_that_leads_nowhere_names_the_wall_that_is_there(world, state, action, words):
    move = Move(state, action, 0, state, False, False)
    assert result_of(build_world(Config(**world)), move).words == words


def test_a_hand_of_blackjack_is_won_lost_drawn_or_bust():
    world = build_world(Config(env="Blackjack-v1"))
    hands = play(world, np.ones(world.shape), seed=0, episodes=300)
    endings = {(hand.ending(), hand.moves[-1].action, hand.total_reward) for hand in hands}
    assert endings == {("won", 0, 1), ("drew", 0, 0), ("lost", 0, -1), ("went bust", 1, -1)}
