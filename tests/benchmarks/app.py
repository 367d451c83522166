"""The app through a real pseudo-terminal, beside an empty Textual app."""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

import numpy as np
import psutil

from tests.benchmarks.speed import WORLDS
from tests.terminal import TUI_LAKE, Terminal

SIZE = (120, 36)
ENV = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
EMPTY_APP = [
    sys.executable,
    "-c",
    """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("Config")

    def on_key(self, event):
        self.query_one(Static).update("slippery" if event.key == "j" else "Q-learning")

Empty().run()
""",
]


def seconds_until(terminal, *wanted):
    """Look in the raw bytes, and leave the slow job of drawing them until the clock has stopped."""
    began, seen = time.perf_counter(), b""
    while not any(text.encode() in seen for text in wanted):
        seen += terminal.process.read_nonblocking(65536, 120)
    took = time.perf_counter() - began
    terminal.stream.feed(seen)
    return took


def listen(terminal, seconds):
    end, size = time.monotonic() + seconds, 0
    while (left := end - time.monotonic()) > 0:
        size += len(terminal.read(left))
    return size


def first_frame(command):
    began = time.perf_counter()
    with Terminal(command, SIZE, **ENV) as terminal:
        return time.perf_counter() - began + seconds_until(terminal, "Config")


def key_latency(terminal):
    terminal.send("jj")  # Between these two rows of Config, each key redraws both.
    times = []
    for key, answer in [("j", "slippery"), ("k", "Q-learning")] * 75:
        listen(terminal, 0.043)
        terminal.send(key)
        times.append(1000 * seconds_until(terminal, answer))
    return "{:.0f} / {:.0f} ms".format(*np.percentile(times, [50, 95]))


def started(*arguments):
    terminal = Terminal(
        [*TUI_LAKE, *arguments], SIZE, XDG_STATE_HOME=mkdtemp(dir=Path.cwd()), **ENV
    )
    terminal.wait_for("The best policy")
    return terminal


def responsiveness():
    yield "What", "tui-lake", "Empty Textual app"
    ours, theirs = np.median([(first_frame(TUI_LAKE), first_frame(EMPTY_APP)) for _ in range(9)], 0)
    yield "First frame", f"{ours:.2f} s ({ours / theirs:.1f}x)", f"{theirs:.2f} s"

    with Terminal(EMPTY_APP, SIZE, **ENV) as terminal:
        terminal.wait_for("Config")
        empty_latency, empty_idle = key_latency(terminal), idle(terminal)
    for lake in ("4x4", "random:64"):
        with started("--map", lake, "--steps", "1e11", "--episodes", "5e7") as terminal:
            terminal.send("++t")
            terminal.wait_for("full speed")
            latency = key_latency(terminal)
        yield f"Key to screen, unthrottled on {lake}: median / 95th", latency, empty_latency

    for lake in ("4x4", "8x8", "random:32"):
        with started("--map", lake) as terminal:
            terminal.send("t")
            yield f"Output while training on {lake}", f"{listen(terminal, 4.5) / 4500:.1f} kB/s", ""
            terminal.wait_for("finished")
            if lake == "4x4":
                yield "Idle for 5 s", idle(terminal), empty_idle
            if lake == "8x8":
                yield "A rewind key on 8x8: median / worst", rewinding(terminal), ""


def idle(terminal):
    while listen(terminal, 1.5):  # The greedy episode plays once.
        pass
    process = psutil.Process(terminal.process.pid)
    before, size = sum(process.cpu_times()[:2]), listen(terminal, 5)
    return f"{size} bytes, {1000 * (sum(process.cpu_times()[:2]) - before):.0f} ms of CPU"


def rewinding(terminal):
    terminal.send("2")
    times = []
    for _ in range(40):
        listen(terminal, 0.5 if not times else 0.15)
        terminal.send("h")
        times.append(1000 * seconds_until(terminal, "rewound", " step "))
    return f"{median(times):.0f} / {max(times):.0f} ms"


def features():
    """From a key to its result on the screen."""
    keys = {
        "train, unthrottled": ("++t", "finished"),
        "step back": ("3[", "TD error"),
        "why this arrow": ("y", "Why this arrow"),
        "layer of wrong arrows": ("yaaa", "wrong arrow"),
        "save": ("s", "Save the run"),
        "play": ("P", "Play it"),
        "map editor": ("m", "steps, slippery"),
        "value iteration, unthrottled": ("++v", "Settled in"),
    }
    yield "Seconds", *WORLDS
    columns = []
    for flags in WORLDS.values():
        began = time.perf_counter()
        with started(*flags.split()) as terminal:
            column = [time.perf_counter() - began]
            for name, (typed, answer) in keys.items():
                terminal.send(typed)
                if name == "save":
                    terminal.wait_for(answer)
                    listen(terminal, 0.2)
                    terminal.send("\r")
                    answer = "Saved"
                began = time.perf_counter()
                terminal.wait_for(answer)
                column.append(time.perf_counter() - began)
                terminal.send("q" * (name in ("play", "map editor")))
                listen(terminal, 0.3)
        columns.append(column)
    for name, row in zip(["launch to ready", *keys], np.transpose(columns), strict=True):
        yield name, *(f"{seconds:.2f}" for seconds in row)
