"""python -m docs.generate   Remakes the reference tables, pictures, animation and figures."""

import asyncio
import os
import re
import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from docs.pictures import lines_of, picture, save_animation
from tests.tui.driving import running
from tui_lake import Config, cli
from tui_lake.config import SETTINGS
from tui_lake.config.setting import as_text
from tui_lake.tui.keys.commands import PANES, Keys

DOCS = Path(__file__).parent.resolve()
MARK = "<!-- What follows is written by `python -m docs.generate`. -->\n"

CLASSIC, PRIMER = Config(preset="classic", seed=1), Config(preset="primer")
CLIFF = Config(env="CliffWalking-v1", alpha=0.1, epsilon=0.1, gamma=1, episodes=5000)
# Name: settings, size, keys. `train` trains, and waits for the end.
SCREENSHOTS = {
    "first-screen": (Config(), (80, 24), ""),
    "first-reward": (PRIMER, (80, 24), "3 $"),
    "why": (Config(), (80, 24), "train 3 j y"),
    "rewind": (Config(), (120, 36), "train 2 0" + " l" * 19),
    "backup": (Config(algorithm="value-iteration"), (80, 24), "3 } } $"),
    "lesson": (Config(), (80, 24), "L c l i f f enter train"),
    "diagnosis": (CLASSIC.merge(map="random:12"), (120, 36), "train"),
    "routes": (CLIFF, (100, 30), "train p j j right train d a"),
}
FRAME_SECONDS = 0.15
FIGURES = {
    "cliff/curves.png": "cliff.png",
    "vi-large.png": "value-iteration.png",
    "pi-large.png": "policy-iteration.png",
    "q-large.png": "q-learning.png",
}


def settings_table():
    lines = []
    for group in dict.fromkeys(setting.group for setting in SETTINGS.values()):
        lines += [f"\n## {group}\n", "| Flag | Default | Values | Meaning |", "|---|---|---|---|"]
        for each in SETTINGS.values():
            if each.group == group:
                flag = (
                    f"`{each.flag}`, `--no-{each.name}`" if each.kind is bool else f"`{each.flag}`"
                )
                default = (
                    f"{each.default:.4g}" if type(each.default) is float else as_text(each.default)
                )
                values = ", ".join(each.choices) or each.limits
                lines.append(f"| {flag} | {default} | {values} | {each.help} |")
    return "\n".join(lines) + "\n"


def keys_table():
    keys, lines = Keys({}), []
    for pane in (None, *PANES):
        title = f"In {PANES[pane]}" if pane else "Anywhere"
        lines += [f"\n## {title}\n", "| Keys | Action | Name |", "|---|---|---|"]
        for command in keys.of(pane):
            shown = " ".join(f"`{key}`" for key in keys.shown(command.id, every=True).split())
            lines.append(f"| {shown} | {command.help} | `{command.id}` |")
    return "\n".join(lines) + "\n"


TABLES = {"settings.md": settings_table, "keys.md": keys_table}


def current(name):
    return (DOCS / name).read_text().partition(MARK)[0] + MARK + TABLES[name]()


def commands_in(page):
    """The `tui-lake` commands in a page's `sh` blocks. Writes the TOML files that they name."""
    for name, content in re.findall(r"```toml\n# (\S+)\n(.*?)```", page.read_text(), re.DOTALL):
        Path(name).write_text(content)
    blocks = "\n".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
    lines = [shlex.split(line, comments=True) for line in blocks.replace("\\\n", "").splitlines()]
    return [line[1:] for line in lines if line[:1] == ["tui-lake"]]


async def screenshot(config, size, keys):
    async with running(config, size) as app:
        for key in keys.split():
            await (app.train() if key == "train" else app.type(key))
        app.clear_notifications()
        await app.until(lambda: not app.main.replay.is_playing)
        lines = lines_of(app)
        app.quit()  # On purpose, so that the next launch has no work to offer.
    return picture(lines)


async def training_frames():
    """A run at the default pace, and then its greedy episode."""
    async with running(Config(seed=1), (120, 36)) as app:
        frames = [(lines_of(app), 2)]
        await app.pilot.press("t")
        while app.view.status != "finished" or app.main.replay.is_playing:
            lines, began = lines_of(app), monotonic()
            await asyncio.sleep(FRAME_SECONDS)
            frames.append((lines, monotonic() - began))
        frames.append((lines_of(app), 3))
        app.quit()
    return frames


def main():
    for name in TABLES:
        (DOCS / name).write_text(current(name))
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ |= {
            "XDG_STATE_HOME": folder,
            "XDG_CONFIG_HOME": folder,
            "COLORTERM": "truecolor",
        }
        for name, how in SCREENSHOTS.items():
            asyncio.run(screenshot(*how)).save(DOCS / "images" / f"{name}.png", optimize=True)
        save_animation(DOCS / "images" / "training.gif", asyncio.run(training_frames()))
        for command in commands_in(DOCS / "comparing.md"):
            cli.run(command)
        for made, name in FIGURES.items():
            shutil.copy(made, DOCS / "images" / name)


if __name__ == "__main__":
    main()
