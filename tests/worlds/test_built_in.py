"""The built-in worlds against their published values, and as Gymnasium environments."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from tests.worlds.test_arrays import FOREST
from tui_lake import Config, InputError, make_env, solve, train
from tui_lake.analysis.evaluation import state_values
from tui_lake.analysis.scores import exact_score
from tui_lake.worlds.catalogue import build_world

OURS = ["small-grid", "four-by-three", "windy", "dyna-maze", "random-walk", "gambler", "forest"]


@pytest.mark.parametrize(
    ("env", "arguments", "gamma", "values"),
    [
        ("four-by-three", "", 1, {8: 0.7453, 9: 0.6953, 10: 0.6514, 11: 0.4279}),
        ("windy", "", 1, {30: -15}),
        ("dyna-maze", "", 0.95, {18: 0.513342}),
        ("random-walk", "", 1, {state: state / 6 for state in range(1, 6)}),
        ("random-walk", "states=19 left_reward=-1", 1, {1: -0.9, 10: 0, 19: 0.9}),
        ("gambler", "", 1, {25: 0.16, 50: 0.4, 75: 0.64}),
        ("gambler", "heads=0.5 goal=9", 1, {1: 1 / 9, 4: 4 / 9}),
        ("forest", "", 0.9, {0: 26.244, 1: 29.484, 2: 33.484}),
        ("forest", "states=100", 0.99, {0: 47.1179}),
    ],
)
@pytest.mark.parametrize("method", ["value-iteration", "policy-iteration"])
def test_published_values(env, arguments, gamma, values, method):
    table = solve(Config(env=env, env_args=arguments, gamma=gamma), method).q_table
    assert {state: table[state].max() for state in values} == pytest.approx(values, 1e-5, 6e-5)


def test_the_random_policy_on_the_small_grid():
    model = build_world(Config(env="small-grid")).model
    values = state_values(model, np.full((16, 4), 0.25), 1 - 1e-9)
    assert values[:8] == pytest.approx([0, -14, -20, -22, -14, -18, -20, -20], abs=1e-4)
    assert model.start == pytest.approx([0, *[1 / 14] * 14, 0])


@pytest.mark.parametrize(
    ("env", "start"), [("windy", 30), ("dyna-maze", 18), ("random-walk", 3), ("forest", 0)]
)
def test_where_episodes_start(env, start):
    assert build_world(Config(env=env)).model.start[start] == 1


def test_the_mazes_walls():
    walls = np.argwhere(build_world(Config(env="dyna-maze")).grid.where(["wall"])[0])
    assert {*map(tuple, walls)} == {(1, 2), (2, 2), (3, 2), (4, 5), (0, 7), (1, 7), (2, 7)}


@pytest.mark.parametrize(
    ("env", "arguments", "cause"),
    [
        ("forest", "states=1", "from 2"),
        ("forest", "states=2.5", "a whole number"),
        ("forest", "size=4", "not size"),
        ("gambler", "heads=2", "from 0 to 1"),
        ("windy", "wind=2", "takes no env_args"),
    ],
)
def test_a_bad_parameter_is_refused(env, arguments, cause):
    with pytest.raises(InputError, match=cause):
        build_world(Config(env=env, env_args=arguments))


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize("mode", [None, "ansi", "rgb_array"])
@pytest.mark.parametrize(
    "settings", [*({"env": env} for env in [*OURS, "w.npz"]), {"map": "S#/FG"}], ids=str
)
def test_our_worlds_pass_gymnasiums_checks(settings, mode):
    np.savez("w.npz", **FOREST)
    check_env(make_env(Config(**settings), mode).unwrapped)


def returns(env, choose, episodes):
    env.reset(seed=0)
    totals = np.zeros(episodes)
    for episode in range(episodes):
        observation, over = env.reset()[0], False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(choose(observation))
            totals[episode] += reward
            over = terminated or truncated
    return totals


def agree(totals, exact):
    return abs(totals.mean() - exact) <= 4 * totals.std() / len(totals) ** 0.5 + 1e-9


@pytest.mark.parametrize("env", OURS)
def test_an_environment_pays_what_its_model_says_within_the_step_limit(env):
    config = Config(env=env, max_steps=15)
    actions = solve(config).q_table.argmax(axis=1)
    world = build_world(config)
    exact = exact_score(world, np.eye(world.shape[1])[actions], 0.99).mean_return
    assert agree(returns(make_env(config), actions.__getitem__, 600), exact)


RULES = [{}, {"sab": False}, {"sab": False, "natural": True}, {"natural": True}]
HITS = {
    "like the dealer": lambda total, dealer, ace: total < 17,
    "on a soft 21": lambda total, dealer, ace: total < 15 or ace,
    "always": lambda total, dealer, ace: True,
    "never": lambda total, dealer, ace: False,
}


def blackjack_return(rules, hits):
    actions = [int(hits(*observation)) for observation in np.ndindex(32, 11, 2)]
    world = build_world(Config(env="Blackjack-v1", env_args=rules))
    return exact_score(world, world.as_seen(np.eye(2)[actions]), 1).mean_return


@pytest.mark.parametrize(("rules", "hits"), list(zip(RULES, HITS.values(), strict=True)), ids=HITS)
def test_blackjacks_model_agrees_with_real_episodes(rules, hits):
    totals = returns(gymnasium.make("Blackjack-v1", **rules), lambda seen: int(hits(*seen)), 4000)
    assert agree(totals, blackjack_return(rules, hits))


class NeedsACard(Exception):
    pass


def every_deal(monkeypatch, play):
    """The exact mean of `play` under Gymnasium's own code, by dealing each card in turn."""

    def draw(_):
        if not deck:
            raise NeedsACard
        return deck.pop(0)

    monkeypatch.setattr("gymnasium.envs.toy_text.blackjack.draw_card", draw)
    mean, deals = 0.0, [((), 1.0)]
    while deals:
        cards, chance = deals.pop()
        deck = list(cards)
        try:
            mean += chance * play()
        except NeedsACard:
            deals += [((*cards, c), chance * (4 if c == 10 else 1) / 13) for c in range(1, 11)]
    return mean


@pytest.mark.parametrize("rules", RULES, ids=str)
@pytest.mark.parametrize("showing", [1, 9, 10])
def test_blackjack_pays_naturals_exactly_as_gymnasium_does(monkeypatch, rules, showing):
    """Sampling cannot see these: the rules differ by as little as 0.003 an episode."""
    env = gymnasium.make("Blackjack-v1", **rules).unwrapped
    model = build_world(Config(env="Blackjack-v1", env_args=rules)).model
    cards = gymnasium.envs.toy_text.blackjack

    # The model keeps a natural under the sum 1.
    for hand, (total, ace) in {(1, 10): (1, 1), (1, 4, 6): (21, 1), (10, 8): (18, 0)}.items():

        def stick(hand=hand):
            env.player, env.dealer = list(hand), [showing, cards.draw_card(None)]
            return env.step(0)[1]

        state = np.ravel_multi_index((total, showing, ace), (32, 11, 2))
        assert model.expect(model.reward)[state, 0] == pytest.approx(every_deal(monkeypatch, stick))


def test_blackjacks_published_values():
    assert solve(Config(env="Blackjack-v1")).score.best_return == pytest.approx(-0.043113, abs=1e-6)
    assert blackjack_return({}, lambda total, *_: total < 20) == pytest.approx(-0.350111, abs=1e-6)


def test_blackjacks_optimum_is_the_books_chart():
    """Sutton and Barto's Figure 5.2: the lowest sum to stick on, against an ace, 2, ... 10."""
    sticks = solve(Config(env="Blackjack-v1", gamma=1)).policy.reshape(32, 11, 2, 2)[
        12:22, 1:, :, 0
    ]
    assert (22 - sticks.sum(axis=0)).T.tolist() == [
        [17, 13, 13, 12, 12, 12, 17, 17, 17, 17],
        [19, 18, 18, 18, 18, 18, 18, 18, 19, 19],
    ]


def test_a_blackjack_learner_sees_only_what_gymnasium_shows():
    run = train(Config(env="Blackjack-v1", steps=100_000))
    assert run.q_table.shape == (704, 2)
    assert (run.visits.sum(axis=1) > 0).tolist() == [
        dealer > 0 and (12 if ace else 4) <= total <= 21
        for total, dealer, ace in np.ndindex(32, 11, 2)
    ]
    actions = run.policy.argmax(axis=1).reshape(32, 11, 2)
    exact = blackjack_return({}, lambda *seen: actions[seen])
    assert run.score.mean_return == pytest.approx(exact)
