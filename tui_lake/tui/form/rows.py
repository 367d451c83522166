"""The rows of the form: which there are, and what each one reads."""

from typing import NamedTuple

from tui_lake.config import SETTINGS, Config, Setting, Settings
from tui_lake.config.algorithms import ALGORITHMS
from tui_lake.config.model import own_settings
from tui_lake.config.setting import AUTO, as_text
from tui_lake.text import count, percent, printable
from tui_lake.tui.form.wording import HELP, LABELS, world_title

LENGTH = "length"
"""One row for the two settings that can end a run."""
_LENGTHS = ("episodes", "steps")
FIRST = ("env", "map", "slippery", "algorithm", "preset", "gamma", "alpha", "epsilon", LENGTH)
_PLANNING = ("order", "iterations")
FOLDED = tuple(name for name in SETTINGS if name not in (*FIRST, *_LENGTHS, *_PLANNING, "params"))


class Row(NamedTuple):
    label: str
    value: str
    is_chosen: bool
    """As opposed to coming from the preset or the world."""


def first_rows(settings: Settings) -> list[str]:
    """The settings of a user's own learner come right under it."""
    names, after = in_use((*FIRST, *_PLANNING), settings), "algorithm"
    at = names.index(after) + 1
    return [*names[:at], *settings.params, *names[at:]]


def in_use(names: tuple[str, ...], settings: Settings) -> list[str]:
    return [name for name in names if setting_of(settings_of(name)[0], settings).applies(settings)]


def setting_of(name: str, settings: Settings) -> Setting:
    return own_settings(settings.learner).get(name) or SETTINGS[name]


def settings_of(name: str) -> tuple[str, ...]:
    return _LENGTHS if name == LENGTH else (name,)


def label_of(name: str, settings: Settings) -> str:
    if name == "slippery" and "map" in settings.takes:
        return "ice"
    return LABELS.get(name, name.replace("_", " "))


def help_of(name: str, settings: Settings) -> str:
    return HELP.get(name) or setting_of(name, settings).help


def row_of(name: str, draft: Config, settings: Settings, *, is_preview: bool) -> Row:
    """In a preview, what depends on the world is not known yet."""
    is_chosen = any(draft.get(each) is not AUTO for each in settings_of(name))
    is_chosen |= name in draft.get("params", ())
    is_open = setting_of(settings_of(name)[0], settings).default is AUTO and name != "policy"
    if is_preview and not is_chosen and is_open:
        text = "auto"
    elif name == "iterations" and not is_chosen:
        text = "till settled"
    elif name == LENGTH:
        text = _length(draft, settings)
    elif name in ("alpha", "epsilon"):
        start, floor = getattr(settings, name), getattr(settings, f"{name}_min")
        falls = getattr(settings, f"{name}_schedule") != "constant" and floor < start
        text = f"{start:.3g} → {floor:.3g}" if falls else f"{start:.6g}"
    else:
        text = in_words(name, value_of(name, draft, settings), settings)
    return Row(label_of(name, settings), printable(text), is_chosen)


def value_of(name: str, draft: Config, settings: Settings) -> object:
    """A world or a map goes by the name it was asked for by."""
    if name in ("env", "map", "policy", "algorithm") and name in draft:
        return draft[name]
    return settings.params[name] if name in settings.params else getattr(settings, name)


def in_words(name: str, value: object, settings: Settings) -> str:
    match name, value:
        case "env", _:
            return world_title(str(value))
        case "map", (str() as row, *rest):
            return f"your {len(rest) + 1}x{len(row)}"
        case "slippery", _ if label_of(name, settings) == "ice":
            return "slippery" if value else "not slippery"
        case "algorithm", _:
            if getattr(value, "is_absent", False):
                return "not loaded"
            return ALGORITHMS[value].title if value in ALGORITHMS else str(value)
        case "policy", None:
            return "the best"
        case "success_rate", float():
            return percent(value)
        case _, float():
            return f"{value:.6g}"
    return f"{value:,}" if type(value) is int else as_text(value) or "none"


def _length(draft: Config, settings: Settings) -> str:
    episodes, steps = count(settings.episodes, "episode"), settings.steps
    if not steps:
        return episodes
    is_round = steps >= 10**6 and steps % 10**4 == 0
    in_steps = f"{steps / 10**6:,g}M steps" if is_round else count(steps, "step")
    return f"{episodes}, {in_steps}" if draft.get("episodes") else in_steps


def formula(name: str, settings: Settings) -> str:
    """What the schedule comes to, for a row that is part of one."""
    name = name.partition("_")[0]
    if name not in ("alpha", "epsilon"):
        return ""
    ends = ("", "_min", "_span", "_per")
    start, floor, span, per = (getattr(settings, name + end) for end in ends)
    symbol, above = "α" if name == "alpha" else "ε", f", at least {floor:g}" if floor else ""
    match getattr(settings, f"{name}_schedule"):
        case "exponential":
            decay = getattr(settings, f"{name}_decay")
            return f"{symbol} = {start:g}, × {decay} each {per}{above}"
        case "asymptotic":
            rate = settings.epsilon_rate
            return f"{symbol} = {floor:g} + {start - floor:g} × exp(-{rate:g} × {per})"
        case "linear" if span:
            return f"{symbol}: {start:g} to {floor:g} over {span:,} {per}s"
        case "visits" if span:
            cooling = ", cooling" if name == "alpha" and settings.alpha_cooling else ""
            return f"{symbol} = {start:g} × {span}/({span} + visits){cooling}{above}"
    return f"{symbol} = {start:g}"
