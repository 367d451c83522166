"""What a run file keeps of a user's learner: enough to open the run, and never its code."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from tui_lake.config.own_learners import OwnLearner, never
from tui_lake.rule.learner import Parameter
from tui_lake.rule.memory import Array, Layout
from tui_lake.text import one_line

_Shape = tuple[Annotated[int, Field(ge=0)], ...]


class LearnerRecord(BaseModel):
    title: str
    fingerprint: str
    settings: dict[str, tuple[bool | int | float, str]]
    """Each one's default and help."""
    memory: dict[str, tuple[_Shape, Literal["float64", "int64", "bool"]]]
    ignores: tuple[str, ...]
    off_policy: bool
    learns_values: bool

    @classmethod
    def of(cls, learner: OwnLearner, layout: Layout) -> Self:
        return cls(
            title=learner.title,
            fingerprint=learner.fingerprint,
            settings={name: each[:2] for name, each in learner.settings.items()},
            memory={name: (each.shape, each.dtype) for name, each in layout.items()},
            ignores=learner.ignores,
            off_policy=learner.off_policy,
            learns_values=learner.learns_values,
        )

    def stand_in(self, name: str) -> OwnLearner:
        return OwnLearner(
            one_line(self.title),
            never,
            settings={name: Parameter(*each) for name, each in self.settings.items()},
            memory=lambda sizes: {name: Array(*each) for name, each in self.memory.items()},
            ignores=self.ignores,
            off_policy=self.off_policy,
            learns_values=self.learns_values,
            name=one_line(name, 500),
            fingerprint=self.fingerprint,
            is_absent=True,
        )
