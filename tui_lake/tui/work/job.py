"""What the app asks of the worker, and the messages that come back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from textual.message import Message

from tui_lake.tui.work.view import View

if TYPE_CHECKING:
    from tui_lake.tui.work.workbench import Workbench

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Result]):
    """`work` runs in the worker's thread, and one of the callbacks after it in the app's."""

    work: Callable[["Workbench"], Result]
    """It calls a public method, and returns nothing that the worker will go on to change."""
    then: Callable[[Result], object] | None = None
    failed: Callable[[str], object] | None = None
    busy: str = ""
    """What the header says, if it takes long."""
    stopped: Callable[[], object] | None = None
    must_finish: bool = False


@dataclass
class Done(Message):
    then: Callable[[], object]


@dataclass
class Failed(Message):
    reason: str
    then: Callable[[str], object] | None = None


@dataclass
class Stopped(Message):
    busy: str
    then: Callable[[], object] | None


@dataclass
class Viewed(Message):
    view: View | None
    jobs_done: int
