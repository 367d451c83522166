"""Every setting, declared once. A `Config` asks for some, and `resolve` works out them all."""

from tui_lake.config.defaults import Scale
from tui_lake.config.model import SETTINGS, Settings, WorldSettings
from tui_lake.config.request import Config
from tui_lake.config.resolving import resolve, world_settings
from tui_lake.config.setting import Setting
from tui_lake.config.world_file import WorldFile

__all__ = [
    "SETTINGS",
    "Config",
    "Scale",
    "Setting",
    "Settings",
    "WorldFile",
    "WorldSettings",
    "resolve",
    "world_settings",
]
