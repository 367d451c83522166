"""Driving the app through Textual's Pilot, waiting on its worker instead of on the clock."""

from contextlib import asynccontextmanager

from textual.widgets import OptionList, Static

from tests.conftest import ROOT
from tui_lake import Config
from tui_lake.storage.places import state_folder
from tui_lake.training.pacing import SPEEDS, Pacer
from tui_lake.tui.app import LakeApp
from tui_lake.tui.canvas import Canvas

QUICK = Config(preset="classic", seed=1)
TRAIN = "+ + t"


def text_of(widget):
    if isinstance(widget, OptionList | Static):
        return "\n".join(line.text for line in widget.render_lines(widget.outer_size.region))
    return widget.text if isinstance(widget, Canvas) else ""


class DrivenApp(LakeApp):
    told = ()
    hurries_planners = True
    CSS_PATH = ROOT / "tui_lake" / "tui" / "app.tcss"

    @property
    def text(self):
        shown = [each for each in self.screen.query("*") if each.region.area]
        return "\n".join(map(text_of, shown))

    def tell(self, *messages, error=False):
        self.told += messages
        super().tell(*messages, error=error)

    async def until(self, condition):
        for _ in range(20_000):
            await self.pilot.pause(0.005)
            assert not self.return_code, "it crashed"
            if condition() and self.is_settled:
                return
        raise AssertionError(f"never happened:\n{self.text}\n{self.told}")

    async def type(self, keys):
        """Press keys, given with spaces between, and wait for what each one sets going."""
        for key in keys.split():
            await self.pilot.press(key)
            if self.is_running and not self._exit:
                await self.until(lambda: True)
                if self.hurries_planners and self.view.run.plan and self.view.status == "training":
                    self.do(lambda bench: setattr(bench, "_pacer", Pacer(bench.run, SPEEDS[-1])))
                    await self.until(lambda: self.view.status == "finished")

    async def enter(self, text):
        await self.pilot.press("ctrl+shift+a", *text)
        await self.type("enter")

    async def train(self, keys=TRAIN):
        await self.type(keys)
        await self.until(lambda: self.view.status == "finished")

    async def choose(self, setting):
        await self.type("1")
        self.main.config.go_to(setting)
        assert self.main.config.row == setting


@asynccontextmanager
async def running(config=QUICK, size=(120, 36), **options):
    app = DrivenApp(config, **options)

    async with app.run_test(size=size) as app.pilot:
        await app.until(lambda: app.view is not None)
        yield app
    app.worker.wait(60)
    log = state_folder() / "errors.log"
    assert not log.exists(), log.read_text()
