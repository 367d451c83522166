import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_lake import Config, InputError
from tui_lake.config import SETTINGS, Scale, resolve
from tui_lake.config.setting import as_text


def test_the_tutorial_presets_hold_the_tutorials_numbers():
    classic, primer = resolve(Config(preset="classic")), resolve(Config(preset="primer"))
    assert (classic.alpha, classic.gamma, classic.episodes) == (0.1, 0.99, 20_000)
    assert (classic.epsilon, classic.epsilon_decay, classic.epsilon_min) == (0.5, 0.9995, 0.01)
    assert (primer.epsilon, primer.epsilon_decay, primer.epsilon_per) == (1.0, 0.995, "step")
    assert classic.slippery
    assert not primer.slippery


@pytest.mark.parametrize(
    ("chosen", "implied"),
    [
        ({"alpha": 0.5}, {"alpha_schedule": "constant"}),
        ({"epsilon": 0.1}, {"epsilon_schedule": "constant", "close_call": 0}),
        ({"epsilon_decay": 0.9}, {"epsilon_schedule": "exponential"}),
        ({"preset": "classic", "epsilon": 0.001}, {"epsilon_min": 0.001}),
        ({"preset": "classic", "epsilon_min": 0.8}, {"epsilon": 0.8}),
        ({"preset": "classic", "alpha_span": 10}, {"alpha_schedule": "linear"}),
        ({"preset": "classic", "steps": 500}, {"episodes": 50_000_000}),
        ({"preset": "primer", "success_rate": 0.8}, {"slippery": True}),
        ({"temperature": 0.3}, {"exploration": "softmax"}),
    ],
)
def test_a_preset_makes_way_for_a_chosen_setting(chosen, implied):
    config = resolve(Config(**chosen))
    assert {name: getattr(config, name) for name in chosen | implied} == chosen | implied
    assert config.notes() == []


def test_a_setting_with_no_effect_is_pointed_out():
    assert "trace_decay has no effect" in resolve(Config(trace_decay=0.5)).notes()[0]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"alpha": 0}, "alpha must be a number .above 0, up to 1."),
        ({"gamma": "nan"}, "gamma must be"),
        ({"episodes": 1.5}, "episodes must be a whole number"),
        ({"seed": 2**70}, "seed can be at most"),
        ({"algorithm": "dqn"}, "one of q-learning, sarsa"),
        ({"alhpa": 0.1}, "Did you mean alpha"),
        ({"epsilon": 0.1, "epsilon_min": 0.2}, "is above epsilon"),
        ({"slippery": False, "success_rate": 0.5}, "slippery is off"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(bad, cause):
    with pytest.raises(InputError, match=cause):
        Config(**bad)


def test_values_are_understood_as_people_type_them():
    config = Config(episodes="20,000", steps="1e6", success_rate="1/4", algorithm="SARSA_lambda")
    assert config == {
        "episodes": 20_000,
        "steps": 10**6,
        "success_rate": 0.25,
        "algorithm": "sarsa-lambda",
    }
    assert Config(env="X-v0", env_args="a=true b=[1,2] c=hi")["env_args"] == {
        "a": True,
        "b": [1, 2],
        "c": "hi",
    }


def test_later_settings_win_over_those_they_contradict():
    assert Config(success_rate=0.8).merge(slippery=False) == {"slippery": False}
    assert Config(epsilon_min=0.2).merge(epsilon=0.1) == {"epsilon": 0.1}
    taxi = Config(env="Taxi-v4", env_args={"is_rainy": True}, max_steps=20)
    assert taxi.merge(env="CliffWalking-v1").keys() == {"env", "max_steps"}


values = st.one_of(
    st.text(max_size=8), st.floats(), st.integers(), st.booleans(), st.none(), st.lists(st.text())
)


@given(st.dictionaries(st.sampled_from(list(SETTINGS)), values, max_size=3))
def test_any_settings_are_refused_or_survive_being_typed_back(chosen):
    try:
        config = Config(**chosen)
    except InputError:
        return
    typed = {name: as_text(value) for name, value in config.items() if name != "map"}
    assert Config(**typed) == config.without("map")


usable = st.fixed_dictionaries(
    {},
    optional={
        name: st.sampled_from(each.choices) for name, each in SETTINGS.items() if each.choices
    }
    | dict.fromkeys(("episodes", "steps", "alpha_span", "epsilon_span"), st.integers(1, 10**6))
    | dict.fromkeys(("alpha", "epsilon", "gamma", "epsilon_decay"), st.floats(0.01, 1)),
)
scales = st.sampled_from([Scale(48, 4, 1000, steady=True, largest_reward=100), Scale(704, 2, 9)])


@given(usable, scales)
def test_what_is_asked_for_is_kept_and_resolving_again_changes_nothing(chosen, scale):
    settings = resolve(Config(**chosen), scale)
    assert {name: getattr(settings, name) for name in chosen} == chosen
    assert resolve(Config(**settings.in_use()), scale).in_use() == settings.in_use()


@pytest.mark.parametrize("preset", ["classic", "primer"])
@pytest.mark.parametrize("algorithm", ["reinforce", "actor-critic"])
def test_the_tutorial_presets_give_the_books_policy_methods_whatever_the_rewards(preset, algorithm):
    cliff = Scale(48, 4, 1000, steady=True, largest_reward=100)
    settings = resolve(Config(preset=preset, algorithm=algorithm), cliff)
    assert (settings.alpha, settings.alpha_schedule, settings.open_mind) == (0.1, "constant", 0)


HINTS = {"steps": 7000, "gamma": 0.9, "alpha": 0.2, "epsilon_schedule": "linear", "epsilon_min": 0}
HINTED = Scale(400, 3, 200, stepped=True, hints=HINTS)


def test_a_worlds_hints_mean_what_the_same_flags_would():
    settings = resolve(Config(), HINTED)
    assert settings.values() == resolve(Config(**HINTS), HINTED._replace(hints={})).values()
    assert (settings.steps, settings.gamma, settings.epsilon_span) == (7000, 0.9, 5600)
    assert settings.request == {}


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"gamma": 1}, {"gamma": 1, "steps": 7000}),
        ({"episodes": 30}, {"episodes": 30, "steps": None, "gamma": 0.9}),
        ({"steps": "auto"}, {"steps": 7000}),
        ({"epsilon": 0.3}, {"epsilon": 0.3, "epsilon_schedule": "constant", "alpha": 0.2}),
        ({"preset": "classic"}, {"gamma": 0.99, "alpha": 0.1, "steps": None}),
    ],
)
def test_hints_make_way_for_the_users_choices(chosen, expected):
    settings = resolve(Config(**chosen), HINTED)
    assert {name: getattr(settings, name) for name in expected} == expected


@pytest.mark.parametrize("named", [{}, {"env": "cartpole"}])
def test_naming_the_world_later_keeps_what_was_meant_for_it(named):
    own = Config(bins=[3, 3, 6, 6], bounds=[[-1, 1]] * 4, env_args={"sutton_barto_reward": True})
    assert Config(**own, **named).merge(env="CartPole-v1") == {**own, "env": "CartPole-v1"}
