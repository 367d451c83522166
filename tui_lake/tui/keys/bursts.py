"""Keys arrive in bursts over a slow link. Each must have had its effect before the next is routed.

Textual routes a key at once and acts on it later, so two quick escapes would close one dialog
twice, and what is typed after enter would go to a field that is about to vanish.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.dom import DOMNode
from textual.events import Key
from textual.widget import AwaitMount

if TYPE_CHECKING:
    from tui_lake.tui.shell import Shell

# A widget that closes never gets round to answering.
_PATIENCE_SECONDS = 0.1
# After this the wait is plain to see, and the next key may be the one that ends it.
_HOLD_SECONDS = 1.5


class KeyQueue:
    def __init__(self, app: "Shell", deliver: Callable[[Key], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._keys: deque[Key] = deque()
        self._waiting: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return self._waiting is None and not self._keys

    async def put(self, key: Key) -> None:
        self._keys.append(key)
        if self._waiting is None:
            await self._next()

    async def _next(self) -> None:
        self._waiting = None
        if not self._keys:
            return
        if not (screen := self._app.screen).is_mounted:  # The key before has only just opened it.
            await AwaitMount(screen, [screen])
        route = (screen.focused or screen).ancestors_with_self
        await self._deliver(self._keys.popleft())
        # Up once with the key, and again with the message that it gives rise to.
        self._waiting = asyncio.create_task(self._follow(2 * route))

    async def _follow(self, route: list[DOMNode]) -> None:
        for node in route:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                with suppress(TimeoutError):
                    await asyncio.wait_for(reached.wait(), _PATIENCE_SECONDS)
        with suppress(TimeoutError):
            async with asyncio.timeout(_HOLD_SECONDS):
                await self._app.keys_may_go.wait()
        self._app.keys_may_go.set()
        self._app.call_later(self._next)
