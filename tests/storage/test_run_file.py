import errno
import io
import json
import os
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.conftest import ROOT
from tui_lake import Config, InputError, load, train
from tui_lake.errors import LakeError
from tui_lake.storage.settings_file import read_settings, write_settings


def rewritten(path, about=None, **arrays):
    content = dict(np.load(path))
    stored = json.loads(str(content["about"]))
    if about:
        about(stored)
    np.savez(path, **content | {"about": np.array(json.dumps(stored))} | arrays)
    return path


def test_numpy_alone_reads_the_table(classic):
    classic.save("run.npz")
    with np.load("run.npz") as stored:
        assert stored["q_table"].dtype == np.float64
        assert np.array_equal(stored["q_table"], classic.q_table)
        assert all(stored[name].dtype != object for name in stored)
    assert load("run.npz").config == classic.config


def test_the_run_keeps_its_lake_when_the_map_file_goes():
    Path("lake.txt").write_text("SFH\nFFG")
    train(Config(map="lake.txt", episodes=10)).save("run.npz")
    Path("lake.txt").unlink()
    assert load("run.npz", episodes=20).world.map_rows == ("SFH", "FFG")


@pytest.mark.parametrize(("name", "success"), [("slippery", 0.740165), ("not-slippery", 1)])
def test_the_shipped_runs_are_good(name, success):
    run = load(ROOT / "saved_tables" / f"4x4-{name}.npz")
    assert run.score.success == pytest.approx(success, abs=1e-6)


def test_a_full_disk_leaves_the_earlier_file_whole(classic, monkeypatch):
    Path("run.npz").write_bytes(b"earlier")

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LakeError, match="No space left"):
        classic.save("run.npz")
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [
        ("run.npz", b"earlier")
    ]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"format_version": np.array(99)}, "newer tui-lake"),
        ({"q_table": np.full((16, 4), np.nan)}, "q_table"),
        ({"q_table": np.zeros((4, 4))}, "q_table"),
        ({"memory_states": np.full(65, 999, np.uint32)}, "memory_states"),
        ({"memory_length": np.array([10**6])}, "memory_length"),
        ({"about": lambda about: about["position"].__setitem__(4, 99)}, "position"),
        ({"about": lambda about: about["settings"].update(alpha=7)}, "alpha must be"),
    ],
)
def test_a_tampered_file_never_reaches_compiled_code(damage, cause):
    train(Config(algorithm="q-lambda", episodes=5)).save("run.npz")
    with pytest.raises(InputError, match=cause):
        load(rewritten("run.npz", **damage))


@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255), st.booleans())
def test_a_damaged_file_is_refused_or_read_rightly(place, byte, cut):
    run = train(Config(episodes=5))
    run.save("run.npz")
    content = bytearray(Path("run.npz").read_bytes())
    at = int(place * len(content))
    content[at] = byte
    Path("run.npz").write_bytes(content[:at] if cut else content)
    try:
        opened = load("run.npz")
    except InputError:
        return
    assert np.array_equal(opened.q_table, run.q_table)


def test_a_small_file_that_unpacks_large_is_refused_unread():
    header = io.BytesIO()
    fields = {"descr": "<f8", "fortran_order": False, "shape": (2**24, 4)}
    np.lib.format.write_array_header_1_0(header, fields)
    with zipfile.ZipFile("big.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("q_table.npy", header.getvalue() + bytes(2**20))
    tracemalloc.start()
    with pytest.raises(InputError, match="size limit"):
        load("big.npz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24


def test_no_file_makes_gymnasium_import_a_module(classic, monkeypatch):
    Path("planted.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(".")
    env = "planted:FrozenLake-v1"
    classic.save("run.npz")
    rewritten("run.npz", lambda about: about["settings"].update(env=env))
    Path("table.json").write_text(json.dumps({"env_id": env, "qtable": [[0, 1]] * 4}))
    Path("settings.toml").write_text(f'env = "{env}"')
    for read, name in ((load, "run.npz"), (load, "table.json"), (read_settings, "settings.toml")):
        with pytest.raises(InputError, match=f"--env {env}"):
            read(Path(name))
    assert "planted" not in sys.modules


def test_settings_survive_toml():
    config = Config(preset="classic", map="SFH/FFG", alpha=0.3, slippery=False)
    write_settings(config, Path("settings.toml"))
    assert read_settings(Path("settings.toml")) == config


def test_a_map_file_is_found_beside_the_settings_that_name_it():
    Path("class").mkdir()
    Path("class/lake.txt").write_text("SG")
    Path("class/settings.toml").write_text('map = "lake.txt"\nmax-steps = 7')
    run = train(read_settings(Path("class/settings.toml")))
    assert (run.world.map_rows, run.world.max_steps) == (("SG",), 7)


@given(st.text('alphmgs=" .01\n[]', max_size=30))
def test_any_toml_is_settings_or_a_refusal_that_names_the_file(text):
    Path("any.toml").write_text(text)
    try:
        message = str(read_settings(Path("any.toml")).get("preset", "default"))
    except InputError as error:
        message = str(error)
    assert message == "default" or "any.toml" in message
