"""Every setting, declared once; the presets; and the lists of learners and known worlds."""

from tui_lake.config.model import SETTINGS, Config
from tui_lake.config.setting import Setting

__all__ = ["SETTINGS", "Config", "Setting"]
