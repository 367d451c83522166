"""Which runs a sweep consists of."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from tui_lake.config import Config, WorldFile
from tui_lake.config.fixed_policy import FixedPolicy
from tui_lake.config.own_learners import OwnLearner
from tui_lake.errors import InputError, LakeError
from tui_lake.storage import format_1
from tui_lake.storage.learner_record import LearnerRecord
from tui_lake.storage.settings_file import check_learner, safe_env
from tui_lake.sweeps.variants import Variant, check_size, variants_of
from tui_lake.worlds.catalogue import build_world, preview, retirement_note

FORMAT_VERSION = 2
_SHELVES = {"env": "world_files", "policy": "policies", "algorithm": "learners"}
"""What is too large to repeat is stored once, and the variants refer to it by number."""


@dataclass(frozen=True)
class Sweep:
    variants: list[Variant]
    seeds: int
    format_version: int = FORMAT_VERSION

    @classmethod
    def over(cls, base: Config, vary: Mapping[str, list[Any]], seeds: int, /, **fixed: Any) -> Self:
        """The varied and the `fixed` settings count alike, and overrule those of `base`."""
        variants = variants_of(base, vary, seeds, fixed)
        return cls(variants, 1 if all(each.plans for each in variants) else seeds)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Users' learners come back as descriptions, which cannot run."""
        content = json.loads(text)
        if content["format_version"] > FORMAT_VERSION:
            raise InputError("it is from a newer tui-lake. Upgrade to open it.")
        check_size(len(content["variants"]), content["seeds"])
        for name, shelf in _SHELVES.items():
            things = [_taken_down(name, stored) for stored in content.get(shelf, ())]
            for _, given in content["variants"]:
                if type(given.get(name)) is int:
                    given[name] = things[given[name]]
        variants = [
            Variant({str(k): str(v) for k, v in dict(labels).items()}, Config(**given))
            for labels, given in content["variants"]
        ]
        return cls(variants, content["seeds"], content["format_version"])

    def to_json(self) -> str:
        variants = [(labels, dict(config)) for labels, config in self.variants]
        plan = {"format_version": self.format_version, "seeds": self.seeds, "variants": variants}
        for name, shelf in _SHELVES.items():
            numbers: dict[Any, int] = {}
            for _, given in variants:
                if isinstance(thing := given.get(name), WorldFile | FixedPolicy | OwnLearner):
                    given[name] = numbers.setdefault(thing, len(numbers))
            plan |= {shelf: list(map(_shelved, numbers))} if numbers else {}
        return json.dumps(plan)

    @cached_property
    def digest(self) -> str:
        """The same in every format, so that the same command finds its folder again."""
        return hashlib.sha256(replace(self, format_version=1).to_json().encode()).hexdigest()[:8]

    @cached_property
    def size(self) -> int:
        return sum(map(self.seeds_of, self.variants))

    def seeds_of(self, variant: Variant) -> int:
        return 1 if variant.plans else self.seeds

    def indices(self) -> Iterator[int]:
        """The runs' numbers. Those of a planner's other seeds are skipped."""
        for at, variant in enumerate(self.variants):
            yield from range(at * self.seeds, at * self.seeds + self.seeds_of(variant))

    def has_run(self, index: int) -> bool:
        at, seed = divmod(index, self.seeds)
        return 0 <= at < len(self.variants) and seed < self.seeds_of(self.variants[at])

    @property
    def own_learners(self) -> list[OwnLearner]:
        return list(dict.fromkeys(filter(None, (each.own_learner for each in self.variants))))

    @property
    def varied(self) -> list[str]:
        return list(self.variants[0].labels)

    def job(self, index: int) -> tuple[Variant, int]:
        """The variant and seed of a run. Runs are in the order of the rows of `results.csv`."""
        variant, seed = divmod(index, self.seeds)
        return self.variants[variant], seed

    def made_ready(self, named_env: str | None) -> Self:
        """A sweep that was read from a folder, checked for safety and brought up to date."""
        for each in self.variants:
            check_learner(each.config)
        variants = [
            each
            if (env := safe_env(each.config.env, named_env)) == each.config.env
            else each.having(env=env)
            for each in self.variants
        ]
        return replace(self, variants=variants).upgraded()

    def with_learners(self, named: Iterable[OwnLearner]) -> Self:
        """With code in place of descriptions. It must be the very code that began the sweep."""
        code = {learner.fingerprint: learner for learner in named}
        for fingerprint in code.keys() - {each.fingerprint for each in self.own_learners}:
            raise InputError(
                f"{code[fingerprint]} is not the learner that began this sweep, or has been edited "
                "since. Their results would not belong together, so begin a new sweep."
            )
        variants = [
            each.having(algorithm=code[own.fingerprint])
            if (own := each.own_learner) and own.fingerprint in code
            else each
            for each in self.variants
        ]
        return replace(self, variants=variants)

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


def _shelved(thing: WorldFile | FixedPolicy | OwnLearner) -> Any:
    if isinstance(thing, OwnLearner):
        return thing.name, LearnerRecord.of(thing, {}).model_dump()
    return thing.as_json()


def _taken_down(name: str, stored: Any) -> WorldFile | FixedPolicy | OwnLearner:
    if name == "algorithm":
        called, record = stored
        return LearnerRecord.model_validate(record).stand_in(str(called))
    return (WorldFile if name == "env" else FixedPolicy).from_json(stored)
