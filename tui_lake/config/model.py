"""The settings model. The form, the flags, TOML files and the reference page come from here."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from tui_lake.config.algorithms import ALGORITHMS, Algorithm
from tui_lake.config.checks import check_together, explain_refusal
from tui_lake.config.environments import FAMILIES, MAX_STEP_LIMIT, RETIRED, Family, present_id
from tui_lake.config.presets import PRESETS, fill_in
from tui_lake.config.setting import Setting, declare
from tui_lake.config.typed_values import understand
from tui_lake.errors import InputError

MAX_EPISODES = 50_000_000
_MAX_COUNT = 10**12
_REWARD_LIMITS: dict[str, Any] = {"ge": -1e6, "le": 1e6}

ScheduleName = Literal["constant", "exponential", "linear", "visits"]
Condition = Callable[["Config"], bool]


def _on_lake(config: "Config") -> bool:
    return config.family == "lake"


def _on_random_lake(config: "Config") -> bool:
    return _on_lake(config) and isinstance(config.map, str) and config.map.startswith("random:")


def _own(name: str) -> Condition:
    return lambda config: name in config.learner.extra_settings


def _explores_by(rule: str) -> Condition:
    return lambda config: config.learner.learns_values and config.exploration == rule


_uses_epsilon = _explores_by("epsilon-greedy")


def _alpha_is(*schedules: str) -> Condition:
    return lambda config: config.alpha_schedule in schedules


def _epsilon_is(*schedules: str) -> Condition:
    return lambda config: _uses_epsilon(config) and config.epsilon_schedule in schedules


class Config(BaseModel):
    """The settings of one run. What is not given comes from the preset.

    `None` means "auto": such a setting is worked out from the world when a run starts.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # fmt: off
    preset: str = declare(
        "default", "Run",
        "Where other settings start from. default suits itself to the world; classic and primer "
        "are the usual tutorials.",
        choices=tuple(PRESETS))
    episodes: int | None = declare(
        None, "Run", "Training ends after this many episodes in all.", ge=1, le=MAX_EPISODES)
    steps: int | None = declare(
        None, "Run",
        "Training ends after this many steps in all. Auto grows with the world, unless episodes "
        "is set.",
        ge=1, le=_MAX_COUNT)
    seed: int = declare(
        0, "Run", "The same seed and settings give the same table, bit for bit.",
        ge=0, le=2**63 - 1)
    score_every: int | None = declare(
        None, "Run", "Episodes between points of the score curve. Auto gives about 50 points.",
        ge=1, le=MAX_EPISODES)

    env: str = declare(
        "FrozenLake-v1", "World",
        "A Gymnasium id, such as CliffWalking-v1, Taxi-v4, Blackjack-v1 or module:Name-v0.",
        min_length=1)
    env_args: dict[str, JsonValue] = declare(
        {}, "World", "Keyword arguments for the environment, as in fickle_passenger=true.",
        when=lambda config: not _on_lake(config))
    map: str | tuple[str, ...] = declare(
        "4x4", "World", "The lake: 4x4, 8x8, random:SIZE, a map file, or rows as in SFH/FFG.",
        when=_on_lake)
    hole_density: float = declare(
        0.1, "World", "The chance that a tile of a random lake is a hole.",
        when=_on_random_lake, ge=0, le=1)
    map_seed: int = declare(
        0, "World", "Which random lake to make.", when=_on_random_lake, ge=0, le=2**63 - 1)
    slippery: bool = declare(
        True, "World", "Whether a move can slip sideways. For the taxi, whether it rains.",
        when=lambda config: config.family != "other")
    success_rate: float = declare(
        1 / 3, "World", "The chance that a move on slippery ice goes where it was aimed.",
        when=lambda config: _on_lake(config) and config.slippery, ge=0, le=1)
    goal_reward: float = declare(
        1.0, "World", "Paid on reaching G.", when=_on_lake, **_REWARD_LIMITS)
    hole_reward: float = declare(
        0.0, "World", "Paid on falling into a hole.", when=_on_lake, **_REWARD_LIMITS)
    step_reward: float = declare(
        0.0, "World", "Paid on every other step.", when=_on_lake, **_REWARD_LIMITS)
    shaping: Literal["none", "distance"] = declare(
        "none", "World",
        "distance also pays the learner for nearing G. The best policy stays the same.",
        when=_on_lake)
    max_steps: int | None = declare(
        None, "World",
        "The step limit of an episode. Auto is 12.5 x (rows + columns) on a lake.",
        ge=1, le=MAX_STEP_LIMIT)

    algorithm: str = declare(
        "q-learning", "Learner", "The update rule.", choices=tuple(ALGORITHMS))
    gamma: float = declare(
        0.99, "Learner", "The discount: what a reward is worth one step earlier.", ge=0, le=1)
    alpha: float = declare(
        0.05, "Learner", "The learning rate: how far one update moves a value.", gt=0, le=1)
    alpha_schedule: ScheduleName = declare(
        "visits", "Learner",
        "How alpha falls. visits gives each state and action its own, by how often it was tried.")
    alpha_decay: float = declare(
        0.9999, "Learner", "Alpha is multiplied by this at each fall.",
        when=_alpha_is("exponential"), gt=0, le=1)
    alpha_span: int | None = declare(
        None, "Learner",
        "linear: episodes or steps until alpha is at its floor. visits: visits until it is halved.",
        when=_alpha_is("linear", "visits"), ge=1, le=_MAX_COUNT)
    alpha_per: Literal["episode", "step"] | None = declare(
        None, "Learner", "Whether alpha falls after each episode or each step.",
        when=_alpha_is("exponential", "linear"))
    alpha_min: float = declare(
        0.0, "Learner", "The floor under alpha.",
        when=_alpha_is("exponential", "linear", "visits"), ge=0, le=1)
    alpha_cooling: int | None = declare(
        None, "Learner",
        "Steps over which alpha also falls to a twentieth, to quiet the last noise; 0 for never. "
        "Auto is the run's steps.",
        when=_alpha_is("visits"), ge=0, le=_MAX_COUNT)
    initial_value: float | None = declare(
        None, "Learner",
        "What the table starts at. Auto is the largest possible return, which lures the agent to "
        "untried moves.",
        when=lambda config: config.learner.learns_values, ge=-1e9, le=1e9)
    trace_decay: float = declare(
        0.5, "Learner", "Lambda: how far back along the path each error is passed.",
        when=_own("trace_decay"), ge=0, le=1)
    planning_steps: int = declare(
        5, "Learner", "Updates from the learned model after each real step.",
        when=_own("planning_steps"), ge=0, le=1000)
    critic_alpha: float = declare(
        0.02, "Learner", "The learning rate of the state values that judge the policy.",
        when=_own("critic_alpha"), ge=0, le=1)
    open_mind: float = declare(
        0.007, "Learner",
        "How hard the policy is pulled towards even odds, as a share of the state's value. The "
        "textbook has 0.",
        when=_own("open_mind"), ge=0, le=1)

    exploration: Literal["epsilon-greedy", "softmax", "ucb"] = declare(
        "epsilon-greedy", "Exploration", "How the agent picks its moves while it learns.",
        when=lambda config: config.learner.learns_values)
    epsilon: float = declare(
        1.0, "Exploration", "The chance of a random move, at first.",
        when=_uses_epsilon, ge=0, le=1)
    epsilon_schedule: ScheduleName = declare(
        "visits", "Exploration",
        "How epsilon falls. visits gives each state its own, by how often it was seen.",
        when=_uses_epsilon)
    epsilon_decay: float = declare(
        0.9995, "Exploration", "Epsilon is multiplied by this at each fall.",
        when=_epsilon_is("exponential"), gt=0, le=1)
    epsilon_span: int | None = declare(
        None, "Exploration",
        "linear: episodes or steps until epsilon is at its floor. visits: visits until it is "
        "halved.",
        when=_epsilon_is("linear", "visits"), ge=1, le=_MAX_COUNT)
    epsilon_per: Literal["episode", "step"] | None = declare(
        None, "Exploration", "Whether epsilon falls after each episode or each step.",
        when=_epsilon_is("exponential", "linear"))
    epsilon_min: float = declare(
        0.01, "Exploration", "The floor under epsilon.",
        when=_epsilon_is("exponential", "linear", "visits"), ge=0, le=1)
    close_call: float = declare(
        0.05, "Exploration",
        "Moves within this share of the best value get extra tries. It is 0 if you set epsilon "
        "yourself.",
        when=lambda config: _uses_epsilon(config) and config.learner.off_policy, ge=0, le=1)
    temperature: float = declare(
        0.05, "Exploration", "Softmax: the higher, the more evenly it picks, in units of reward.",
        when=_explores_by("softmax"), gt=0, le=1e6)
    ucb_c: float = declare(
        0.5, "Exploration", "UCB: the weight of the bonus for seldom-tried moves.",
        when=_explores_by("ucb"), ge=0, le=1e6)
    ties: Literal["random", "first"] = declare(
        "random", "Exploration", "Which of equally good actions is taken, in acting and scoring.")
    # fmt: on

    def __init__(self, /, **given: Any) -> None:
        typed = {
            name: understand(SETTINGS[name], value) if name in SETTINGS else value
            for name, value in given.items()
        }
        try:
            super().__init__(**typed)
        except ValidationError as error:
            raise InputError(explain_refusal(error, SETTINGS)) from None
        check_together(self.given, SETTINGS)
        self.__dict__.update(fill_in(self.__dict__, self.given, self.env_id))

    @classmethod
    def restored(cls, values: Mapping[str, Any], given: Iterable[str]) -> Self:
        """Settings as they once were worked out, whatever the presets say today."""
        checked = {name: getattr(cls(**{name: value}), name) for name, value in values.items()}
        return cls(**{name: checked[name] for name in given}).filled(**checked)

    @property
    def given(self) -> dict[str, Any]:
        """The settings that the user chose, as opposed to the preset."""
        return {name: getattr(self, name) for name in SETTINGS if name in self.model_fields_set}

    @property
    def env_id(self) -> str:
        return present_id(self.env)

    @property
    def family(self) -> Family:
        return FAMILIES.get(self.env_id, "other")

    @property
    def learner(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    def in_use(self) -> dict[str, Any]:
        """The settings that have an effect on this run."""
        return {name: getattr(self, name) for name in SETTINGS if SETTINGS[name].applies(self)}

    def updated(self, **changes: Any) -> Self:
        """Lay changes over these settings, dropping earlier choices that they overrule."""
        kept = self.given
        later = type(self)(**changes).given
        for name in later:
            for overruled in _OVERRULES.get(name, ()):
                kept.pop(overruled, None)
        for name in ("alpha", "epsilon"):
            floor = f"{name}_min"
            if later.get(name, 1) < kept.get(floor, 0) or kept.get(name, 1) < later.get(floor, 0):
                kept.pop(floor if name in later else name)
        if "env" in later and present_id(later["env"]) != self.env_id:
            kept.pop("env_args", None)
        if later.get("slippery") is False:
            kept.pop("success_rate", None)
        return type(self)(**(kept | later))

    def without(self, *names: str) -> Self:
        """Hand these settings back to the preset."""
        return type(self)(**{name: v for name, v in self.given.items() if name not in names})

    def filled(self, **values: Any) -> Self:
        """Put in worked-out values, without counting them as the user's choice."""
        copy = self.model_copy()
        copy.__dict__.update(values)
        return copy

    def notes(self) -> list[str]:
        """What the user should know about how these settings were taken."""
        notes = [
            f"{name} has no effect with these settings."
            for name in self.given
            if not SETTINGS[name].applies(self)
        ]
        if self.env in RETIRED:
            notes.insert(0, f"Gymnasium has retired {self.env}; using {self.env_id}.")
        return notes


SETTINGS = {name: Setting.from_field(name, field) for name, field in Config.model_fields.items()}

_OVERRULES = {
    "episodes": ("steps",),
    "steps": ("episodes",),
    "success_rate": ("slippery",),
    "alpha_decay": ("alpha_schedule",),
    "epsilon_decay": ("epsilon_schedule",),
}
