"""A FILE may be a policy, in any of the ways that people save or print one."""

import json
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.storage.test_tables import MANGLING, TABLE, check_mangled, lines, saved, write
from tui_lake import Config, InputError, Run, load, solve, train
from tui_lake.storage.exporting import FORMATS, export_table
from tui_lake.storage.importing import run_of

LAKE = "SFFFFHFHFFFHHFFG"
BEST = np.array([0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0])
LIVE = [state for state, tile in enumerate(LAKE) if tile in "SF"]
CHOSEN = np.eye(4)[BEST] * np.isin(range(16), LIVE)[:, None]
WORDS = ["left", "down", "right", "up"]
GRID = BEST.reshape(4, 4)


def cells(names, ends=None):
    """`ends` is written on holes and the goal, where by default their own letters are."""
    row = [
        names[BEST[state]] if state in LIVE else tile if ends is None else ends
        for state, tile in enumerate(LAKE)
    ]
    return [row[at : at + 4] for at in range(0, 16, 4)]


def drawn(names, separator=" ", ends=None, row="{}"):
    return "\n".join(row.format(separator.join(each)) for each in cells(names, ends)) + "\n"


def listed(pattern, names=WORDS):
    return "\n".join(pattern.format(state, names[BEST[state]]) for state in LIVE)


FORMS = {
    "vector.npy": saved(np.save, BEST),
    "floats.npy": saved(np.save, BEST.astype(float)),
    "column.npy": saved(np.save, BEST[:, None]),
    "grid.npy": saved(np.save, GRID),
    "arrows.npy": saved(np.save, np.array(cells("←↓→↑"))),
    "one-hot.npy": saved(np.save, np.eye(4)[BEST]),
    "soft.npy": saved(np.save, np.eye(4)[BEST] * 0.9 + 0.025),
    "only.npz": saved(np.savez, BEST),
    "with-values.npz": saved(lambda file, pi: np.savez(file, V=TABLE[:, 0], policy=pi), BEST),
    "vector.pkl": pickle.dumps(BEST),
    "scalars.pkl": pickle.dumps(list(BEST)),
    "letters.pkl": pickle.dumps(np.array(cells("LDRU"))),
    "dict.pkl": pickle.dumps({np.int64(state): BEST[state] for state in LIVE}),
    "squares.pkl": pickle.dumps({divmod(state, 4): BEST[state] for state in LIVE}),
    "named-squares.pkl": pickle.dumps({divmod(state, 4): "LDRU"[BEST[state]] for state in LIVE}),
    "vector.json": json.dumps(BEST.tolist()),
    "grid.json": json.dumps(cells(range(4), -1)),
    "nulls.json": json.dumps(cells(range(4), "?")).replace('"?"', "null"),
    "words.json": json.dumps({state: WORDS[BEST[state]] for state in LIVE}),
    "keyed.json": json.dumps({"gamma": 0.99, "V": TABLE[:, 0].tolist(), "policy": BEST.tolist()}),
    "legend.json": json.dumps({"actions": WORDS[::-1], "policy": (3 - BEST).tolist()}),
    "records.json": json.dumps([{"state": s, "action": int(BEST[s])} for s in LIVE[::-1]]),
    "frame.json": json.dumps(
        {"state": dict(enumerate(LIVE)), "action": dict(enumerate(BEST[LIVE].tolist()))}
    ),
    "arrows.txt": drawn("←↓→↑"),
    "emoji.txt": drawn(["⬅️", "⬇️", "➡️", "⬆️"], ends="🕳️"),
    "ascii.txt": drawn("<v>^"),
    "compass.txt": drawn("WSEN"),
    "keys.txt": drawn("asdw"),
    "words.txt": drawn([word.upper() for word in WORDS], "\t", "hole"),
    "numbers.txt": drawn("0123"),
    "packed.txt": drawn("←↓→↑", ""),
    "packed-letters.txt": drawn("LDRU", ""),
    "packed-numbers.txt": drawn("0123", "", "0"),
    "packed-blanks.txt": drawn("←↓→↑", "", " "),
    "blanks.txt": drawn("←↓→↑", ends=" "),
    "blank-holes.txt": drawn("←↓→↑").replace("H", " "),
    "dashes.txt": drawn("LDRU", ends="-"),
    "walls.txt": drawn("←↓→↑", ends="#"),
    "titled.txt": f"Optimal policy (gamma = 0.99):\n======\n{drawn('LDRU')}\nSuccess: 74%\n",
    "boxed.txt": drawn("←↓→↑", " | ", " ", "+---+---+---+---+\n| {} |"),
    "coloured.txt": drawn("←↓→↑").replace("H", "\x1b[31mH\x1b[0m"),
    "printed.txt": str(BEST),
    "printed-grid.txt": str(GRID),
    "printed-letters.txt": str(np.array(cells("LDRU"))),
    "printed-lists.txt": str(cells("←↓→↑")),
    "printed-dict.txt": str({state: WORDS[BEST[state]] for state in LIVE}),
    "printed-scalars.txt": str({state: BEST[state] for state in LIVE}),
    "repr.txt": repr(GRID.astype(np.int8)),
    "savetxt.txt": saved(np.savetxt, BEST),
    "savetxt-grid.txt": saved(np.savetxt, GRID),
    "legend.txt": saved(np.savetxt, 3 - GRID, fmt="%d", header="0=up 1=right 2=down 3=left"),
    "lines.txt": listed("State {}: {}"),
    "pointing.txt": listed("{} -> {}", "←↓→↑"),
    "grid.csv": drawn("0123", ",", ""),
    "spreadsheet.csv": "\ufeffPolicy;;;\r\n" + drawn("LDRU", ";", "").replace("\n", "\r\n") + ";;;",
    "frame.csv": ",0,1,2,3\n" + lines(",", order=range(4), table=GRID),
    "pairs.csv": "state,action\n" + listed("{},{}", range(4)),
    "named.csv": "state,action\n" + listed('"{}","{}"'),
    "with-values.csv": ",action,value,state\n" + listed("{0},{1},0.5,{0}.0"),
    "exponents.csv": "state,action\n" + listed("{},{:.2E}", range(4)),
    "row.csv": ",".join(map(str, BEST)),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("world", [{}, {"map": "4x4"}])
def test_each_form_gives_the_same_policy(name, world):
    run = load(write(name, FORMS[name]), **world)
    assert run.source == "policy"
    assert np.array_equal(run.q_table, CHOSEN)
    assert run.score.success == pytest.approx(0.740165, abs=1e-6)


@settings(max_examples=300)
@given(st.sampled_from(list(FORMS)), st.tuples(*MANGLING))
def test_a_mangled_policy_opens_or_is_refused(name, mangling):
    check_mangled(name, FORMS[name], *mangling)


REFUSED = {
    "short.npy": (saved(np.save, BEST[:15]), "policy of 15 states"),
    "from-one.npy": (saved(np.save, BEST + 1), "'4' at row 1, column 2.*numbered 0 to 3"),
    "values.npy": (saved(np.save, TABLE[:, 0]), "one number for each state"),
    "value-grid.npy": (saved(np.save, TABLE[:4]), "one number for each state"),
    "other-lake.txt": (drawn("LDRU").replace("U", "H", 1), "'H' at row 1, column 2.*--map"),
    "typo.txt": (drawn("LDRU").replace("D", "Q", 1), "'Q' at row 3, column 2"),
    "word.txt": (drawn(WORDS).replace("down", "dwon", 1), "line 3"),
    "short-row.txt": (drawn("LDRU").replace("U ", "", 1), "row 1 of its policy has 3 actions"),
    "map.txt": ("SFFF\nFHFH\nFFFH\nHFFG", "If it is a map"),
    "twice.txt": (listed("{}: {}") + "\n0: up", "more than once"),
    "no-state.csv": ("state,action\nn/a,up\n" + listed("{},{}"), "'n/a' is neither a state"),
    "either.json": (json.dumps(dict(enumerate(GRID.tolist()))), "a policy or part of a table"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_policy_is_refused_with_its_cause(name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=cause):
        load(write(name, content), map="4x4")


@pytest.mark.parametrize("name", ["grid.npy", "savetxt-grid.txt"])
def test_the_world_decides_whether_whole_numbers_are_actions_or_values(name):
    assert "read as a policy" in " ".join(load(write(name, FORMS[name])).notes)
    run = load(name, map="SF/FG")
    assert run.source == "imported"
    assert np.array_equal(run.q_table, GRID)


@pytest.mark.parametrize(
    ("shape", "world"),
    [((16, 4), {}), ((4, 4, 4), {}), ((400, 3), {"env": "MountainCar-v0", "bins": 20})],
)
def test_a_table_of_whole_numbers_stays_a_table(shape, world):
    table = np.random.default_rng(0).integers(0, 3, shape)
    run = run_of(table, world)
    assert run.source == "imported"
    assert np.array_equal(run.q_table.ravel(), table.ravel())


def test_states_without_an_action_are_counted():
    run = load(write("policy.txt", drawn("←↓→↑").replace("←", "S", 1).replace("→", ".")))
    assert np.array_equal(np.flatnonzero((run.q_table != CHOSEN).any(axis=1)), [0, 13])
    assert "2 of 11 states have no action" in run.notes[-1]


def test_each_world_is_known_by_its_policy():
    cliff = "\n".join(["↓" * 12, "↓" * 12, "→" * 11 + "↓", "↑"])
    assert load(write("cliff.txt", cliff)).score.mean_return == -13
    taxi = solve(Config(env="Taxi-v4")).q_table.argmax(axis=1)
    assert run_of(taxi, {}).score.mean_return == pytest.approx(7.93)
    assert run_of(["SNEWPD"[at] for at in taxi], {}).score.mean_return == pytest.approx(7.93)
    hits = {hand: np.int64(hand[0] < 20) for hand in np.ndindex(22, 11, 2)}
    with_flags = {(np.int64(a), b, np.bool_(c)): hit for (a, b, c), hit in hits.items()}
    chart = np.broadcast_to(np.arange(32)[:, None, None] < 20, (32, 11, 2))
    for policy in (hits, with_flags, chart, {hand: "SH"[hit] for hand, hit in hits.items()}):
        assert run_of(policy, {}).score.mean_return == pytest.approx(-0.350111, abs=1e-6)


def test_a_binned_policy_tells_its_bins():
    policy = np.tile([0, 2], (5, 1))  # Push the way that the car is going.
    run = run_of(policy, {"env": "MountainCar-v0"})
    assert run.config.bins == (5, 2)
    assert np.array_equal(run.q_table.argmax(axis=1), policy.ravel())


class Frame:
    """As much of a data frame as is used."""

    def to_dict(self):
        return {name: dict(enumerate(TABLE[:, WORDS.index(name)])) for name in sorted(WORDS)}


def test_what_is_in_memory_follows_the_same_rules():
    by_state = defaultdict(lambda: np.zeros(4), {np.int64(s): TABLE[s] for s in LIVE})
    for table in (TABLE, TABLE.tolist(), list(TABLE), by_state, Frame()):
        assert np.array_equal(run_of(table, Config(map="4x4")).q_table, TABLE)
    for policy in (BEST, tuple(BEST), cells(WORDS), dict(enumerate(BEST))):
        assert np.array_equal(run_of(policy, Config()).q_table, CHOSEN)
    for nonsense in (None, 3, "table.npy", [], {}, [[]], object(), [[1, 2], [3]]):
        with pytest.raises(InputError):
            run_of(nonsense, Config())


@pytest.mark.parametrize(
    "actions",
    [
        *("up,right,down,left", "UP, Right, down, left", "up right down left", "URDL", "u,r,d,l"),
        *("↑→↓←", "↑,→,↓,←", "^>v<", "N,E,S,W", "north,east,south,west", "3,2,1,0"),
        ["up", "right", "down", "left"],
    ],
)
def test_actions_says_what_columns_and_numbers_are(actions):
    assert np.array_equal(run_of(TABLE[:, ::-1], {}, actions).q_table, TABLE)
    assert np.array_equal(run_of(3 - BEST, {}, actions).q_table, CHOSEN)


@pytest.mark.parametrize("command", ["eval --json", "show", "replay", "export --out t.npy --force"])
def test_each_command_takes_actions(lake, command):
    np.save("ours.npy", CHOSEN / 2)
    np.save("theirs.npy", CHOSEN[:, [3, 1, 0, 2]] / 2)
    ours = lake(command, "ours.npy")
    theirs = lake(command, "theirs.npy", "--actions", "up,down,left,right")
    assert (theirs.status, theirs.out.replace("theirs", "ours")) == (0, ours.out)
    assert "export" not in command or np.array_equal(np.load("t.npy"), CHOSEN / 2)


def test_actions_wins_over_a_header_and_says_so():
    text = lines(",", "state,left,down,right,up\n", table=TABLE[:, [3, 1, 0, 2]])
    run = load(write("table.csv", text), actions="UDLR")
    assert np.array_equal(run.q_table, TABLE)
    assert "replaces the table's own names" in run.notes[-1]
    run = load(write("policy.txt", drawn("LDRU")), actions="UDLR")
    assert np.array_equal(run.q_table, CHOSEN)
    assert "no effect" in run.notes[-1]


@pytest.mark.parametrize("actions", ["up,down", "up,up,left,right", "up,down,left,jump", "", 4])
def test_actions_must_name_each_action_once(actions):
    with pytest.raises(InputError, match="actions must"):
        run_of(TABLE, {}, actions)


def test_actions_mends_a_saved_import_but_not_a_trained_run(classic):
    Run.of(run_of(TABLE[:, [3, 1, 0, 2]], {})).save("imported.npz")
    assert np.array_equal(load("imported.npz", actions="UDLR").q_table, TABLE)
    classic.save("trained.npz")
    with pytest.raises(InputError, match="Leave out --actions"):
        load("trained.npz", actions="UDLR")


WORLDS = [
    *({"map": "4x4"}, {"map": "8x8", "slippery": False}, {"map": "SFFG"}, {"map": "SF/FG"}),
    *({"env": name} for name in ("CliffWalking-v1", "Taxi-v4", "Blackjack-v1", "dyna-maze")),
    *({"env": name} for name in ("gambler", "forest", "four-by-three", "random-walk")),
]


@pytest.mark.parametrize("world", WORLDS, ids=str)
@pytest.mark.parametrize("ties", ["random", "first"])
def test_an_exported_policy_reads_back_the_same(world, ties):
    run = train(Config(episodes=20, ties=ties, **world))  # So short that many actions are tied.
    live = run.world.as_seen(run.world.playable)
    export_table(run, Path("first.txt"))
    policy = load("first.txt", **world)
    assert np.array_equal(policy.policy[live], run.policy[live])
    for suffix in FORMATS:
        export_table(policy, Path(f"again{suffix}"))
        again = load(f"again{suffix}", **world)
        assert again.source == "policy" or len(run.world.actions) == 1
        assert again.score.mean_return == pytest.approx(run.score.mean_return, abs=1e-12)


def test_a_policy_is_exported_as_people_write_one(lake, classic):
    classic.save("run.npz")
    lake("export run.npz --out policy.txt")
    expected = drawn("←↓→↑").split()
    found = Path("policy.txt").read_text().split()
    assert found[:6] + found[7:] == expected[:6] + expected[7:]  # There, two actions are best.
    lake("export --out policy.npy", write("policy.txt", drawn("←↓→↑")))
    assert np.array_equal(np.load("policy.npy"), BEST)


@pytest.mark.parametrize(
    "settings",
    [{"policy": "random", "episodes": 500}, {"algorithm": "policy-iteration", "iterations": 1}],
)
def test_the_policy_that_is_exported_is_the_one_that_is_scored(settings):
    run = train(Config(**settings))
    export_table(run, Path("policy.txt"))
    assert load("policy.txt").score.success == pytest.approx(run.score.success)


def test_training_on_from_a_table_takes_its_order_of_actions(lake):
    np.save("turned.npy", solve(Config(slippery=False)).q_table[:, ::-1])
    command = "train --resume turned.npy --no-slippery --steps 1 --out on.npz"
    assert lake(command, "--actions", "up,right,down,left").status == 0
    assert load("on.npz").score.success == 1
