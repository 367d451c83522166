"""Which runs a sweep consists of."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple, Self

from tui_lake.config import Config, WorldFile
from tui_lake.config.request import setting_named
from tui_lake.config.setting import as_text
from tui_lake.errors import InputError, LakeError
from tui_lake.storage import format_1
from tui_lake.storage.settings_file import beside, check_learner, read_toml, safe_env, settings_from
from tui_lake.worlds.catalogue import build_world, made_whole, preview, retirement_note

FORMAT_VERSION = 2
MAX_RUNS = 100_000
MAX_VARIANTS = 2_000
DEFAULT_SEEDS = 10


class Variant(NamedTuple):
    """One combination of the varied settings."""

    labels: dict[str, str]
    config: Config

    @property
    def title(self) -> str:
        return ", ".join(f"{name}={label}" for name, label in self.labels.items()) or "all seeds"


@dataclass(frozen=True)
class Sweep:
    variants: list[Variant]
    seeds: int
    format_version: int = FORMAT_VERSION

    @classmethod
    def over(cls, base: Config, vary: Mapping[str, list[Any]], seeds: int, /, **fixed: Any) -> Self:
        """The varied and the `fixed` settings count alike, and overrule those of `base`."""
        if "seed" in {*base, *vary, *fixed}:
            raise InputError("A sweep uses the seeds 0 to N-1. Give N as seeds, not seed.")
        options = {name: _options(name, values) for name, values in vary.items()}
        _check_size(prod(map(len, options.values())), seeds)
        variants = []
        for labels in product(*options.values()):
            chosen = dict(zip(options, labels, strict=True))
            values = {name: options[name][label] for name, label in chosen.items()}
            config = base.merge(**fixed, **values)
            variants.append(Variant(chosen, made_whole(config)))
        return cls(variants, seeds)

    @classmethod
    def from_json(cls, text: str) -> Self:
        content = json.loads(text)
        if content["format_version"] > FORMAT_VERSION:
            raise InputError("it is from a newer tui-lake. Upgrade to open it.")
        _check_size(len(content["variants"]), content["seeds"])
        files = [WorldFile.from_json(file) for file in content.get("world_files", ())]
        for _, given in content["variants"]:
            if type(given.get("env")) is int:
                given["env"] = files[given["env"]]
        variants = [
            Variant({str(k): str(v) for k, v in dict(labels).items()}, Config(**given))
            for labels, given in content["variants"]
        ]
        return cls(variants, content["seeds"], content["format_version"])

    def to_json(self) -> str:
        """A world's file is stored once, and the variants refer to it by number."""
        envs = dict.fromkeys(variant.config.env for variant in self.variants)
        files = [env for env in envs if isinstance(env, WorldFile)]
        variants = [
            (
                labels,
                {**config, **({"env": files.index(config.env)} if config.env in files else {})},
            )
            for labels, config in self.variants
        ]
        plan = {"format_version": self.format_version, "seeds": self.seeds, "variants": variants}
        return json.dumps(plan | ({"world_files": [f.as_json() for f in files]} if files else {}))

    @cached_property
    def digest(self) -> str:
        """The same in every format, so that the same command finds its folder again."""
        return hashlib.sha256(replace(self, format_version=1).to_json().encode()).hexdigest()[:8]

    @property
    def size(self) -> int:
        return len(self.variants) * self.seeds

    @property
    def varied(self) -> list[str]:
        return list(self.variants[0].labels)

    def job(self, index: int) -> tuple[Variant, int]:
        """The variant and seed of a run. Runs are numbered as the rows of `results.csv`."""
        variant, seed = divmod(index, self.seeds)
        return self.variants[variant], seed

    def made_ready(self, named_env: str | None) -> Self:
        """A sweep that was read from a folder, checked for safety and brought up to date."""
        for each in self.variants:
            check_learner(each.config)
        variants = [
            each
            if (env := safe_env(each.config.env, named_env)) == each.config.env
            else each._replace(config=Config(**{**each.config, "env": env}))
            for each in self.variants
        ]
        return replace(self, variants=variants).upgraded()

    def upgraded(self) -> Self:
        """With the settings that its finished runs had, wherever the defaults have changed."""
        if self.format_version == FORMAT_VERSION:
            return self
        return replace(self, variants=[_as_in_format_1(variant) for variant in self.variants])

    def notes(self) -> list[str]:
        """A setting that only some variants use is no mistake; one that none uses may be."""
        each = [
            retirement_note(each.config) + preview(each.config).notes() for each in self.variants
        ]
        notes = [note for note in each[0] if all(note in notes for notes in each)]
        if self.format_version < FORMAT_VERSION:
            notes.append("This sweep keeps the defaults of tui-lake 0.1.0, which began it.")
        elif {"episodes", "steps"} & {*self.varied} and all(
            variant.config.get("episodes") and variant.config.get("steps")
            for variant in self.variants
        ):
            notes.append("Both episodes and steps are set: a run ends at whichever comes first.")
        return notes


def _as_in_format_1(variant: Variant) -> Variant:
    try:
        scale = build_world(variant.config).scale
    except LakeError:  # Its runs will fail, and say why.
        return variant
    return variant._replace(config=format_1.pinned_request(variant.config, scale))


def parse_vary(items: Iterable[str]) -> dict[str, list[Any]]:
    """From texts such as `alpha=0.1,0.5`."""
    vary: dict[str, list[Any]] = {}
    for item in items:
        name, equals, values = item.partition("=")
        if not equals or not values.strip(", "):
            raise InputError(f"Cannot vary {item!r}: expected NAME=A,B,C.")
        listed = [value.strip() for value in values.split(",") if value.strip()]
        vary.setdefault(name.strip().lower().replace("-", "_"), []).extend(listed)
    return vary


def read_sweep_file(path: Path, named_env: str | None) -> tuple[Config, dict[str, Any], Any]:
    """The settings of a TOML file, its `[vary]` table and its number of `seeds`."""
    values = read_toml(path)
    table, seeds = values.pop("vary", {}), values.pop("seeds", DEFAULT_SEEDS)
    if not isinstance(table, dict) or not all(isinstance(v, list) for v in table.values()):
        raise InputError(f"{path}: vary must be a table of lists, as in alpha = [0.1, 0.5].")
    vary = {name.lower().replace("-", "_"): listed for name, listed in table.items()}
    for name in vary.keys() & {"map", "env"}:
        vary[name] = [beside(path, value) for value in vary[name]]
    for name in ("env", "algorithm"):
        for value in vary.get(name, ()):
            settings_from({name: value}, path, named_env)
    return settings_from(values, path, named_env), vary, seeds


def _options(name: str, values: list[Any]) -> dict[str, Any]:
    setting_named(name)
    if not values:
        raise InputError(f"{name} is varied over no values.")
    _check_size(len(values), 1)
    checked = [Config(**{name: value})[name] for value in values]
    return {as_text(value): value for value in checked}


def _check_size(variants: int, seeds: Any) -> None:
    if type(seeds) is not int or seeds < 1 or variants < 1:
        raise InputError(f"seeds must be a whole number from 1 up, not {seeds!r}.")
    if variants > MAX_VARIANTS or variants * seeds > MAX_RUNS:
        raise InputError(
            f"This sweep has {variants * seeds:,} runs ({variants:,} combinations x {seeds:,} "
            f"seeds). The limit is {MAX_RUNS:,} runs and {MAX_VARIANTS:,} combinations."
        )
