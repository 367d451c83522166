"""Opening any file that holds a table, whatever its format."""

import io
import json
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from tui_lake.config.limits import MAX_TABLE_CELLS
from tui_lake.errors import InputError
from tui_lake.numpy_files import read_array, read_member, reading
from tui_lake.storage.foreign_table import ACTION_KEYS, TABLE_KEYS, ForeignTable, table_from
from tui_lake.storage.importing import import_table
from tui_lake.storage.other_formats import refuse_other_archive, refuse_other_format
from tui_lake.storage.pickles import unpickle
from tui_lake.storage.run_file import is_run_file, read_run
from tui_lake.storage.text_table import parse_table
from tui_lake.text import decode, read_bytes, read_start
from tui_lake.training.run import Run
from tui_lake.training.starting import continued

MAX_TABLE_BYTES = 8 * MAX_TABLE_CELLS + 2**20
MAX_JSON_BYTES = 2**28
"""An export holds its world's file too."""
_PICKLE_SUFFIXES = (".pkl", ".pickle", ".p")


def load(path: str | PathLike[str], **settings: Any) -> Run:
    """Open a run file or another program's table. `settings` win over the file's own."""
    path = Path(path)
    is_archive = read_start(path, 3) in (b"PK\3", b"PK\5")
    with reading(path):
        if not is_archive:
            limit = MAX_JSON_BYTES if path.suffix.lower() == ".json" else MAX_TABLE_BYTES
            return import_table(_read_table(read_bytes(path, limit), path), settings)
        with ZipFile(path) as archive:
            if not is_run_file(archive):
                return import_table(_only_table(archive), settings)
            run = read_run(archive, settings.get("env"))
        return continued(run, **settings) if settings else run


def _read_table(content: bytes, path: Path) -> ForeignTable:
    if not content.strip():
        raise InputError("the file is empty.")
    refuse_other_format(content)
    if content.startswith(b"\x93NUMPY"):
        return table_from(read_array(io.BytesIO(content), MAX_TABLE_BYTES))
    if content.startswith(b"\x80") or path.suffix.lower() in _PICKLE_SUFFIXES:
        return table_from(unpickle(content))
    text = decode(content, path)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return table_from(_parse_json(text))
    return parse_table(text)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"it is incomplete, or not JSON ({error}).") from error


def _only_table(archive: ZipFile) -> ForeignTable:
    refuse_other_archive(archive)
    names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    labels = [name for name in names if ACTION_KEYS.fullmatch(name)]
    tables = [name for name in names if name not in labels]
    if len(tables) > 1:
        tables = [name for key in TABLE_KEYS for name in tables if name.lower() == key]
    if not tables:
        raise InputError("it is an archive with no one array called q_table, qtable or Q.")
    members = {name: name for name in labels} | {"q_table": tables[0]}
    arrays = {key: read_member(archive, name, MAX_TABLE_BYTES) for key, name in members.items()}
    return table_from(arrays)
