"""Everything a key can do on the main screen. Keys, footer, help and palette come from here."""

from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Command(NamedTuple):
    id: str
    """`owner.action`. A pane does its own while it has the focus; the main screen does the rest."""
    keys: str
    help: str
    hint: str = ""
    """A word for the footer. Neighbours with the same word share it."""

    @property
    def owner(self) -> str:
        return self.id.partition(".")[0]

    @property
    def pane(self) -> str | None:
        return self.owner if self.owner in PANES else None

    @property
    def action(self) -> str:
        return self.id.partition(".")[2]


PANES = {"config": "Config", "training": "Training", "table": "Q-table", "replay": "Replay"}

NEXT_MEASURE = "training.next_chart"
"""Its key also works on the other screens that have a chart."""

COMMANDS = (
    Command("run.train", "t", "Train from scratch with the settings in Config", "train"),
    Command("run.pause", "space", "Pause or resume training"),
    Command("run.stop", "x", "Stop training here, or whatever else is running"),
    Command("run.train_on", "c", "Train on: to the end, or as long again"),
    Command("run.faster", "+,=", "Train faster"),
    Command("run.slower", "-", "Train slower"),
    Command("run.fix", "f", "Make the change that the diagnosis offers"),
    Command("run.branch", "b", "Branch from the moment shown, with Config's settings"),
    Command("run.bring_back", "B", "Bring back the run that this one replaced"),
    Command("run.value_iteration", "v", "Plan by value iteration, and watch the values spread"),
    Command("run.policy_iteration", "V", "Plan by policy iteration"),
    Command("run.pin", "p", "Pin this run, to overlay its curve on later ones"),
    Command("run.unpin", "U", "Unpin the latest pinned run"),
    Command("files.save", "s", "Save the run", "save"),
    Command(
        "files.open", "o", "Open a recent or saved run, a drawn lake, a table or a sweep", "open"
    ),
    Command("files.export", "e", "Export figures or the table"),
    Command("tools.edit_map", "m", "Edit this lake or grid, or draw your own"),
    Command("tools.play", "P", "Play it yourself"),
    Command("tools.compare", "d", "Show how this run differs from a pinned one"),
    Command("tools.repeat", "r", "Repeat these settings over many seeds"),
    Command("tools.sweep", "R", "Set up a sweep, or return to the running one"),
    Command("tools.lesson", "L", "Choose a lesson, or turn to its next page"),
    Command("tools.lesson_back", "H", "Turn back a page of the lesson"),
    Command("tools.glossary", "g", "Open the glossary"),
    Command("screen.window", "w", "Open or close the pygame window"),
    Command("screen.focus_config", "1", "Go to the Config pane"),
    Command("screen.focus_training", "2", "Go to the Training pane"),
    Command("screen.focus_table", "3", "Go to the Q-table pane"),
    Command("screen.focus_replay", "4", "Go to the Replay pane"),
    Command("screen.next_pane", "tab", "Go to the next pane"),
    Command("screen.previous_pane", "shift+tab", "Go to the previous pane"),
    Command("screen.zoom", "z", "Zoom the focused pane in or out", "zoom"),
    Command("screen.back", "escape", "Close an explanation, zoom out, or leave the lesson"),
    Command("screen.theme", "T", "Switch between the dark and the light theme"),
    Command("screen.palette", ":", "Open the command palette"),
    Command("tools.help", "?", "Open the help", "help"),
    Command("files.quit", "q", "Quit", "quit"),
    Command("config.up", "up,k", "Previous setting"),
    Command("config.down", "down,j", "Next setting"),
    Command("config.edit", "enter", "Edit the setting", "edit"),
    Command("config.previous_choice", "left,h", "Previous choice", "choose"),
    Command("config.next_choice", "right,l", "Next choice", "choose"),
    Command("config.reset", "u", "Hand the setting back to the preset", "reset"),
    Command("config.save", "S", "Save the settings as TOML"),
    Command("config.load", "O", "Load settings from TOML"),
    Command("training.rewind", "left,h", "Rewind a little, along the chart's time axis", "rewind"),
    Command("training.forward", "right,l", "Forward a little", "rewind"),
    Command(
        NEXT_MEASURE,
        "a",
        "Chart the next measure: greedy score, training return, episode length, error, time",
        "measure",
    ),
    Command("training.log_up", "up,k", "Scroll the log up"),
    Command("training.log_down", "down,j", "Scroll the log down"),
    Command(
        "training.previous_episode", "[", "Back one episode, or one stage of a planner", "episode"
    ),
    Command("training.next_episode", "]", "Forward one episode, or one stage", "episode"),
    Command("training.to_start", "home,0", "Rewind to the start"),
    Command("training.to_end", "end,$", "Return to the present"),
    Command("training.go_to", "G", "Go to an episode by number"),
    Command("training.replay", "enter", "Replay this training episode as it happened", "replay"),
    Command("table.left", "left,h", "Cursor left"),
    Command("table.down", "down,j", "Cursor down"),
    Command("table.up", "up,k", "Cursor up"),
    Command("table.right", "right,l", "Cursor right"),
    Command("table.page_up", "pageup,K", "Cursor up a page"),
    Command("table.page_down", "pagedown,J", "Cursor down a page"),
    Command("table.step_back", "[", "Take back one training step", "step"),
    Command("table.step", "]", "Take one training step or backup, and work it through", "step"),
    Command("table.why", "y", "Why this arrow?", "why"),
    Command(
        "table.next_layer",
        "a",
        "Colour by the next of: value, visits, error, wrong arrows…",
        "colours",
    ),
    Command("table.switch_view", "i", "Switch between the grid and the plain table", "table"),
    Command("table.end_episode", "}", "Step to the end of the episode, or a planner's stage"),
    Command(
        "table.next_reward", "$", "Step to the next reward, or a planner's next change of a value"
    ),
    Command("table.next_arrow", "n", "Step to the next change of an arrow"),
    Command(
        "table.next_passenger", "<", "Next slice of a larger world, such as the taxi's passenger"
    ),
    Command("table.next_destination", ">", "The same by its other parts, such as the destination"),
    Command("replay.play", "space", "Play or pause", "play"),
    Command("replay.back", "[,left,h", "One step back", "step"),
    Command("replay.forward", "],right,l", "One step forward", "step"),
    Command("replay.new_episode", "n", "A new greedy episode", "new"),
    Command("replay.faster", "+,=", "Play faster", "speed"),
    Command("replay.slower", "-", "Play slower", "speed"),
    Command("replay.switch_view", "i", "Switch to Gymnasium's own ansi frames, or back"),
    Command("replay.to_start", "home,0", "To the first step"),
    Command("replay.to_end", "end,$", "To the last step"),
)

_SHOWN_AS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc"}


def bindings(pane: str | None) -> list[BindingType]:
    """A pane's, or with `None` those that work anywhere."""
    commands = (each for each in COMMANDS if each.pane == pane)
    return [Binding(each.keys, each.action, each.help, id=each.id) for each in commands]


class Keys:
    """The commands under the user's own choice of keys."""

    def __init__(self, remapped: Mapping[str, str]) -> None:
        # A key that the user gives to one command is taken from any other that it would fight.
        self.commands = {}
        for command in COMMANDS:
            taken = {
                key
                for other, keys in remapped.items()
                if command.owner == other.partition(".")[0] or other.partition(".")[0] not in PANES
                for key in keys.split(",")
            }
            free = ",".join(key for key in command.keys.split(",") if key not in taken)
            self.commands[command.id] = command._replace(keys=remapped.get(command.id, free))

    @property
    def keymap(self) -> dict[str, str]:
        """For `App.set_keymap`, which would take no keys at all to mean the usual ones."""
        changed = set(self.commands.values()) - set(COMMANDS)
        return {command.id: command.keys or "unbound" for command in changed}

    def of(self, pane: str | None) -> list[Command]:
        return [each for each in self.commands.values() if each.pane == pane]

    def shown(self, command_id: str, *, every: bool = False) -> str:
        keys = self.commands[command_id].keys.split(",")
        return " ".join(_SHOWN_AS.get(key, key) for key in (keys if every else keys[:1]))

    def hints(self, pane: str | None) -> list[tuple[str, str]]:
        words: dict[str, list[str]] = {}
        for command in self.of(pane):
            if command.hint and command.keys:
                words.setdefault(command.hint, []).append(self.shown(command.id))
        return [("".join(keys), word) for word, keys in words.items()]
