"""A table's columns are matched by name in any format, and no row is lost on the way."""

import bz2
import gzip
import json
import lzma
import pickle
import re
import zlib
from io import BytesIO
from itertools import permutations
from zipfile import ZipFile

import numpy as np
import pytest

from tests.storage.test_tables import TABLE, lines, saved, write
from tui_lake import InputError, load
from tui_lake.storage.settings_file import read_settings

NAMES = ["up", "down", "left", "right"]
ORDER = [3, 1, 0, 2]
THEIRS = TABLE[:, ORDER]
LISTS = THEIRS.tolist()
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in LISTS]
PAIRS = {(state, name): row[name] for state, row in enumerate(RECORDS) for name in NAMES}
BY_ACTION = dict(zip(NAMES, THEIRS.T.tolist(), strict=True))


def theirs(separator, header, label="{}"):
    return lines(separator, header, label, table=THEIRS)


def on_its_side(labels, header=""):
    rows = zip(labels, THEIRS.T, strict=True)
    return header + "\n".join(",".join([str(label), *map(str, row)]) for label, row in rows)


@pytest.mark.parametrize(
    "header",
    [
        "up (3),down (1),left (0),right (2)",
        "0 (up),1 (down),2 (left),3 (right)",
        "Q_UP,Q_DOWN,Q_LEFT,Q_RIGHT",
        "moveUp,moveDown,moveLeft,moveRight",
        '"Q(s,up)","Q(s,down)","Q(s,left)","Q(s,right)"',
        "Action.NORTH,Action.SOUTH,Action.WEST,Action.EAST",
        "N,S,W,E",
        "W,S,A,D",
        "q_u,q_d,q_l,q_r",
        "^,v,<,>",
        "⬆️,⬇️,⬅️,➡️",
        "↑ up,↓ down,← left,→ right",
        "Oben,Unten,Links,Rechts",
        "Arriba,Abajo,Izquierda,Derecha",
        "上,下,左,右",
        "up,down,left,rihgt",
        "a3,a1,a0,a2",
        "3,1,0,2",
    ],
)
@pytest.mark.parametrize("label", ["{}", ""])
def test_a_header_is_understood_under_any_usual_spelling(header, label):
    text = theirs(",", f"{'state,' * bool(label)}{header}\n", label)
    assert np.array_equal(load(write("table.csv", text)).q_table, TABLE)


FORMS = {
    "list.json": json.dumps({"actions": NAMES, "q_table": LISTS}),
    "text.json": json.dumps({"action_order": "UDLR", "Q": LISTS}),
    "numbered.json": json.dumps(
        {"actions": {"left": 2, "down": 1, "right": 3, "up": 0}, "q": LISTS}
    ),
    "named.json": json.dumps({"action_map": dict([*enumerate(NAMES)][::-1]), "q": LISTS}),
    "nested.json": json.dumps({"meta": {"action_names": NAMES}, "q_table": LISTS}),
    "beside-states.json": json.dumps({"actions": NAMES, "q_table": dict(enumerate(LISTS))}),
    "turned.json": json.dumps({"actions": NAMES, "q_table": THEIRS.T.tolist()}),
    "split.json": json.dumps({"columns": NAMES, "index": [*range(16)][::-1], "data": LISTS[::-1]}),
    "records.json": json.dumps([{"state": s} | row for s, row in enumerate(RECORDS)][::-1]),
    "columns.json": json.dumps({name: dict(enumerate(q)) for name, q in BY_ACTION.items()}),
    "numbered-columns.json": json.dumps({a: dict(enumerate(TABLE[:, a].tolist())) for a in ORDER}),
    "pairs.json": json.dumps({str(key): value for key, value in PAIRS.items()}),
    "list.pkl": pickle.dumps({"actions": tuple(NAMES), "Q": THEIRS}),
    "pairs.pkl": pickle.dumps(PAIRS),
    "by-action.pkl": pickle.dumps(BY_ACTION),
    "list.npz": saved(lambda file, table: np.savez(file, table, actions=NAMES), THEIRS),
    "fields.npy": saved(np.save, np.rec.fromarrays(THEIRS.T, names=NAMES)),
    "savetxt.txt": saved(np.savetxt, THEIRS, header="up,down,left,right\nalpha 0.1 gamma 0.9"),
    "printed.txt": theirs("  ", "  up  down  left  right\nstate\n"),
    "spaced-names.txt": theirs(" ", "state move up move down move left move right\n"),
    "units.csv": theirs(",", "state,up,down,left,right\nindex,value,value,value,value\n"),
    "legend.csv": theirs(",", "# left=2, down=1, right=3, up=0\n,0,1,2,3\n"),
    "long-legend.csv": theirs(",", "# 0: up\n# 1: down\n# 2: left\n# 3: right\n"),
    "bare-legend.csv": theirs(",", "0: up\n1: down\n2: left\n3: right\n"),
    "decimal-commas.csv": theirs(";", "U;D;L;R\n", "").replace(".", ","),
    "footnote.csv": theirs(",", "") + "\nColumns: up / down / left / right",
    "two-counters.csv": theirs(",", ",state,up,down,left,right\n", "{0},{0}"),
    "side.csv": on_its_side(NAMES, f",{','.join(map(str, range(16)))}\n"),
    "side-bare.csv": on_its_side("UDLR"),
    "side-numbers.csv": on_its_side(ORDER),
    "long.csv": "\n".join(f"{state},{name},{value}" for (state, name), value in PAIRS.items()),
    "squares.csv": "\n".join(
        f'"{divmod(s, 4)}",' + ",".join(map(str, TABLE[s])) for s in reversed(range(16))
    ),
    "windows.csv": theirs(";", "Résultats à 5000 épisodes\nÉtat;Haut;Bas;Gauche;Droite\n").encode(
        "cp1252"
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_actions_in_another_order_are_put_right_in_any_format(name):
    assert np.array_equal(load(write(name, FORMS[name])).q_table, TABLE)


@pytest.mark.parametrize(
    ("shape", "names"),
    [
        ((48, 4), "north east south west"),
        ((500, 6), "down up right left Pick-up dropOff"),
        ((500, 6), "S N E W P D"),
        ((704, 2), "stand hit"),
    ],
)
def test_each_world_has_its_own_order(shape, names):
    table = np.random.default_rng(0).random(shape)
    for order in [*permutations(range(shape[1]))][:: 50 if shape[1] > 4 else 1]:
        content = {"actions": [names.split()[at] for at in order], "Q": table[:, order].tolist()}
        assert np.array_equal(load(write("table.json", json.dumps(content))).q_table, table)


def test_names_that_say_nothing_leave_the_order_and_a_note():
    run = load(write("table.csv", lines(",", "state,A,B,C,D\n")))
    assert np.array_equal(run.q_table, TABLE)
    assert "taken to be left, down, right, up" in run.notes[1]


def test_a_first_row_that_looks_like_a_header_is_kept():
    table = np.arange(1, 65).reshape(16, 4)
    assert np.array_equal(load(write("table.csv", lines(",", table=table))).q_table, table)


def ending(last, separator=","):
    return f"{lines(separator, order=range(15))}\n{last}\n"


def zipped(member):
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr(member, "")
    return buffer.getvalue()


THOUSANDS = lines(";", table=[["1,084", 687, 640, 998]] * 16)
JOBLIB = b"\x80\x04\x8c\x13joblib.numpy_pickle\x8c\x11NumpyArrayWrapper\x93\xff"
REFUSED = {
    "twice.csv": (lines(",", "state,up,up,left,right\n"), "named up, up, left, right"),
    "too-few.json": (json.dumps({"actions": NAMES[:3], "Q": LISTS}), "3 actions for 4 columns"),
    "words-last.csv": (ending("15,n/a,n/a,n/a,n/a"), "line 16"),
    "cut-last.csv": (ending("15"), "line 16"),
    "other-separator.csv": (ending("15;1.5;0.5;0.5;0.5"), "line 16"),
    "remark-last.txt": (ending("15 1 1 1 x as this is where the goal is", " "), "line 16"),
    "words-first.csv": ("0,?,?,?,?\n" + lines(",", order=range(1, 16)), "line 1"),
    "thousands.csv": (THOUSANDS, "decimal mark or a thousands mark"),
    "thousands-points.csv": (THOUSANDS.replace(",", "."), "decimal mark or a thousands mark"),
    "both-marks.csv": (ending('15,"1,084.5",0,0,0'), "no thousands separator"),
    "utf-16.txt": (lines("\t").encode("utf-16"), "save it as UTF-8"),
    "table.xlsx": (zipped("xl/workbook.xml"), "Excel.*CSV"),
    "table.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Excel.*CSV"),
    "table.ods": (zipped("META-INF/manifest.xml"), "OpenDocument.*CSV"),
    "table.pt": (zipped("table/data.pkl"), "PyTorch"),
    "table.zip": (zipped("table.csv"), "Unpack"),
    "table.joblib": (JOBLIB, r"joblib wrote it.*numpy\.save"),
    "packed.joblib": (zlib.compress(JOBLIB, 3), r"joblib.*numpy\.save"),
    "table.pkl.gz": (gzip.compress(b"0"), "gzip"),
    "table.bz2": (bz2.compress(b"0"), "bzip2"),
    "table.xz": (lzma.compress(b"0"), "xz"),
    "page.pkl": ("<!DOCTYPE html><html>", "web page"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_for_certain_is_refused_with_its_true_cause(lake, name):
    content, cause = REFUSED[name]
    outcome = lake("eval", write(name, content))
    assert outcome.status == 2
    assert re.search(cause, outcome.err)


def test_a_windows_accent_is_harmless_in_a_comment_but_not_in_a_value(tmp_path):
    path = tmp_path / "settings.toml"
    path.write_bytes("# Réglages\nalpha = 0.3".encode("cp1252"))
    assert read_settings(path)["alpha"] == 0.3
    path.write_bytes('map = "gelé.txt"'.encode("cp1252"))
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_settings(path)
