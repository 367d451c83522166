"""What each row of the form can be set to: from a list, or by typing."""

import re
from collections.abc import Iterable, Mapping

from tui_lake.config import Config, Settings
from tui_lake.config.fixed_policy import RANDOM
from tui_lake.config.own_learners import names_code
from tui_lake.config.setting import AUTO
from tui_lake.tui.form.changes import world_name
from tui_lake.tui.form.rows import LENGTH, in_words, setting_of, value_of
from tui_lake.tui.form.wording import LINES, MAPS
from tui_lake.tui.screens.picker import Pick
from tui_lake.worlds.catalogue import built_in_kinds

Change = Mapping[str, object]

_LENGTHS = {"episodes": (1000, 5000, 20_000, 100_000), "steps": (10**5, 10**6, 10**7)}
_LENGTH = re.compile(r"(\d[\d,._]*(?:e\d+)?)\s*([km]?)\s*([a-z]*)")
_TIMES = {"": "", "k": "e3", "m": "e6"}
_TYPING = {
    "env": "a .toml or .npz file, or a Gymnasium id",
    "map": "a map file's name, or a size such as random:20",
    "algorithm": "your own learner's .py file",
    "policy": "a file with a policy, a table or a run",
    LENGTH: "a number",
}


def listed(
    name: str, draft: Config, settings: Settings, earlier: Iterable[Config]
) -> list[Pick[Change]]:
    """Empty for a row that can only be typed."""
    if name == LENGTH:
        return _lengths(draft)
    lines: dict[object, str] = {}
    if name == "env":
        lines |= {kind.name: kind.about for kind in built_in_kinds().values() if kind.about}
        others = (world_name(each.env) for each in earlier)
        lines |= {env: "A world of your own." for env in others if env not in lines}
    elif name == "map":
        lines |= MAPS.items()
    elif name == "policy":
        lines |= {AUTO: "Look for it.", RANDOM: "Any move, evenly. Find out what that is worth."}
    elif name == "slippery":
        lines |= {True: "A move can slip sideways.", False: "Every move goes where it was aimed."}
    else:
        lines |= {
            each: LINES.get(name, {}).get(each, "") for each in setting_of(name, settings).choices
        }
    if not lines:
        return []
    now = world_name(draft.env) if name == "env" else value_of(name, draft, settings)
    lines[now] = lines.get(now, "In use now.")
    return [
        Pick(
            {name: value},
            in_words(name, value, settings),
            line,
            str(value) * isinstance(value, str),
            value == now,
        )
        for value, line in lines.items()
    ]


def typed(name: str, settings: Settings, text: str) -> list[Pick[Change]]:
    if name != LENGTH:
        is_open = not setting_of(name, settings).choices and name != "slippery"
        is_open |= name == "algorithm" and names_code(text)
        return [Pick({name: text}, text, "As typed.")] if is_open else []
    if not (found := _LENGTH.fullmatch(text.lower())):
        return []
    units = [unit for unit in _LENGTHS if unit.startswith(found[3])]
    amount = found[1] + _TIMES[found[2]]
    return [Pick({unit: amount}, f"{found[1]}{found[2]} {unit}") for unit in units]


def invitation(name: str) -> str:
    return f"Type to filter, or {_TYPING[name]}" if name in _TYPING else "Type to filter"


def _lengths(draft: Config) -> list[Pick[Change]]:
    chosen = {unit: draft[unit] for unit in _LENGTHS if draft.get(unit)}
    picks: list[Pick[Change]] = [
        Pick(dict.fromkeys(_LENGTHS, AUTO), "auto", "Left to the preset.", is_current=not chosen)
    ]
    for unit, usual in _LENGTHS.items():
        line = "However long each one lasts." if unit == "episodes" else "Moves in all."
        picks += [
            Pick({unit: amount}, f"{amount:,} {unit}", line, is_current=chosen.get(unit) == amount)
            for amount in sorted({*usual, chosen.get(unit, usual[0])})
        ]
    return picks
