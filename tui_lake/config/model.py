"""The settings of a run. The form, the flags, TOML files and the reference page come from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args

from pydantic import Field, InstanceOf, JsonValue

from tui_lake.config.algorithms import ALGORITHMS, LEARNERS, Planner, Stage, name_of
from tui_lake.config.fixed_policy import RANDOM, FixedPolicy
from tui_lake.config.limits import MAX_STATES, MAX_STEP_LIMIT
from tui_lake.config.presets import PRESETS
from tui_lake.config.setting import AUTO, Group, Setting, declare
from tui_lake.config.world_file import WorldFile
from tui_lake.rule.learner import Algorithm
from tui_lake.text import one_line

if TYPE_CHECKING:
    from tui_lake.config.request import Config

MAX_EPISODES = 50_000_000
MAX_ITERATIONS = 10_000_000
_MAX_COUNT = 10**12
_REWARD_LIMITS: dict[str, Any] = {"ge": -1e6, "le": 1e6}

ScheduleName = Literal["constant", "exponential", "linear", "visits"]
Condition = Callable[["Settings"], bool]


def _is_random(config: "Settings") -> bool:
    return "map" in config.takes and str(config.map).startswith("random:")


def _plans(config: "Settings") -> bool:
    return config.plans


def _explores(config: "Settings") -> bool:
    return config.learner.learns_values and not config.policy


def _explores_by(rule: str) -> Condition:
    return lambda config: _explores(config) and config.exploration == rule


_uses_epsilon = _explores_by("epsilon-greedy")


def _alpha_is(*schedules: str) -> Condition:
    return lambda config: config.alpha_schedule in schedules


def _epsilon_is(*schedules: str) -> Condition:
    return lambda config: _uses_epsilon(config) and config.epsilon_schedule in schedules


@dataclass(frozen=True)
class WorldSettings:
    """All that it takes to build a world. With no `max_steps`, the world keeps its own limit."""

    request: "Config" = field(compare=False, repr=False)
    """What the user asked for."""
    takes: frozenset[str] = field(compare=False, repr=False)
    """Which of the settings below this world has any use for."""

    # fmt: off
    env: str | InstanceOf[WorldFile] = declare(
        "FrozenLake-v1", "World",
        "A built-in world (tui-lake worlds lists them), a grid's .toml, an .npz of arrays, or a "
        "Gymnasium id such as module:Name-v0.")
    env_args: dict[str, JsonValue] = declare(
        {}, "World", "The world's own parameters, as in fickle_passenger=true or states=100.")
    map: str | tuple[str, ...] = declare(
        "4x4", "World", "The lake: 4x4, 8x8, random:SIZE, a map file, or rows as in SFH/F#G.")
    hole_density: float = declare(
        0.1, "World", "The chance that a tile of a random lake is a hole.",
        when=_is_random, ge=0, le=1)
    map_seed: int = declare(
        0, "World", "Which random lake to make.", when=_is_random, ge=0, le=2**63 - 1)
    slippery: bool = declare(
        True, "World", "Whether a move can slip sideways. For the taxi, whether it rains.")
    success_rate: float = declare(
        1 / 3, "World", "The chance that a move on slippery ice goes where it was aimed.",
        when=lambda config: config.slippery, ge=0, le=1)
    goal_reward: float = declare(
        1.0, "World", "Paid on reaching G.", **_REWARD_LIMITS)
    hole_reward: float = declare(
        0.0, "World", "Paid on falling into a hole.", **_REWARD_LIMITS)
    step_reward: float = declare(
        0.0, "World", "Paid on each step that has no reward of its own.", **_REWARD_LIMITS)
    shaping: Literal["none", "distance"] = declare(
        "none", "World",
        "distance also pays the learner for nearing G. The best policy stays the same.")
    bins: tuple[Annotated[int, Field(ge=1, le=MAX_STATES)], ...] | None = declare(
        AUTO, "World",
        "How many equal bins each continuous part of an observation is cut into: N, or N,N,...")
    bounds: tuple[tuple[float, float], ...] | None = declare(
        AUTO, "World", "The range that each part's bins cover, as LOW:HIGH,LOW:HIGH,...")
    max_steps: int | None = declare(
        AUTO, "World",
        "The step limit of an episode. Auto is 12.5 x (rows + columns) on a lake.",
        ge=1, le=MAX_STEP_LIMIT)
    # fmt: on


@dataclass(frozen=True, kw_only=True)
class Settings(WorldSettings):
    """Every setting of one run, worked out. Only `resolve` and run files make one."""

    learner: Algorithm = field(compare=False, repr=False)
    """What `algorithm` stood for when the run was made."""
    own: Mapping[str, Any] = field(repr=False)
    """The values of the settings that built-in learners declare. They are attributes too."""

    # fmt: off
    preset: str = declare(
        "default", "Run",
        "Where other settings start from. default suits itself to the world; classic and primer "
        "are the usual tutorials; course is the Hugging Face course's recipe.",
        choices=tuple(PRESETS))
    episodes: int = declare(
        AUTO, "Run", "Training ends after this many episodes in all.", ge=1, le=MAX_EPISODES)
    steps: int | None = declare(
        AUTO, "Run",
        "Training ends after this many steps in all. Auto grows with the world, unless episodes "
        "is set.",
        ge=1, le=_MAX_COUNT)
    seed: int = declare(
        0, "Run", "The same seed and settings give the same table, bit for bit.",
        ge=0, le=2**63 - 1)
    score_every: int | None = declare(
        AUTO, "Run",
        "Episodes between points of the score curve. Auto scores often at first, and ever more "
        "seldom.",
        ge=1, le=MAX_EPISODES)

    algorithm: str = declare(
        "q-learning", "Learner",
        "A learner, a planner, or a learner of your own as FILE.py or module:NAME.",
        choices=tuple(ALGORITHMS))
    params: dict[str, JsonValue] = declare(
        {}, "Learner", "Settings that your own learner declares, as in caution=0.3.",
        when=lambda config: bool(config.params))
    policy: str | InstanceOf[FixedPolicy] | None = declare(
        AUTO, "Learner",
        "Hold a policy fixed, and find its values: random, or a file with a policy, a table or a "
        "run. Auto looks for the best policy.")
    order: Literal["synchronous", "in-place", "goal-first"] = declare(
        "synchronous", "Learner",
        "A planner's sweeps read the last sweep's values; or the newest, going by state number or "
        "outwards from the goal.",
        when=_plans)
    iterations: int = declare(
        AUTO, "Learner", "A planner stops after this many, if its values have not settled by then.",
        when=_plans, ge=1, le=MAX_ITERATIONS)
    tolerance: float | None = declare(
        AUTO, "Learner",
        "Values have settled once a sweep changes none by as much. Auto is a billionth of each "
        "value's own size.",
        when=_plans, ge=0, le=1e6)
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
    alpha_span: int = declare(
        AUTO, "Learner",
        "linear: episodes or steps until alpha is at its floor. visits: visits until it is halved.",
        when=_alpha_is("linear", "visits"), ge=1, le=_MAX_COUNT)
    alpha_per: Literal["episode", "step"] = declare(
        AUTO, "Learner", "Whether alpha falls after each episode or each step.",
        when=_alpha_is("exponential", "linear"))
    alpha_min: float = declare(
        0.0, "Learner", "The floor under alpha.",
        when=_alpha_is("exponential", "linear", "visits"), ge=0, le=1)
    alpha_cooling: int = declare(
        AUTO, "Learner",
        "Steps over which alpha also falls to a twentieth, to quiet the last noise; 0 for never. "
        "Auto is the run's steps, where they are known or can be guessed.",
        when=_alpha_is("visits"), ge=0, le=_MAX_COUNT)
    initial_value: float = declare(
        AUTO, "Learner",
        "What the table starts at. Auto is as hopeful as suits the world's rewards, which lures "
        "the agent to untried moves.",
        when=lambda config: config.learner.learns_values, ge=-1e9, le=1e9)

    exploration: Literal["epsilon-greedy", "softmax", "ucb"] = declare(
        "epsilon-greedy", "Exploration", "How the agent picks its moves while it learns.",
        when=_explores)
    epsilon: float = declare(
        1.0, "Exploration", "The chance of a random move, at first.",
        when=_uses_epsilon, ge=0, le=1)
    epsilon_schedule: Literal[ScheduleName, "asymptotic"] = declare(
        "visits", "Exploration",
        "How epsilon falls. visits gives each state its own, by how often it was seen.",
        when=_uses_epsilon)
    epsilon_decay: float = declare(
        0.9995, "Exploration", "Epsilon is multiplied by this at each fall.",
        when=_epsilon_is("exponential"), gt=0, le=1)
    epsilon_rate: float = declare(
        0.0005, "Exploration",
        "The course's decay_rate: epsilon is floor + (start - floor) x exp(-rate x episode).",
        when=_epsilon_is("asymptotic"), ge=0, le=100)
    epsilon_span: int = declare(
        AUTO, "Exploration",
        "linear: episodes or steps until epsilon is at its floor. visits: visits until it is "
        "halved.",
        when=_epsilon_is("linear", "visits"), ge=1, le=_MAX_COUNT)
    epsilon_per: Literal["episode", "step"] = declare(
        AUTO, "Exploration", "Whether epsilon falls after each episode or each step.",
        when=_epsilon_is("exponential", "linear", "asymptotic"))
    epsilon_min: float = declare(
        0.01, "Exploration", "The floor under epsilon.",
        when=_epsilon_is("exponential", "linear", "visits", "asymptotic"), ge=0, le=1)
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
        "random", "Exploration", "Which of equally good actions is taken, in acting and scoring.",
        when=lambda config: not config.policy)
    # fmt: on

    @classmethod
    def checked(
        cls, request: "Config", takes: frozenset[str], learner: Algorithm, values: Mapping[str, Any]
    ) -> Self:
        values = {**values, "algorithm": SETTINGS["algorithm"].default}
        shared = {each.name: each.checked(values[each.name]) for each in _DECLARED}
        own = {name: each.checked(values[name]) for name, each in _BUILT_IN_OWN.items()}
        for name, each in own_settings(learner).items():
            among = own if name in own else shared["params"]
            among[name] = each.checked(among.get(name, each.default))
        shared["algorithm"] = name_of(learner)
        return cls(request, takes, learner=learner, own=own, **shared)

    if not TYPE_CHECKING:  # Or it would let any misspelling pass.

        def __getattr__(self, name):
            if name not in _BUILT_IN_OWN:
                raise AttributeError(f"There is no setting {name!r}.")
            return self.own[name]

    @property
    def plans(self) -> bool:
        return isinstance(self.learner, Planner)

    @property
    def stages(self) -> tuple[Stage, ...]:
        """What one iteration of a planner consists of. A learner has none."""
        if not isinstance(self.learner, Planner):
            return ()
        return ("evaluation",) if self.policy else self.learner.stages

    @property
    def method(self) -> str:
        """What a run with these settings does, in words."""
        if not self.policy:
            return self.learner.title
        policy = "the random policy" if self.policy == RANDOM else one_line(str(self.policy), 40)
        title = self.learner.title.removesuffix(" control")
        return f"evaluation of {policy}" if self.plans else f"{title} estimate of {policy}"

    @property
    def pinned_request(self) -> "Config":
        """The request, holding this run's learner itself. The file that it named may be gone."""
        named = "algorithm" in self.request
        return self.request.merge(algorithm=self.learner) if named else self.request

    def own_values(self) -> dict[str, Any]:
        """Of the settings that this run's learner declares."""
        return {name: {**self.own, **self.params}[name] for name in self.learner.settings}

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SETTINGS}

    def in_use(self) -> dict[str, Any]:
        """The settings that have an effect on this run."""
        return {name: getattr(self, name) for name in SETTINGS if SETTINGS[name].applies(self)}

    def notes(self) -> list[str]:
        """What the user should know about how their request was taken."""
        return [
            f"{name} has no effect with these settings."
            for name in self.request
            if not SETTINGS[name].applies(self)
        ]


_DECLARED = [Setting.from_field(each) for each in fields(Settings) if each.metadata]


def own_settings(learner: Algorithm) -> dict[str, Setting]:
    return {
        name: Setting.from_parameter(name, parameter, [each.name for each in _DECLARED])
        for name, parameter in learner.settings.items()
    }


_BUILT_IN_OWN = {n: each for one in LEARNERS.values() for n, each in own_settings(one).items()}
SETTINGS = {
    each.name: each
    for group in get_args(Group)
    for each in (*_DECLARED, *_BUILT_IN_OWN.values())
    if each.group == group
}
