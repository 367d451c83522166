"""A real pseudo-terminal with a screen that can be read."""

import os
import sys
import time

import pexpect
import pyte

TUI_LAKE = [sys.executable, "-m", "tui_lake"]


class Terminal:
    def __init__(self, command, size=(80, 24), **env):
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.raw = b""
        self.process = pexpect.spawn(
            command[0], command[1:], dimensions=size[::-1], env=os.environ | env
        )
        self.process.delaybeforesend = self.process.delayafterread = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        self.process.send(keys)

    def read(self, seconds):
        """Take in what comes within the time. Returns the bytes."""
        try:
            data = self.process.read_nonblocking(65536, seconds)
        except pexpect.TIMEOUT:
            return b""
        except pexpect.EOF:
            raise AssertionError(f"it exited:\n{self.text}") from None
        self.raw += data
        self.stream.feed(data)
        return data

    def wait_for(self, text, seconds=60):
        deadline = time.monotonic() + seconds
        while text not in self.text:
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"
            self.read(0.1)

    def wait_for_exit(self):
        self.process.expect(pexpect.EOF, timeout=60)
        self.process.wait()
        return self.process.exitstatus


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
