"""Opening any file that holds a table or a policy, whatever its format."""

import io
import json
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from numpy.typing import NDArray

from tui_lake.config.limits import MAX_TABLE_CELLS
from tui_lake.errors import InputError
from tui_lake.numpy_files import read_array, read_member, reading
from tui_lake.storage.foreign_policy import policy_from, policy_key
from tui_lake.storage.foreign_table import ACTION_KEYS, table_keys
from tui_lake.storage.guessing import largest_table
from tui_lake.storage.importing import Actions, reordered, run_of, run_of_either
from tui_lake.storage.other_formats import (
    HEADER_BYTES,
    refuse_other_archive,
    refuse_other_format,
    refuse_saved_objects,
)
from tui_lake.storage.pickles import unpickle
from tui_lake.storage.run_file import is_run_file, read_run
from tui_lake.storage.text_lines import refuse_oversized
from tui_lake.storage.text_policy import parse_policy
from tui_lake.storage.text_table import parse_table
from tui_lake.text import decode, read_bytes, read_start
from tui_lake.training.run import Run
from tui_lake.training.starting import continued

MAX_TABLE_BYTES = 8 * MAX_TABLE_CELLS + 2**20
MAX_JSON_BYTES = 2**28
"""An export holds its world's file too."""
_PICKLE_SUFFIXES = (".pkl", ".pickle", ".p")


def load(path: str | PathLike[str], *, actions: Any = None, **settings: Any) -> Run:
    """Open a run file, or another program's table or policy. `settings` win over the file's own.

    `actions` says what a table's columns are, or a policy's numbers: "up,right,down,left".
    """
    path = Path(path)
    is_archive = read_start(path, 3) in (b"PK\3", b"PK\5")
    with reading(path):
        if not is_archive:
            return _import(path, settings, actions)
        with ZipFile(path) as archive:
            if not is_run_file(archive):
                return run_of(_arrays(archive), settings, actions)
            run = reordered(read_run(archive, settings.get("env")), actions)
        return continued(run, **settings) if settings else run


def _import(path: Path, settings: Mapping[str, Any], actions: Actions) -> Run:
    suffix = path.suffix.lower()
    content = read_bytes(path, MAX_JSON_BYTES if suffix == ".json" else MAX_TABLE_BYTES)
    if not content or content.isspace():
        raise InputError("the file is empty.")
    refuse_other_format(content)
    if content.startswith(b"\x93NUMPY"):
        return run_of(read_array(io.BytesIO(content), MAX_TABLE_BYTES), settings, actions)
    if content.startswith(b"\x80") or suffix in _PICKLE_SUFFIXES:
        return run_of(unpickle(content), settings, actions)
    text = decode(content, path)
    if suffix == ".json" or re.match(r"\s*\{", text):
        try:
            parsed = json.loads(text)
        except json.JSONDecodeError as error:
            if suffix == ".json" or not text.rstrip().endswith("}") or not parse_policy(text):
                raise InputError(f"it is incomplete, or not JSON ({error}).") from error
        else:
            return run_of(parsed, settings, actions)
    refuse_oversized(text, lambda: largest_table(settings))
    return run_of_either(parse_policy(text), lambda: parse_table(text), settings, actions)


def _arrays(archive: ZipFile) -> dict[str, Any]:
    """The table or the policy in an archive, with any list of its actions."""
    refuse_other_archive(archive)
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    labels = [name for name in names if ACTION_KEYS.fullmatch(name)]
    others = [name for name in names if name not in labels]
    wanted = table_keys(others) or list(filter(None, [policy_key(others)]))
    if not wanted and len(others) != 1:
        raise InputError(
            "it is an archive with no array called q_table, qtable, Q or policy, nor a pair "
            f"called Q1 and Q2. It has: {', '.join(names)[:200]}."
        )
    arrays = {name: _member(archive, name) for name in labels + (wanted or others)}
    if not wanted:
        only = arrays.pop(others[0])
        arrays["policy" if policy_from(only) else "q_table"] = only
    return arrays


def _member(archive: ZipFile, name: str) -> NDArray[Any]:
    with archive.open(f"{name}.npy") as file:
        refuse_saved_objects(file.read(HEADER_BYTES), name)
    return read_member(archive, name, MAX_TABLE_BYTES)
