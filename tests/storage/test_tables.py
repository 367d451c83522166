import io
import json
import os
import pickle
import tracemalloc
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_lake import Config, InputError, load, solve, train
from tui_lake.storage.exporting import FORMATS, export_table
from tui_lake.storage.opening import MAX_TABLE_BYTES

TABLE = np.random.default_rng(0).integers(-999, 999, (16, 4)) / 1000
TABLE[[5, 7, 11, 12, 15]] = 0
LIVE = {state: row for state, row in enumerate(TABLE) if row.any()}
CELLS = {(state, action): row[action] for state, row in LIVE.items() for action in range(4)}


def saved(save, array=TABLE, **options):
    buffer = io.BytesIO()
    save(buffer, array, **options)
    return buffer.getvalue()


def lines(separator, header="", label="{}", order=range(16), table=TABLE):
    rows = ([label.format(state)] * bool(label) + list(map(str, table[state])) for state in order)
    return header + "\n".join(separator.join(row) for row in rows)


FORMS = {
    **{f"protocol-{n}.pkl": pickle.dumps(TABLE, n) for n in range(6)},
    "numpy-1.pkl": pickle.dumps(TABLE, 2).replace(b"numpy._core", b"numpy.core"),
    "fortran.pkl": pickle.dumps(np.asfortranarray(TABLE.astype(">f8"))),
    "missing.pkl": pickle.dumps(LIVE),
    "nested.pkl": pickle.dumps({np.int64(s): dict(enumerate(row)) for s, row in LIVE.items()}),
    "pairs.pkl": pickle.dumps(defaultdict(float, CELLS)),
    "squares.pkl": pickle.dumps({divmod(s, 4): list(row) for s, row in LIVE.items()}),
    "plain.npy": saved(np.save),
    "grid.npy": saved(np.save, TABLE.reshape(4, 4, 4)),
    "turned.npy": saved(np.save, TABLE.T),
    "archive.npz": saved(np.savez),
    "savetxt.txt": saved(np.savetxt, header="my table"),
    "printed.txt": str(TABLE),
    "lists.json": json.dumps(TABLE.tolist()),
    "states.json": json.dumps({state: list(row) for state, row in LIVE.items()}),
    "pairs.json": json.dumps({str(key): value for key, value in CELLS.items()}),
    "bare.csv": lines(",", label=""),
    "french.csv": lines(",", "État,Gauche,Bas,Droite,Haut\n"),
    "pandas.csv": lines(",", ",0,1,2,3\n"),
    "pandas-no-index.csv": lines(",", "0,1,2,3\n", label=""),
    "labels.tsv": lines("\t", "\tA\tB\tC\tD\n", "S{}"),
    "sorted.csv": lines(",", order=reversed(range(16))),
    "gaps.csv": lines(",", order=LIVE),
    "spreadsheet.csv": "\ufeffTitle;;;\r\n\r\n" + lines(";", label="").replace(".", ",") + "\n;;;",
    "reordered.csv": lines(",", "state,Up,Down,Left,Right\n", table=TABLE[:, [3, 1, 0, 2]]),
    "state-last.csv": "\n".join(f"{','.join(map(str, row))},{s}" for s, row in enumerate(TABLE)),
    "initials.csv": lines(",", "state,U,D,L,R\n", table=TABLE[:, [3, 1, 0, 2]]),
    "repr.txt": repr(TABLE),
    "long-named.csv": "state,action,q\n" + "\n".join(f"{s},{a},{q}" for (s, a), q in CELLS.items()),
    "long.csv": "\n".join(f"{state},{action},{value}" for (state, action), value in CELLS.items()),
}


def write(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_same_numbers_and_says_what_was_assumed(name):
    run = load(write(name, FORMS[name]))
    assert np.array_equal(run.q_table, TABLE)
    assert "assumed FrozenLake 4x4 · slippery" in run.notes[0]


class Bomb:
    def __reduce__(self):
        return os.mkdir, ("exploded",)


def repeated(times):
    nest = [0.0] * 1000
    for _ in range(times):
        nest = [nest] * 1000
    return nest


REFUSED = {
    "code.pkl": (pickle.dumps(Bomb()), "could run code"),
    "objects.pkl": (pickle.dumps(TABLE.astype(object)), "object dtype"),
    "objects.npy": (saved(np.save, np.array([Bomb()])), "could run code"),
    "cut.pkl": (pickle.dumps(TABLE)[:300], "incomplete"),
    "cut.npy": (saved(np.save)[:300], "incomplete"),
    "cut.json": (FORMS["lists.json"][:100], "incomplete"),
    "cut.csv": (FORMS["bare.csv"][:-8], "line 16 is missing a value"),
    "huge.pkl": (pickle.dumps(repeated(2)), "past the limit"),
    "memo.pkl": (b"\x80\x04K\x01r\xff\xff\xff\x7f.", "damaged"),
    "lfs.pkl": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    "shape.npy": (saved(np.save, np.ones((17, 4))), "17x4.*fits no"),
    "nan.npy": (saved(np.save, np.where(TABLE[2, 3] == TABLE, np.nan, 0)), "state 2, action 3"),
    "word.csv": (FORMS["bare.csv"].replace(str(TABLE[1, 1]), "oops"), "'oops' on line 2"),
    "null.json": ("[[1, 2], [3, null]]", "row 1, action 1"),
    "null-frame.json": ('{"up": {"0": 1, "1": null}, "down": {}}', "None at state 1, action up"),
    "empty.csv": ("", "empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        load(write(name, content))
    assert not Path("exploded").exists()


MANGLING = (st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))


def check_mangled(name, content, place, removed, inserted):
    content = Path(write(name, content)).read_bytes()
    at = int(place * len(content))
    try:
        run = load(write(name, content[:at] + inserted + content[at + removed :]))
    except InputError:
        return
    assert np.isfinite(run.q_table).all()
    assert run.q_table.shape == run.world.shape


@settings(max_examples=300)
@given(st.sampled_from(list(FORMS)), st.tuples(*MANGLING))
def test_a_mangled_file_is_a_finite_table_or_a_refusal(name, mangling):
    check_mangled(name, FORMS[name], *mangling)


@pytest.mark.parametrize(
    ("shape", "title"),
    [((64, 4), "8x8"), ((48, 4), "Cliff"), ((500, 6), "Taxi"), ((704, 2), "Black")],
)
def test_the_shape_names_the_world(shape, title):
    assert title in load(write("table.npy", saved(np.save, np.ones(shape)))).world.title


@pytest.mark.parametrize("suffix", sorted(FORMATS.keys() - {".txt"}))
@pytest.mark.parametrize("world", [{}, {"env": "Taxi-v4"}, {"env": "Blackjack-v1"}])
def test_what_is_exported_imports_to_the_same_numbers(suffix, world):
    run = train(Config(episodes=300, **world))
    export_table(run, Path(f"table{suffix}"))
    assert np.array_equal(load(f"table{suffix}").q_table, run.q_table)


def test_an_imported_table_is_not_wiped_by_training_on():
    np.save("table.npy", solve(Config()).q_table)
    run = load("table.npy", episodes=50)
    run.advance()
    assert run.episodes == 50
    assert abs(run.q_table - np.load("table.npy")).max() < 0.2


HALVES = (TABLE + (TABLE != 0), TABLE - (TABLE != 0))
FRAME = {action: dict(enumerate(TABLE[:, action].tolist())) for action in range(4)}
DOUBLE = {
    "numbers.npz": saved(lambda file, _: np.savez(file, Q1=HALVES[0], Q2=HALVES[1], seed=1)),
    "letters.npz": saved(lambda file, _: np.savez(file, q_a=HALVES[0], q_b=HALVES[1])),
    "pair.pkl": pickle.dumps(HALVES),
    "sparse.pkl": pickle.dumps(
        {"QA": {s: 2 * TABLE[s] for s in range(7)}, "QB": {s: 2 * TABLE[s] for s in range(7, 15)}}
    ),
    "lists.json": json.dumps({"q_table_1": HALVES[0].tolist(), "q_table_2": HALVES[1].tolist()}),
}


@pytest.mark.parametrize("name", DOUBLE)
def test_double_q_tables_are_averaged(name):
    run = load(write(name, DOUBLE[name]))
    assert np.allclose(run.q_table, TABLE)
    assert "Double Q" in run.notes[1]


@pytest.mark.parametrize(
    "names", ["0123", ["Q0", "Q1", "Q2", "Q3"], ["a1", "a2", "a3", "a4"], "LDRU"]
)
@pytest.mark.parametrize("more", [{}, {"state": dict(enumerate(range(16)))}])
def test_a_data_frame_is_read_from_its_default_json(names, more):
    content = more | {names[action]: FRAME[action] for action in (2, 0, 3, 1)}
    assert np.array_equal(load(write("frame.json", json.dumps(content))).q_table, TABLE)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dict.npy", saved(np.save, defaultdict(list, LIVE))),
        ("dict.npz", saved(lambda file, table: np.savez(file, Q=table), LIVE)),
        ("objects.npy", saved(np.save, TABLE.astype(object))),
    ],
    ids=["npy", "npz", "objects"],
)
def test_the_line_that_converts_saved_objects_works(name, content):
    with pytest.raises(InputError, match="convert it: ") as refusal:
        load(write(name, content))
    line = str(refusal.value).partition("convert it: ")[2].removesuffix(".")
    with Path("table.pkl").open("wb") as file:
        exec(line, {"numpy": np, "pickle": pickle, "FILE": name, "open": lambda *_: file})
    assert np.array_equal(load("table.pkl").q_table, TABLE)


def test_a_pickled_data_frame_is_named():
    with pytest.raises(InputError, match=r"pandas DataFrame.*read_pickle\(FILE\)\.to_csv"):
        load(write("frame.pkl", b"\x80\x02cpandas.core.frame\nDataFrame\n)\x81."))


@pytest.mark.parametrize("row", ["0.123456,0.25,0.5,{}", "{},0.123456,0.25", "0.5," * 60 + "{}"])
@pytest.mark.parametrize("world", [{}, {"map": "8x8"}])
def test_a_long_csv_is_refused_without_being_split(row, world):
    write("log.csv", "\n".join(row.format(at) for at in range(2**21 // len(row))))
    load(write("table.npy", saved(np.save, np.zeros((64, 4)))), **world)  # Imports and compiles.
    tracemalloc.start()
    with pytest.raises(InputError, match=r"about [\d,]+ lines of \d+ numbers"):
        load("log.csv", **world)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MAX_TABLE_BYTES + 2**23  # Room for the largest file is set aside to read it.


@pytest.mark.parametrize("by_cell", [False, True])
def test_a_long_csv_that_fits_its_world_is_read(by_cell):
    table = np.random.default_rng(0).random((120**2, 4))
    cells = (f"{state},{action},{value}" for (state, action), value in np.ndenumerate(table))
    text = "\n".join(cells) if by_cell else lines(",", order=range(len(table)), table=table)
    assert len(text) > 2**20
    lake = "/".join(["S" + "F" * 119, *["F" * 120] * 118, "F" * 119 + "G"])
    assert np.array_equal(load(write("table.csv", text), map=lake).q_table, table)
